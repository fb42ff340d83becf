"""PDFs made by hand: what counts as read in full, what is refused, and pages that are drawn in an odd order."""

import zlib
from contextlib import suppress
from io import BytesIO

import pypdf
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import pdf
from PIL import Image, ImageDraw
from pypdf.generic import DecodedStreamObject, NameObject

from rsbuild.compiler.findings import Refusal
from rsbuild.compiler.quotes.extract import Extracted, extract_text
from rsbuild.compiler.quotes.locating import locate

PROSE = "\n".join(
    f"Street {n} was cooler in the afternoon wherever its trees had grown to full height." for n in range(40)
)


def read(data: bytes) -> Extracted:
    return extract_text(data, "source.PDF")


def first_page(data: bytes) -> pypdf.PageObject:
    return pypdf.PdfWriter(clone_from=BytesIO(data)).pages[0]


def bound(*pages: pypdf.PageObject, **encryption: str) -> bytes:
    writer, saved = pypdf.PdfWriter(), BytesIO()
    for page in pages:
        writer.add_page(page).compress_content_streams()
    if encryption:
        writer.encrypt(**encryption)
    writer.write(saved)
    return saved.getvalue()


def drawn(*texts: tuple[float, float, str], setting: str = "") -> pypdf.PageObject:
    page, stream = first_page(pdf("")), DecodedStreamObject()
    stream.set_data("".join(f"BT /F1 10 Tf {setting} {x} {y} Td ({text}) Tj ET\n" for x, y, text in texts).encode())
    page.replace_contents(stream)
    return page


def pictured(image: Image.Image, scale: float, over: pypdf.PageObject) -> pypdf.PageObject:
    saved, page = BytesIO(), first_page(pdf(""))
    image.resize((1224, 1584)).save(saved, "PDF", resolution=144)
    page.merge_transformed_page(first_page(saved.getvalue()), pypdf.Transformation().scale(scale))
    page.merge_page(over)
    return page


def scan() -> Image.Image:
    return pypdfium2.PdfDocument(pdf(PROSE))[0].render(scale=2).to_pil()


def plot() -> Image.Image:
    image = Image.new("RGB", (600, 800), "white")
    for bar in range(8):
        ImageDraw.Draw(image).rectangle((40 + 65 * bar, 700 - 70 * bar, 90 + 65 * bar, 760), "navy")
    return image


def coverage_with(page: pypdf.PageObject) -> float:
    return read(bound(first_page(pdf(PROSE)), page)).coverage


@pytest.mark.parametrize("scale", [1, 0.7])
@pytest.mark.parametrize("stamp", ["", "Downloaded from an invented library on 3 May 2031. For personal use only."])
def test_a_scanned_page_is_never_complete(scale: float, stamp: str) -> None:
    page = pictured(scan(), scale, drawn((72, 770, stamp)))
    assert read(bound(page)).coverage < 0.05
    assert coverage_with(page) == pytest.approx(0.5, abs=0.02)


def test_a_scan_with_recognised_text_is_searchable_but_not_complete() -> None:
    layer = drawn(*((72, 700 - 14 * row, line) for row, line in enumerate(PROSE.splitlines())), setting="3 Tr")
    text = read(bound(pictured(scan(), 1, layer)))
    assert locate("Street 7 was cooler", text.text)
    assert text.coverage == 0.8


@pytest.mark.parametrize(("scale", "caption"), [(0.7, ""), (0.7, "Figure 1. Heat."), (1, "Fig. 2 Heat by street")])
def test_a_figure_page_leaves_a_file_complete(scale: float, caption: str) -> None:
    assert coverage_with(pictured(plot(), scale, drawn((72, 40, caption)))) == 1


def test_a_blank_page_leaves_a_file_complete_and_keeps_its_number() -> None:
    text = read(pdf("First words.", "", "Last words."))
    match = locate("Last words", text.text)
    assert (text.coverage, text.pages, match and match.page) == (1, 3, 3)
    assert read(pdf("", "")).coverage == 0


def test_a_font_that_names_no_characters_is_unread() -> None:
    page = first_page(pdf(PROSE))
    names = pypdf.generic.ArrayObject([pypdf.generic.NumberObject(33), *(NameObject(f"/x{n}y") for n in range(94))])
    font = page["/Resources"]["/Font"]["/F1"]
    font[NameObject("/Encoding")] = pypdf.generic.DictionaryObject({NameObject("/Differences"): names})
    shifted = "\n".join("".join(c if c == " " else chr(33 + ord(c) * 7 % 90) for c in row) for row in PROSE.split("\n"))
    page.replace_contents(first_page(pdf(shifted)).get_contents())
    assert coverage_with(page) < 0.6


def test_a_font_whose_names_are_its_ascii_codes_is_read() -> None:
    page = first_page(pdf(PROSE))
    names = [pypdf.generic.NumberObject(33), *(NameObject(f"/a{code}") for code in range(33, 127))]
    encoding = pypdf.generic.DictionaryObject({NameObject("/Differences"): pypdf.generic.ArrayObject(names)})
    page["/Resources"]["/Font"]["/F1"][NameObject("/Encoding")] = encoding
    text = read(bound(page))
    assert locate("Street 17 was cooler in the afternoon", text.text)
    assert text.coverage == 1


def test_letters_numbered_in_order_of_use_are_unread() -> None:
    codes = {letter: chr(33 + index) for index, letter in enumerate(dict.fromkeys(PROSE.replace("\n", "")))}
    assert coverage_with(first_page(pdf(PROSE.translate(str.maketrans(codes))))) < 0.6


def test_a_page_whose_data_is_damaged_makes_the_file_incomplete() -> None:
    data = bound(first_page(pdf("Sound words.")), first_page(pdf(PROSE)))
    packed = zlib.compress(pypdf.PdfReader(BytesIO(data)).pages[1].get_contents().get_data())
    middle = data.index(packed[:40]) + len(packed) // 2
    text = read(data[:middle] + b"\xff" * 8 + data[middle + 8 :])
    assert locate("Sound words", text.text)
    assert text.coverage < 1 == read(data).coverage


@settings(max_examples=60, deadline=None)
@given(st.data())
def test_a_file_cut_short_is_refused_or_incomplete(data: st.DataObject) -> None:
    whole = pdf("One page.", "Another page.")
    with suppress(Refusal):
        assert read(whole[: data.draw(st.integers(0, len(whole) - 3))]).coverage < 1


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"<html>Sign in</html>", "a web page"), (b"%PDF-1.4\n1 0 obj", "damaged")]
)
def test_a_file_that_does_not_open_is_refused_with_its_cause(data: bytes, cause: str) -> None:
    with pytest.raises(Refusal, match=cause) as caught:
        read(data)
    assert caught.value.code == "BAD_PDF"


def test_a_password_is_refused_only_if_it_is_needed_for_reading() -> None:
    page = first_page(pdf("Open words."))
    assert read(bound(page, user_password="", owner_password="owner")).coverage == 1
    with pytest.raises(Refusal, match="encrypted"):
        read(bound(page, user_password="reader"))


LEFT = [
    "The trees that line the older streets of",
    "the town were measured in each of the",
    "summers, and those with a wide crown",
]
RIGHT = [
    "were found to keep the pavement below",
    "them cooler than any awning or shelter",
    "that the council had put up over it.",
]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5), (0, 3, 1, 4, 2, 5), (3, 4, 5, 0, 1, 2)])
def test_columns_are_read_in_turn_in_whatever_order_they_are_drawn(order: tuple[int, ...]) -> None:
    lines = [(72 + 240 * (index // 3), 600 - 12 * (index % 3), (LEFT + RIGHT)[index]) for index in order]
    assert locate(" ".join(LEFT + RIGHT), read(bound(drawn(*lines))).text)


@pytest.mark.parametrize("head_first", [True, False])
@pytest.mark.parametrize("heads", [("Invented Journal 4", "Invented Journal 4"), ("Okoro and others", "Street trees")])
def test_a_sentence_runs_on_past_heads_and_page_numbers(heads: tuple[str, str], head_first: bool) -> None:
    pages = []
    for number, (head, lines) in enumerate(zip(heads, (LEFT, RIGHT), strict=True), 41):
        furniture = [(72, 760, head), (300, 40, f"Page {number}")]
        body = [(72, 700 - 12 * row, line) for row, line in enumerate(lines)]
        pages.append(drawn(*(furniture + body if head_first else body + furniture)))
    match = locate(" ".join(LEFT + RIGHT), read(bound(*pages)).text)
    assert match and match.page == 1


def test_lines_of_the_text_that_resemble_each_other_are_all_kept() -> None:
    pages = [f"Plot {number} was dry.\n\n\nIt had {number + 7} trees." for number in range(1, 6)]
    text = read(pdf(*pages)).text
    assert [match and match.page for match in (locate(page, text) for page in pages)] == [1, 2, 3, 4, 5]


def test_the_numbers_of_a_tables_rows_are_kept() -> None:
    cells = [
        (x, 700 - 14 * row, cell) for row in range(1, 9) for x, cell in ((72, str(row)), (120, "Elm"), (200, "3.5"))
    ]
    assert locate("4 Elm 3.5 5 Elm 3.5", read(bound(drawn(*cells))).text)
