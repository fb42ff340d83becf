"""What rendering produces: a flat list of strings, and of marks that open and close around them.

Case changes and punctuation look across formatting, which is simplest on a flat list. A list that is not empty
always holds some text.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, final


@final
class Mark:
    """The start or the end of a stretch of output.

    `kind` is a formatting attribute, `display`, `flip` (rich text, which undoes the same formatting around it),
    `quotes`, `nocase`, `nodecor`, `link`, `cite` or `year-suffix`.
    """

    __slots__ = ("end", "kind", "opens", "value")

    def __init__(self, kind: str, value: Any = "", opens: bool = True) -> None:
        self.kind = kind
        self.value = value
        self.opens = opens
        self.end: Mark = Mark(kind, value, opens=False) if opens else self

    def around(self, output: Output) -> Output:
        return [self, *output, self.end] if output else []


class Term(str):
    """A term of the locale, which takes a capital where it starts a sentence."""


class Verbatim(str):
    """Text that no change of case or punctuation may touch."""


@final
class Foreign(Verbatim):
    """Something of the caller's, such as a formula in a prefix, that passes through as one character."""

    content: Any

    def __new__(cls, content: Any) -> Foreign:
        made = super().__new__(cls, "\ufffc")
        made.content = content
        return made


Output = list[str | Mark]

QUOTES = Mark("quotes")
NOCASE = Mark("nocase")
YEAR_SUFFIX = Mark("year-suffix")


def text_of(output: Output) -> str:
    return "".join([token for token in output if type(token) is not Mark])


def join(parts: Iterable[Output], delimiter: str) -> Output:
    joined: Output = []
    for part in parts:
        if part:
            if joined and delimiter:
                joined.append(delimiter)
            joined += part
    return joined


def trimmed(output: Output, start: bool = True) -> Output:
    """Without spaces at its end and, with `start`, at its start."""
    whole = text_of(output)
    if not whole.strip(" "):
        return []
    if whole[0] != " " != whole[-1]:
        return list(filter(None, output))
    output = list(output)
    for place, strip in ((last_text(output), str.rstrip), (first_text(output), str.lstrip))[: 1 + start]:
        if isinstance(text := output[place], str) and not isinstance(text, Verbatim):
            output[place] = strip(text, " ")
    return [token for token in output if token]


def first_text(output: Output) -> int:
    """The index of the first string in an output that is not empty."""
    return next(index for index, token in enumerate(output) if isinstance(token, str))


def last_text(output: Output) -> int:
    return next(index for index in reversed(range(len(output))) if isinstance(output[index], str))
