"""The files of a document, read into one tree."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, cast

from markdown_it import MarkdownIt

from rsbuild.compiler import ast
from rsbuild.compiler.dialect import block_rules, inline_rules, limits, notes
from rsbuild.compiler.dialect.block_state import BlockState
from rsbuild.compiler.dialect.context import Context, Later
from rsbuild.compiler.dialect.front_matter import FrontMatter
from rsbuild.compiler.dialect.headings import make_heading
from rsbuild.compiler.dialect.source import Source
from rsbuild.compiler.findings import NOWHERE, Finding, in_order


def parse_document(parts: Sequence[ast.Part]) -> tuple[ast.Document, list[Finding]]:
    """Read each part apart, sharing definitions. Refuses with MALFORMED_YAML or TOO_LARGE."""
    _check_size(parts)
    context = Context(_engine(), _read_blocks, [part.file for part in parts])
    front_matter = FrontMatter(context)
    content = [later for part in parts for later in _read_part(context, front_matter, part)]
    # A heading's words are a link label anywhere in the document, so headings are read first.
    for heading in list(context.headings):
        heading()
    blocks = [block for later in content for block in later()]
    span = parts[0].file.span(0, len(parts[0].file.text)) if parts else NOWHERE
    document = front_matter.document(span, blocks)
    notes.report_unused(context)
    block_rules.report_unused_links(context)
    return document, in_order(context.printed_findings())


@cache
def _engine() -> MarkdownIt:
    # Nesting past our own limit is refused, where markdown-it would drop the rest of the text.
    engine = MarkdownIt("zero", {"maxNesting": 1000})
    # Our rules come first and always match. The library's own take no line for code unless "code" is enabled.
    engine.block.ruler.before("code", "pandoc", cast(Any, block_rules.block))
    engine.block.ruler.enable("code")
    engine.inline.ruler.before("text", "pandoc", cast(Any, inline_rules.markup))
    engine.inline.ruler2.enableOnly(["balance_pairs", "strikethrough", "emphasis"])
    engine.inline.terminator_re = inline_rules.TEXT_END
    return engine


def _check_size(parts: Sequence[ast.Part]) -> None:
    total = 0
    for part in parts:
        total += len(part.file.text)
        if total > limits.MAX_CHARACTERS:
            excess = f"the document is longer than the limit of {limits.MAX_CHARACTERS:,} characters"
            raise limits.too_large(part.file.span(), excess, "keep images and data in files of their own")


def _read_blocks(context: Context, source: Source, raw_html: bool) -> list[Later]:
    return BlockState(context, source, "other", raw_html=raw_html).read()


def _read_part(context: Context, front_matter: FrontMatter, part: ast.Part) -> list[Later]:
    state = BlockState(context, Source.of_file(part.file), "other")
    state.metadata = front_matter.yaml_block
    front_matter.title_block(state)
    known = len(context.headings)
    content = state.read()
    if not part.heading or len(context.headings) > known:
        return content
    span = part.file.span()

    @cache
    def heading() -> list[ast.Block]:
        return [make_heading(context, span, 1, [ast.Text(span, part.heading)], ast.NO_ATTRIBUTES, [])]

    context.headings.append(heading)
    return [heading, *content]
