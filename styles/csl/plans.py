"""Which parts of a style matter for a shape of cite: its item's type and variables, its locator and its position.

Most of a style asks for variables that an item lacks, through macros that only call other macros. The first cite of a
shape goes through all of that and notes what came of it. A part is the same for the whole shape as long as it leaves
`Context.looks` alone, which anything that reads a value or the state of the cite must raise.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rsbuild.styles.csl.output import Output

if TYPE_CHECKING:
    from rsbuild.styles.csl.context import Context, Renderer


class Plans:
    """The number beside a renderer counts the variables that were called in vain by what has been left out."""

    def __init__(self) -> None:
        self.parts: dict[Renderer, tuple[list[Renderer], int]] = {}
        """For a sequence, those that may print something."""
        self.same_as: dict[Renderer, tuple[Renderer, int]] = {}
        """For a sequence or a choice that comes down to one part."""

    def learn(
        self, sequence: Renderer, parts: Sequence[Renderer], context: Context, stands_for: Callable[[Renderer], bool]
    ) -> list[Output]:
        """Render every part. `stands_for` says whether one, if left alone, prints just what the sequence would."""
        outputs, kept, in_vain = [], [], 0
        for part in parts:
            called, before = context.called, (context.looks, context.found)
            outputs.append(part(context))
            if not outputs[-1] and (context.looks, context.found) == before:
                in_vain += context.called - called
                continue
            while part in self.same_as:
                part, skipped = self.same_as[part]
                in_vain += skipped
            kept.append(part)
        if len(kept) == 1 and stands_for(kept[0]):
            self.same_as[sequence] = kept[0], in_vain
        self.parts[sequence] = kept, in_vain
        return outputs
