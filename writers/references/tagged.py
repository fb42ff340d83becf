"""RIS and EndNote tagged text. Each value is plain text on one line, so none can pass for a tag."""

from collections.abc import Iterable, Iterator, Mapping

from rsbuild.compiler.bibliography.dates import iso_date, year_of
from rsbuild.compiler.bibliography.items import NAME_VARIABLES, Item, Name, page_range
from rsbuild.compiler.bibliography.library import Library
from rsbuild.compiler.bibliography.rich_text import without_tags
from rsbuild.compiler.bibliography.rows import flat_name
from rsbuild.compiler.bibliography.tagged import endnote, ris
from rsbuild.compiler.bibliography.tagged.records import IN_SERIES, WITH_LENGTH
from rsbuild.writers.references.library import exported
from rsbuild.writers.written import Written

Lines = Iterator[tuple[str, str]]

# Where the usual tag means something else for a type.
_RIS_TAGS = {
    "article": {"container-title": "JO"},
    "article-journal": {"container-title": "JO"},
    "book": {"container-title": "BT", "editor": "ED"},
    "paper-conference": {"container-title": "BT"},
    "report": {"container-title": "BT"},
}


def write_ris(library: Library) -> Written:
    records = (_record(_ris_lines(item), "{}  - {}\n") + "ER  - \n" for item in exported(library, r"\s"))
    return Written({"references.ris": "\n".join(records).encode()})


def write_enw(library: Library) -> Written:
    records = (_record(_endnote_lines(item), "%{} {}\n") for item in exported(library, r"\s"))
    return Written({"references.enw": "\n".join(records).encode()})


def _record(lines: Iterable[tuple[str, str]], layout: str) -> str:
    return "".join(layout.format(tag, without_tags(text)) for tag, text in lines if text)


def _variables(item: Item, table: Mapping[str, str]) -> Lines:
    for variable, tags in table.items():
        tag, content = tags.split()[0], item.get(variable)
        if variable in NAME_VARIABLES:
            yield from ((tag, _name(name)) for name in content or ())
        elif content:
            yield from ((tag, part) for part in content.split(", " if variable == "keyword" else "\n"))


def _name(name: Name) -> str:
    """`Family, Given, Suffix`. An organisation keeps the comma, which tells a reader not to take it apart."""
    return "{family}, {given}".format_map(flat_name(name)).rstrip()


def _pages(item: Item) -> str:
    """A lone number would be read as the length of a book or a thesis."""
    pages = page_range(item.get("page", ""))
    return f"{pages}-{pages}" if pages.isdigit() and item["type"] in WITH_LENGTH else pages


def _ris_lines(item: Item) -> Lines:
    kind = item["type"]
    yield "TY", ris.TYPES.get(kind, "GEN").split()[0]
    yield from _variables(item, ris.VARIABLES | _RIS_TAGS.get(kind, {}))
    year, date = year_of(item.get("issued")), iso_date(item.get("issued"))
    yield "PY", year
    yield "DA", "" if date == year else _ris_date(date)
    pages = _pages(item)
    first, _, last = pages.partition("-")
    is_range = first and last and first != last and "," not in pages and "-" not in last
    yield from (("SP", first), ("EP", last)) if is_range else (("SP", pages),)
    yield from (("SN", item.get(variable, "")) for variable in ("ISBN", "ISSN"))
    yield "PP", item.get("publisher-place", "")  # pandoc does not read CY
    yield "UR", item.get("URL", "")
    yield "Y2", _ris_date(iso_date(item.get("accessed")))
    yield "C2", item.get("PMCID", "")
    if kind == "paper-conference":
        # Pandoc takes the first of BT and T2 for the proceedings, and reference managers take C3.
        yield from (("C3", item.get("container-title", "")), ("T2", item.get("event-title", "")))
    if "PMID" in item:
        yield from (("DB", "PubMed"), ("AN", item["PMID"]))


def _ris_date(date: str) -> str:
    """`2020/03/09/`. A range or a season has no such form, and stays as it is."""
    parts = date.split("-")
    is_plain = all(map(str.isdigit, parts)) and len(parts) <= 3 and parts[1:2] <= ["12"]
    return "/".join([*parts, "", "", ""][:4]) if is_plain else date


def _endnote_lines(item: Item) -> Lines:
    kind = item["type"]
    yield "0", endnote.TYPES.get(kind, "Generic").split(", ")[0]
    # EndNote takes %J for a journal, and shows the book of a chapter or a paper only from %B.
    container = {} if kind.startswith("article") or kind in IN_SERIES else {"container-title": "B"}
    length = item.get("number-of-pages", "") if kind in WITH_LENGTH else ""
    yield from _variables(item | {"page": _pages(item) or length}, endnote.VARIABLES | container)
    year, date = year_of(item.get("issued")), iso_date(item.get("issued"))
    yield "D", year
    yield "8", "" if date == year else date
    numbers = ("ISBN", "ISSN", "number") if kind in ("report", "patent") else ("ISBN", "ISSN")
    yield from (("@", item.get(variable, "")) for variable in numbers)
    yield "U", item.get("URL", "")
    yield "[", iso_date(item.get("accessed"))
