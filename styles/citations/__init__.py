"""A document's citations and reference list, in a CSL style. Every departure from plain CSL is made here."""

from rsbuild.compiler import ast
from rsbuild.compiler.bibliography.library import Library
from rsbuild.compiler.findings import Finding
from rsbuild.compiler.keys import Keys
from rsbuild.styles.choice import switch
from rsbuild.styles.citations.occurrences import find_occurrences
from rsbuild.styles.citations.placing import Placer
from rsbuild.styles.citations.printing import Printer
from rsbuild.styles.csl import Style

__all__ = ["place_citations"]


def place_citations(
    document: ast.Document, library: Library, style: Style
) -> tuple[ast.Document, ast.ReferenceList, list[Finding]]:
    """Fill every citation, and list the sources."""
    keys = Keys(library)
    occurrences = find_occurrences(document, keys, style.is_note)
    cited = [key for occurrence in occurrences for key in occurrence.keys]
    uncited = [key for item in document.nocite for key in (library if item.key == "*" else [keys.find(item.key)])]
    items = {key: library[key] for key in (*cited, *uncited) if key is not None}
    printer = Printer(style, items, occurrences)
    placer = Placer(printer, occurrences, _marks_follow_punctuation(document, style))
    placed = placer.inside(document, unlinked=switch(document, "link-citations") is False)
    return placed, printer.reference_list, list(style.findings)


def _marks_follow_punctuation(document: ast.Document, style: Style) -> bool:
    """French sets a note's mark before the punctuation. The front matter can choose, as in Pandoc."""
    chosen = switch(document, "notes-after-punctuation")
    return style.is_note and style.locale.language != "fr" if chosen is None else chosen
