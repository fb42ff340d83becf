"""Quotes are located in typeset PDFs, whatever the page puts between their words. All the text is invented."""

import random
import subprocess
from pathlib import Path

import pytest
from judges import needs

from rsbuild.compiler.quotes.extract import extract_text
from rsbuild.compiler.quotes.locating import locate
from rsbuild.compiler.quotes.search import SearchableText

pytestmark = needs("pdflatex")

WORDS = """canopy pavement temperature measurement neighbourhood irrigation afternoon significantly shade street cooler
    observed between during under municipal evaporation survey the of and with official residents well-known""".split()
HEADS = r"""\makeatletter\def\@oddhead{Journal of Invented Results 12\hfil\thepage}
    \def\@oddfoot{doi:10.5555/invented.1\hfil}\makeatother"""
FLOAT = r"""\begin{figure}[%s]\centering\rule{3cm}{%s}\caption{A dark plot of the heat that was felt in each of the
    streets, drawn for float %d and described at some length.}\end{figure}"""
TABLE = r"""\begin{table}[t]\caption{Heat by street.}\centering\begin{tabular}{lrr}Street & Trees & Heat\\
    Alder Road & 12 & 31.5\\ Birch Lane & 3 & 35.25\end{tabular}\end{table}"""
LAYOUTS = {
    "one column": ("11pt", HEADS),
    "two columns": ("twocolumn", HEADS),
    "ragged right": ("twocolumn", r"\raggedright"),
    "numbered lines": ("12pt", r"\usepackage{lineno}\linenumbers\linespread{1.6}"),
    "numbered columns": ("twocolumn", r"\usepackage[switch,modulo]{lineno}\linenumbers" + HEADS),
}


def typeset(folder: Path, body: str, options: str = "", preamble: str = "") -> bytes:
    source = rf"\documentclass[{options}]{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source)
    # The second run moves each column's line numbers to its outer side.
    for _ in range(1 + ("switch" in preamble)):
        subprocess.run(["pdflatex", "-interaction=batchmode", "paper"], cwd=folder, check=True, capture_output=True)
    return (folder / "paper.pdf").read_bytes()


def invented(chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, k=chance.randint(12, 40))).capitalize() + "."


def article(seed: int) -> tuple[str, list[str]]:
    """Its TeX, and every sentence of its text and notes."""
    chance = random.Random(seed)
    body, sentences = "", []
    for number in range(150):
        sentences.append(sentence := invented(chance))
        if number % 9 == 4:
            sentences.append(note := invented(chance))
            head, tail = sentence.rsplit(" ", 1)
            sentence = rf"{head}\footnote{{{note}}} {tail}"
        body += sentence + ("\n\n" if number % 6 == 5 else " ")
        if number % 30 == 11:
            body += FLOAT % (("t", "2cm", number) if number != 71 else ("p", "15cm", number))
    return body.replace("\n\n", "\n\n" + TABLE, 1), sentences


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", [1, 2])
def test_every_sentence_is_located_and_none_with_a_word_changed(tmp_path: Path, layout: str, seed: int) -> None:
    body, sentences = article(seed)
    read = extract_text(typeset(tmp_path, body, *LAYOUTS[layout]), "paper.pdf")
    text = SearchableText(read.text)
    assert (read.coverage, read.text.count("\f")) == (1, read.pages)
    assert read.pages > 4
    assert [sentence for sentence in sentences if not locate(sentence, text)] == []
    assert not any(locate(sentence.replace(" ", " not ", 1), text) for sentence in sentences)
    assert locate("drawn for float 71 and described at some length", text)
    assert locate("Birch Lane 3 35.25", text)


@needs("pdftotext")
def test_a_moved_note_or_caption_keeps_its_page(tmp_path: Path) -> None:
    body, sentences = article(3)
    text = extract_text(typeset(tmp_path, body, "11pt", HEADS), "paper.pdf").text
    printed = subprocess.run(["pdftotext", tmp_path / "paper.pdf", "-"], capture_output=True, text=True).stdout
    quotes = [*sentences, *(f"float {number}" for number in (11, 41, 71, 101))]
    pages = [(ours.page, theirs.page) for q in quotes if (ours := locate(q, text)) and (theirs := locate(q, printed))]
    assert len(pages) > 100
    assert all(ours == theirs for ours, theirs in pages)


def test_a_running_head_is_kept_once(tmp_path: Path) -> None:
    pages = extract_text(typeset(tmp_path, article(1)[0], "", HEADS), "paper.pdf").text.split("\f")
    assert [number for number, page in enumerate(pages, 1) if "10.5555/invented.1" in page] == [1]


@pytest.fixture(scope="module")
def scripts(tmp_path_factory: pytest.TempPathFactory) -> str:
    body = r"""\let\up\textsuperscript
        Shade lowered mortality\up{12,14--16} in adults.\up{3} The mean was 5.\up{12} We counted $10^2$ trees and
        10\up{3} shrubs on 4 km\up{2} of land, at $10^{-3}$ a metre, with $R^2$ high and $(a+b)^2$ low.
        It rose in 2019\up{7} as CO\textsubscript{2} did on the 21\up{st} day, by \up{14}C dating,
        for $2^n$ plots and $\frac13$ of all.
        G\"odel and \'Emile met at the caf\'e to use \LaTeX{} for an efficient office with CO$_2$."""
    return extract_text(typeset(tmp_path_factory.mktemp("scripts"), body), "paper.pdf").text


@pytest.mark.parametrize(
    "quote",
    [
        "lowered mortality in adults. The mean was 5. We counted",
        "lowered mortality12,14–16 in adults.3 The mean",
        "an efficient office with CO2.",
        "an efficient office with CO2 .",
        "in adults.³ The mean",
        "counted 10² trees and 10³ shrubs on 4 km² of land, at 10⁻³ a metre, with R² high",
        "rose in 2019 as CO2 did on the 21st day, by ¹⁴C dating, for 2ⁿ plots and 1/3 of all",
        "Gödel and Émile met at the café to use LaTeX for an efficient office",
    ],
)
def test_a_true_quote_is_located_with_or_without_its_marks(scripts: str, quote: str) -> None:
    assert locate(quote, scripts)


@pytest.mark.parametrize(
    "quote",
    [
        *("counted 102 trees", "counted 10 trees", "We counted 10", "103 shrubs", "10 shrubs", "4 km of land"),
        *("at 10-3 a metre", "at 10 a metre", "with R high", "was 5.12", "rose in 20197", "for 2n plots"),
        *("mortality13,14–16 in", "and (a + b) low"),
    ],
)
def test_a_script_is_never_merged_or_dropped_into_a_misquote(scripts: str, quote: str) -> None:
    assert not locate(quote, scripts)
