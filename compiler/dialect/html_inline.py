"""Inline HTML. A tag opens or closes a pair around Markdown, as an emphasis mark does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from rsbuild.compiler import ast
from rsbuild.compiler.dialect import html_tags
from rsbuild.compiler.dialect.attributes import check_link, check_names, check_unread
from rsbuild.compiler.dialect.context import Context
from rsbuild.compiler.dialect.inline_state import InlineState
from rsbuild.compiler.dialect.spans import styled_span
from rsbuild.compiler.dialect.visibility import is_omitted
from rsbuild.compiler.findings import Span

_STYLES: dict[str, ast.Style] = {
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "emphasis"),
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    "sub": "sub",
    "sup": "sup",
    "mark": "mark",
}
_CODE = ("code", "tt", "kbd", "samp")
_PAIRED = ("a", "span", "q", "small", "big", "font", "abbr", "p", "div", "center", "li", "ul", "ol", *_STYLES)
_LINE_STARTERS = ("p", "div", "li", "tr")


def read_tag(state: InlineState, tag: re.Match[str], resume: int) -> bool:
    """Declines what is more likely text, such as the placeholder in "type <name>"."""
    name, source, context = tag["name"].lower(), state.source, state.context
    span = source.span(tag.start(), tag.end())
    if html_tags.is_prose(source, tag):
        return False
    if name == "br":
        return state.emit([ast.Break(span, hard=True)], resume)
    if tag["closing"]:
        state.push("html_close", f"<{name}", -1)
        state.pos = resume
        return True
    attributes = html_tags.attributes_of(tag)
    if name == "img":
        return state.emit([_image(context, span, attributes)], resume)
    if name in html_tags.MEDIA or name in html_tags.UNPRINTED:
        nodes, end = html_tags.unreadable(context, source, tag)
        return state.emit(nodes, max(end, resume))
    if name in _CODE and resume == tag.end():
        code, end = html_tags.content_of(source, tag)
        return state.emit([ast.InlineCode(source.span(tag.start(), end), " ".join(code.split()))] if code else [], end)
    if name in html_tags.VOID or tag["empty"]:
        return state.emit(_element(context, name, attributes, span, []), resume)
    if name not in _PAIRED and "=" not in tag["attributes"] and not html_tags.closing_tag(source, tag):
        return False
    state.push("html_open", f"<{name}", 1).wrap = partial(_element, context, name, attributes)
    state.pos = resume
    return True


def _image(context: Context, span: Span, attributes: ast.Attributes) -> ast.Image:
    alt = attributes.get("alt")
    check_unread(context, f"{alt} {attributes.get('title')}", span, "an image's title or alt attribute")
    sizes = ((name, attributes.get(name) or html_tags.css(attributes, name)) for name in ("width", "height"))
    kept = ast.Attributes(
        attributes.id, attributes.classes, tuple(pair for pair in sizes if pair[1] not in ("", "auto"))
    )
    return ast.Image(span, attributes.get("src").strip(), alt, attributes.get("title"), kept)


def _element(
    context: Context, name: str, attributes: ast.Attributes, span: Span, children: list[ast.Inline]
) -> Sequence[ast.Inline]:
    identifier = attributes.id or (attributes.get("name") if name == "a" else "")
    anchor = ast.Attributes(identifier)
    if name == "span":
        check_names(context, (identifier, *attributes.classes), span)
        return [] if is_omitted(context, attributes, span) else styled_span(span, children, attributes)
    if name == "a" and (url := attributes.get("href").strip()):
        check_link(context, url, attributes.get("title"), span)
        return [ast.Link(span, children, url, attributes.get("title"), anchor)]
    if name in _STYLES and children:
        children = [ast.Styled(span, _STYLES[name], children)]
    elif name == "q":
        children = [ast.Text(span, "“"), *children, ast.Text(span, "”")]
    elif name in _LINE_STARTERS and children:
        # Block elements get here from a table cell, where they can only part lines.
        bullet = [ast.Text(span, "• ")] if name == "li" else []
        children = [*bullet, *children, ast.Break(span, hard=True)]
    elif name in ("td", "th"):
        children = [*children, ast.Text(span, " ")]
    elif name not in ("a", "wbr", "ul", "ol"):
        html_tags.report_ignored(context, name, span)
    return styled_span(span, children, anchor)
