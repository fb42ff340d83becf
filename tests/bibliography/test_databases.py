"""The habits of databases and reference managers, in invented records."""

import pytest

import rsbuild
from rsbuild.compiler.bibliography.casing import recase
from rsbuild.compiler.bibliography.formats import read_bibliography
from rsbuild.compiler.findings import File
from rsbuild.writers.references import write_bib, write_enw, write_ris

ADA = [{"family": "Okoro", "given": "Ada"}]
PER = [{"family": "Lind", "given": "Per"}]


def read(text):
    references, findings = read_bibliography(File("library", text))
    assert not findings
    return references[-1].item


def has(item, expected):
    return {variable: item.get(variable) for variable in expected} == expected


def ris(kind, *lines):
    return "".join(f"{line[:2]}  - {line[3:]}\n" for line in (f"TY {kind}", "TI Shade", *lines, "ER"))


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("article", "type = {Article; Proceedings Paper}, Article-Number = {77}", {"genre": None, "number": "77"}),
        ("article", "type = {Editorial}", {"genre": "Editorial"}),
        ("book", "type = {Book}, edition = {Second}", {"genre": None, "edition": "2"}),
        ("patent", "type = {patentus}", {"genre": "U.S. patent"}),
        ("article", r"journal = {\planss}", {"container-title": "Planetary and Space Science"}),
        ("article", "journal = {Heat}, series = {newseries}", {"collection-title": "new series"}),
        ("book", "origyear = 1931, part = 2", {"original-date": {"date-parts": [[1931]]}, "part-number": "2"}),
        ("misc", "url = {https://example.org/a https://example.org/b}", {"URL": "https://example.org/a"}),
        ("misc", r"title = {Ada&apos;s &lt;5 \&\#176;C}", {"title": "Ada's <5 °C"}),
        ("misc", r"title = {<scp>DNA</scp> in CO<inf>2</inf>}", {"title": "DNA in CO<sub>2</sub>"}),
        ("misc", r"title = {On $\less$i$\greater$Ficus$\less$/i$\greater$}", {"title": "On <i>Ficus</i>"}),
        ("misc", r"title = {At \raisebox{-0.5ex}\textasciitilde3 m}", {"title": "At ~3 m"}),
        ("misc", "author = {Okoro A.B.}", {"author": [{"family": "Okoro", "given": "A.B."}]}),
        ("misc", "author = {Ada Okoro 0002}", {"author": ADA}),
        ("misc", "url = {https://example.org}, journal = {Repository}, publisher = {Host}", {"type": "document"}),
        ("misc", "title = {Elms}, url = {file:///home/ada/elms.pdf}", {"URL": None}),
        ("periodical", "title = {Heat}, issuetitle = {Shade}", {"title": "Shade", "container-title": "Heat"}),
        ("inbook", "booktitle = {Elms}, maintitle = {Trees}", {"container-title": "Trees", "volume-title": "Elms"}),
    ],
)
def test_a_bibtex_habit(kind, fields, expected):
    assert has(read(f"@{kind}{{k, {fields}}}"), expected)


def test_one_files_strings_serve_in_the_next(tmp_path):
    (tmp_path / "names.bib").write_text('@string{UC = "Urban Climate"}')
    (tmp_path / "library.bib").write_text("@article{k, title = {Shade}, journal = UC, year = 2029}")
    (tmp_path / "paper.md").write_text("---\ntitle: T\nbibliography: [names.bib, library.bib]\n---\n\nSee @k.\n")
    result = rsbuild.build(tmp_path / "paper.md", mode="clean", formats=["md"])
    assert (b"Urban Climate" in result.artifacts["paper.md"], list(result.findings)) == (True, [])


def test_a_volume_takes_the_title_of_its_set():
    item = read("@mvbook{set, title = {Trees}}\n@book{k, title = {Elms}, volume = 2, crossref = {set}}")
    assert has(item, {"title": "Trees", "volume-title": "Elms"})


def test_an_entry_on_the_last_line_of_a_broken_one_loads():
    references, findings = read_bibliography(File("joined", "@book{a,\n title = {Elms,\n}@book{b,\n title = {Oaks}}"))
    assert (references[-1].key, len(findings)) == ("b", 1)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Grundlagen der Statistik", "Grundlagen der Statistik"),
        ("Деревья и Москва", "Деревья и Москва"),
        ("Weak van der {Waals} Forces", "Weak van der Waals forces"),
    ],
)
def test_a_title_that_is_plainly_not_english_keeps_its_capitals(typed, printed):
    assert recase({"k": read(f"@book{{k, title = {{{typed}}}}}")}, ["k"], str)["k"]["title"] == printed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ris("JOUR", "L3 10.5555/a"), {"DOI": "10.5555/a"}),
        (ris("JOUR", "M3 doi:10.5555/a"), {"DOI": "10.5555/a", "genre": None}),
        (ris("JOUR", "M1 (Okoro A.) Tamale", "SP pp 3-9"), {"number": None, "page": "3-9"}),
        (ris("JOUR", "JF Urban Heat", "JO Urb. Heat"), {"container-title-short": "Urb. Heat"}),
        (ris("JOUR", "PY 2029", "Y1 Mar. 2029"), {"issued": {"date-parts": [[2029, 3]]}}),
        (ris("CONF", "C3 Proceedings", "T2 Meeting"), {"container-title": "Proceedings", "event-title": "Meeting"}),
        (ris("CONF", "T2 Proceedings", "M3 Conference paper"), {"container-title": "Proceedings", "genre": None}),
        (ris("BOOK", "T2 Guides", "SP 350"), {"container-title": None, "collection-title": "Guides", "page": None}),
        (ris("BOOK", "A2 Lind, Per", "A3 Okoro, Ada"), {"editor": ADA, "collection-editor": PER}),
        (ris("EDBOOK", "AU Okoro, Ada"), {"author": None, "editor": ADA}),
        (ris("THES", "JF Theses Online", "A3 Lind, Per"), {"container-title": None, "collection-editor": None}),
        ("%0 Edited Book\n%A Okoro, Ada\n%T Shade\n%B Guides\n%P 350\n", {"editor": ADA, "number-of-pages": "350"}),
        ("OWN - ERIC\nTI  - Shade\nAID - http://dx.doi.org/10.5555/a\n", {"title": "Shade", "DOI": "10.5555/a"}),
    ],
)
def test_a_tagged_habit(text, expected):
    assert has(read(text), expected)


@pytest.mark.parametrize(
    ("write", "item"),
    [
        (write_bib, {"type": "book", "volume-title": "Elms"}),
        (write_bib, {"type": "chapter", "container-title": "Trees", "volume-title": "Elms"}),
        (write_bib, {"type": "book", "note": "&lt; and &#176;"}),
        (write_ris, {"type": "paper-conference", "container-title": "Proceedings", "event-title": "Meeting"}),
        (write_ris, {"type": "book", "editor": ADA, "collection-editor": PER, "page": "12"}),
        (write_enw, {"type": "book", "page": "12"}),
        (write_enw, {"type": "thesis", "number-of-pages": "120"}),
    ],
)
def test_an_export_reads_back_where_a_tag_has_two_meanings(write, item):
    item = item | {"id": "k", "title": "Shade"}
    (data,) = write({"k": item}).files.values()
    assert read(data.decode()) == item


def test_jabrefs_closing_comments_are_passed_over():
    assert read("@book{k, title = {Elms}}\n@Comment{jabref-meta: a;}\n@Comment{jabref-meta: b;}")["title"] == "Elms"
