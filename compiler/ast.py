"""The one tree that every stage passes on.

Nodes are read-only: a stage that changes one makes a new one (see `tree.py`). Each has its span first, and names the
fields that hold nodes in `branches`. No node holds raw TeX or HTML: the parser translates it or leaves a `Hole`.
Fields marked *resolved* are empty until `styles.resolve` fills them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, final

from rsbuild.compiler.findings import File, Span
from rsbuild.compiler.values import compact, value

Alignment = Literal["default", "left", "center", "right"]
Style = Literal["emphasis", "strong", "underline", "strike", "sub", "sup", "smallcaps", "mark", "plain"]
CiteMode = Literal["normal", "suppress-author", "narrative"]
CitationForm = Literal["full", "bare", "author", "year"]
ReferenceForm = Literal["named", "number", "equation"]
Marker = Literal["bullet", "decimal", "lower-alpha", "upper-alpha", "lower-roman", "upper-roman"]
Delimiter = Literal["period", "paren", "parens"]
Branches = tuple[str, ...]


@value
class Attributes:
    id: str = ""
    classes: tuple[str, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()

    def get(self, name: str) -> str:
        return next((text for key, text in self.pairs if key == name), "")


NO_ATTRIBUTES = Attributes()


@compact
class Node:
    span: Span
    branches: ClassVar[Branches] = ()


@final
@compact
class Text(Node):
    """A run of plain text, spaces included, with smart punctuation applied."""

    text: str


@final
@compact
class Break(Node):
    """A line end. Unless it is hard, it prints as a space."""

    hard: bool = False


@compact
class Styled(Node):
    """Emphasis inside emphasis prints upright; `plain` resets every style around it."""

    style: Style
    children: Sequence[Inline]
    branches: ClassVar[Branches] = ("children",)


@compact
class InlineCode(Node):
    text: str
    attributes: Attributes = NO_ATTRIBUTES


@value
class EquationRow:
    """One line of a displayed formula. `number` is its `\\tag`, or else *resolved* where `numbered` is set."""

    id: str = ""
    numbered: bool = False
    number: str = ""
    other_ids: Sequence[str] = ()


@value
class Formula:
    """A formula that was read, free of labels and numbers.

    With several `rows`, the outermost table of `mathml` has one row for each. `tex` is safe to write into a TeX file.
    """

    mathml: str
    tex: str
    rows: Sequence[EquationRow] = ()


@final
@compact
class Math(Node):
    """`tex` is as typed, with any environment around it. `formula` is *resolved*; an unreadable one becomes a Hole."""

    tex: str
    display: bool = False
    attributes: Attributes = NO_ATTRIBUTES
    formula: Formula | None = None


@compact
class Link(Node):
    """After resolving, `url` has a safe scheme, is relative, or is `#` and an id in the document."""

    children: Sequence[Inline]
    url: str
    title: str = ""
    attributes: Attributes = NO_ATTRIBUTES
    branches: ClassVar[Branches] = ("children",)


@value
class Image(Node):
    """`alt` is plain text. `width` and `height` are attributes, as in Pandoc (`50%`, `3in`, `120px`)."""

    url: str
    alt: str = ""
    title: str = ""
    attributes: Attributes = NO_ATTRIBUTES


@value
class Note(Node):
    """A footnote, at its mark. Writers number notes in document order."""

    blocks: Sequence[Block]
    branches: ClassVar[Branches] = ("blocks",)


@compact
class CiteItem(Node):
    """`suffix` is everything after the key, the locator included."""

    key: str
    mode: CiteMode = "normal"
    prefix: Sequence[Inline] = ()
    suffix: Sequence[Inline] = ()
    branches: ClassVar[Branches] = ("prefix", "suffix")


@compact
class Citation(Node):
    """`children` is *resolved*: the printed citation, with links to `#ref-<key>` and the items' affixes moved in.

    A `bare` one has no parentheses of its own, and an `author` or `year` one is the names or the year alone.
    """

    items: Sequence[CiteItem]
    children: Sequence[Inline] = ()
    form: CitationForm = "full"
    branches: ClassVar[Branches] = ("items", "children")


@value
class CrossReference(Node):
    """`named` is "Figure 1", `number` is "1" and `equation` is "(1)". It prints as *resolved* before+number+after."""

    target: str
    form: ReferenceForm = "named"
    before: str = ""
    number: str = ""
    after: str = ""


@compact
class Claim(Node):
    """`[words]{#c0142}`. `id` is empty for `{#c}`, and `marker` covers the `#c0142` inside the braces.

    `words` is the raw Markdown, less quote and list prefixes, in NFC, with white space collapsed.
    """

    id: str
    children: Sequence[Inline]
    words: str
    marker: Span
    branches: ClassVar[Branches] = ("children",)


@value
class Phrase(Node):
    """A bracketed span that is neither a claim nor a plain style, such as an anchor or a `custom-style`."""

    children: Sequence[Inline]
    attributes: Attributes = NO_ATTRIBUTES
    branches: ClassVar[Branches] = ("children",)


@value
class Hole(Node):
    """A visible gap in a draft, where an error stands. `text` prints as it is, and may have several lines."""

    text: str


@value
class Remark:
    """What a draft says about some words. `summary` suits a comment or a footnote; `detail` is the evidence view."""

    kind: Literal["checked", "unchecked", "error", "warning"]
    label: str
    summary: Sequence[Inline]
    detail: Sequence[Block] = ()


@compact
class Annotated(Node):
    """Words with remarks on them, in drafts only. It may stand in a note, a caption, a heading or another one."""

    children: Sequence[Inline]
    remarks: Sequence[Remark]
    branches: ClassVar[Branches] = ("children",)


@compact
class Paragraph(Node):
    """A tight paragraph is Pandoc's Plain: the bare text of a compact list item or of a cell."""

    children: Sequence[Inline]
    tight: bool = False
    branches: ClassVar[Branches] = ("children",)


@value
class Heading(Node):
    """`number` is *resolved* for every heading without the class `unnumbered`; the page says whether it prints."""

    level: int
    children: Sequence[Inline]
    attributes: Attributes = NO_ATTRIBUTES
    number: str = ""
    branches: ClassVar[Branches] = ("children",)


@value
class CodeBlock(Node):
    """The first class names the language."""

    text: str
    attributes: Attributes = NO_ATTRIBUTES


@value
class BlockQuote(Node):
    blocks: Sequence[Block]
    branches: ClassVar[Branches] = ("blocks",)


@value
class ListItem(Node):
    """A task item's text starts with ☐ or ☒, as in Pandoc."""

    blocks: Sequence[Block]
    branches: ClassVar[Branches] = ("blocks",)


@value
class ItemList(Node):
    items: Sequence[ListItem]
    marker: Marker = "bullet"
    start: int = 1
    delimiter: Delimiter = "period"
    branches: ClassVar[Branches] = ("items",)


@value
class Definition(Node):
    term: Sequence[Inline]
    meanings: Sequence[ListItem]
    branches: ClassVar[Branches] = ("term", "meanings")


@value
class DefinitionList(Node):
    items: Sequence[Definition]
    branches: ClassVar[Branches] = ("items",)


@value
class LineBlock(Node):
    """Lines are parted by hard breaks, and indented with no-break spaces."""

    children: Sequence[Inline]
    branches: ClassVar[Branches] = ("children",)


@value
class Rule(Node):
    """A horizontal rule."""


@value
class PageBreak(Node):
    """The start of a new page."""


@value
class Column:
    """`width` is a share of the text width, or 0 where the content decides."""

    alignment: Alignment = "default"
    width: float = 0


@compact
class Cell(Node):
    """A cell that spans rows or columns appears once, in the first row it covers."""

    blocks: Sequence[Block]
    alignment: Alignment = "default"
    rows: int = 1
    columns: int = 1
    branches: ClassVar[Branches] = ("blocks",)


@compact
class Row(Node):
    cells: Sequence[Cell]
    branches: ClassVar[Branches] = ("cells",)


@value
class Table(Node):
    """`name` ("Table") and `number` are *resolved*, for a table with a caption or an id."""

    columns: Sequence[Column]
    head: Sequence[Row]
    body: Sequence[Row]
    foot: Sequence[Row] = ()
    caption: Sequence[Block] = ()
    attributes: Attributes = NO_ATTRIBUTES
    name: str = ""
    number: str = ""
    branches: ClassVar[Branches] = ("caption", "head", "body", "foot")


@value
class Figure(Node):
    """`name` ("Figure") and `number` are *resolved*. A figure inside another is a panel, with no name: "1a"."""

    blocks: Sequence[Block]
    caption: Sequence[Block] = ()
    attributes: Attributes = NO_ATTRIBUTES
    name: str = ""
    number: str = ""
    branches: ClassVar[Branches] = ("blocks", "caption")


@value
class Division(Node):
    """A fenced div. The one with the id `refs` is where the reference list goes."""

    blocks: Sequence[Block]
    attributes: Attributes = NO_ATTRIBUTES
    branches: ClassVar[Branches] = ("blocks",)


@value
class Entry(Node):
    """One reference, with the anchor `ref-<key>`. `label` is its "[1]" in a style that aligns the second field."""

    key: str
    children: Sequence[Inline]
    label: Sequence[Inline] = ()
    branches: ClassVar[Branches] = ("label", "children")


@value
class ReferenceList(Node):
    """Made by resolving. Its heading stands before it, with the class `references`."""

    entries: Sequence[Entry]
    hanging: bool = True
    branches: ClassVar[Branches] = ("entries",)


@value
class FlowStage:
    """One box of the screening flow, the phase it belongs to, and the side box ("" if none) of what left after it."""

    phase: str
    text: str
    excluded: str = ""


@value
class ScreeningFlow(Node):
    """A PRISMA-style diagram, generated from the method record."""

    stages: Sequence[FlowStage]


Inline = (
    Text
    | Break
    | Styled
    | InlineCode
    | Math
    | Link
    | Image
    | Note
    | Citation
    | CrossReference
    | Claim
    | Phrase
    | Hole
    | Annotated
)
Block = (
    Paragraph
    | Heading
    | CodeBlock
    | BlockQuote
    | ItemList
    | DefinitionList
    | LineBlock
    | Rule
    | PageBreak
    | Table
    | Figure
    | Division
    | ReferenceList
    | ScreeningFlow
)


@value
class Author(Node):
    """`affiliations` are indexes into the document's, and `note` is a footnote typed with the name."""

    name: str
    affiliations: Sequence[int] = ()
    email: str = ""
    orcid: str = ""
    corresponding: bool = False
    equal_contributor: bool = False
    note: Sequence[Block] = ()
    branches: ClassVar[Branches] = ("note",)


@value
class NamedFile:
    """A file or style that the front matter names, and where it does so."""

    name: str
    span: Span


@value
class Macro:
    """The whole text of a `\\newcommand`, `\\def` or `\\DeclareMathOperator`."""

    tex: str
    span: Span


@value
class Document(Node):
    """The front matter and the body.

    `author_note` holds thanks, funding and the like from the front matter. `references` are the CSL items typed there,
    and `nocite` the keys to list without citing (`*` for all). `fields` is the front matter as plain data, with every
    scalar a string. `files` are the Markdown files, in order.
    """

    blocks: Sequence[Block]
    title: Sequence[Inline] = ()
    subtitle: Sequence[Inline] = ()
    short_title: str = ""
    date: str = ""
    authors: Sequence[Author] = ()
    affiliations: Sequence[str] = ()
    author_note: Sequence[Block] = ()
    abstract: Sequence[Block] = ()
    keywords: Sequence[str] = ()
    lang: str = ""
    csl: NamedFile | None = None
    bibliography: Sequence[NamedFile] = ()
    references: Sequence[tuple[Mapping[str, Any], Span]] = ()
    nocite: Sequence[CiteItem] = ()
    macros: Sequence[Macro] = ()
    fields: Mapping[str, Any] | None = None
    files: Sequence[File] = ()
    branches: ClassVar[Branches] = ("title", "subtitle", "authors", "author_note", "abstract", "blocks")


@value
class Part:
    """One Markdown file of a document, and the heading it gets if it has none of its own."""

    file: File
    heading: str = ""
