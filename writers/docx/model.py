"""A Word document as paragraphs, tables and runs, before any of them has an id.

The tree is lowered to this, two of these are compared for tracked changes, and `story.py` spells it as XML. Lengths
are in twips, a twentieth of a point, and `look` is always the inside of a `w:rPr`, `w:trPr` or the like.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, final

from rsbuild.compiler.values import compact, mutable, value

Change = Literal["", "ins", "del"]
Setting = Literal["", "across", "columns"]

UNSPLIT = "<w:cantSplit/>"
MIDDLE = '<w:vAlign w:val="center"/>'


def indented(by: int) -> str:
    """The placement of a table that starts this far from the margin."""
    return f'<w:tblInd w:w="{by}" w:type="dxa"/>'


def twips(points: float) -> int:
    return round(points * 20)


@value
class Counter:
    """A `SEQ` field: the number of a figure, table or equation."""

    instruction: str


SectionNumber = tuple[tuple[str, str], ...]
"""A number that Word gives a heading, in parts: each is some text, and the id of any heading it is the number of."""


@value
class Pointer:
    """A cross-reference to the number of the node with this id."""

    target: str


@value
class PageNumber:
    """A `PAGE` field."""


@value
class Drawing:
    """`width` and `height` are in EMU, 12,700 to the point."""

    name: str
    data: bytes
    width: int
    height: int
    alt: str
    title: str


@value
class Equation:
    omml: str


@value
class PageEnd:
    """A page break that the author asked for."""


@value
class Footnote:
    blocks: list[Block]


@compact
class Run:
    """Text, or the `thing` that prints as that text. `link` is a URL, or `#` and an id."""

    text: str
    look: str = ""
    link: str = ""
    thing: Counter | Pointer | PageNumber | Drawing | Equation | PageEnd | Footnote | None = None
    change: Change = ""


@value
class Bookmark:
    """Holds the node with this id, or only its `number`."""

    id: str
    number: str = ""


@value
class Comment:
    blocks: list[Block]


@value
class FieldRange:
    """A field whose stored result is several paragraphs, as a table of contents is."""

    instruction: str


@final
@compact
class Edge:
    """Where a range opens or closes. It prints nothing."""

    range: Bookmark | Comment | FieldRange
    opens: bool


Piece = Run | Edge


@value
class Listing:
    """One list, which counts its items apart from every other.

    Their text starts at `indent`, `hang` after the marker.
    """

    marker: str
    pattern: str
    start: int
    depth: int
    indent: int
    hang: int


@mutable
class Layout:
    """What a paragraph sets beside its style.

    `joins_next` is Word's style separator, which runs a heading into its paragraph. On a page with columns,
    `ends_section` says how the text above it is set.
    """

    style: str
    keep_next: bool = False
    new_page: bool = False
    listing: Listing | None = None
    space_before: int = 0
    indent: int = 0
    align: str = ""
    joins_next: bool = False
    ends_section: Setting = ""


@mutable
class Para:
    """`was` is the layout before a tracked change."""

    layout: Layout
    pieces: list[Piece]
    change: Change = ""
    was: Layout | None = None


@mutable
class GridCell:
    """`shape` says which columns and rows the cell covers."""

    width: int
    blocks: list[Block]
    shape: str = ""
    look: str = ""


@mutable
class GridRow:
    """A row of a table."""

    cells: list[GridCell]
    look: str = ""
    change: Change = ""


@value
class Grid:
    """A table. `placement` is its alignment or indent."""

    style: str
    widths: list[int]
    rows: list[GridRow]
    placement: str = ""
    has_head: bool = False


Block = Para | Grid

SPACER = Layout("Spacer")
"""An empty paragraph too small to see, where Word needs one: between two tables, and last in a cell."""


def across_columns(blocks: list[Block]) -> list[Block]:
    """The blocks in a section of their own, as wide as the page."""
    return [
        Para(Layout("Spacer", ends_section="columns"), []),
        *blocks,
        Para(Layout("Spacer", ends_section="across"), []),
    ]


def keep_with_next(items: Iterable[Block | GridRow]) -> None:
    """Of a table, its last row."""
    for item in items:
        if isinstance(item, Para):
            item.layout.keep_next = True
        elif isinstance(item, Grid):
            keep_with_next(item.rows[-1:])
        else:
            keep_with_next(block for cell in item.cells for block in cell.blocks)


def joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Neighbouring text of one look as one run, so that a phrase can be searched for in the file."""
    result: list[Piece] = []
    texts: list[str] = []
    last: Run | None = None
    for piece in (*pieces, None):
        plain = piece if type(piece) is Run and piece.thing is None else None
        if last and plain and plain.look == last.look and plain.link == last.link and plain.change == last.change:
            texts.append(plain.text)
            continue
        if last:
            result.append(Run("".join(texts), last.look, last.link, None, last.change) if texts[1:] else last)
        if last := plain:
            texts = [last.text]
        elif piece:
            result.append(piece)
    return result
