"""MathML to Office Math, which Word edits as its own."""

from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from rsbuild.compiler import ast
from rsbuild.writers.docx.omml.layout import Layout


@lru_cache(maxsize=2048)
def to_omml(formula: ast.Formula, display: bool, left_side: int = 0) -> Sequence[str]:
    """One `m:oMath`; or one for each row of a displayed formula with numbers, to be set beside its number.

    Given the twips of a `left_side` wide enough for all, each row has its first `&` that far from its start.
    """
    math = fromstring(formula.mathml)
    parts = [list(math)]
    if display and len(formula.rows) > 1 and any(row.number for row in formula.rows):
        table = next(math.iter("mtable"))
        parts = [_as_table(row, left_side) if left_side else _in_one_line(row) for row in table]
    return tuple(f"<m:oMath>{Layout().argument(part)}</m:oMath>" for part in parts)


def _as_table(row: Element, left_side: int) -> list[Element]:
    table = Element("mtable", displaystyle="true", narrowest=str(left_side))
    table.append(row)
    return [table]


def _in_one_line(row: Element) -> list[Element]:
    """Cells come in pairs, the two sides of one equation."""
    nodes: list[Element] = []
    for column, cell in enumerate(row):
        if column > 0 and column % 2 == 0:
            nodes.append(Element("mspace", width="2em"))
        nodes += cell
    return nodes
