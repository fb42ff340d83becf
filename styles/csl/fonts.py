"""The formatting that is in force at each place. Specification: "Formatting"; CSL JSON, "flip-flopping"."""

from rsbuild.styles.csl.output import Mark, Output

PLAIN = {
    "font-style": "normal",
    "font-variant": "normal",
    "font-weight": "normal",
    "text-decoration": "none",
    "vertical-align": "baseline",
}
_FONT_KINDS = frozenset((*PLAIN, "flip", "nodecor", "nocase"))
_FLIPPED = {"font-style": "italic", "font-variant": "small-caps", "font-weight": "bold"}


def resolve_fonts(output: Output) -> Output:
    """Leave only the formatting marks that change something, each with the value that it sets."""
    result: Output = []
    fonts = [PLAIN]
    opened: list[list[Mark]] = []
    for token in output:
        if type(token) is not Mark or token.kind not in _FONT_KINDS:
            result.append(token)
        elif token.opens:
            changes = {name: text for name, text in _wanted(token, fonts[-1]).items() if fonts[-1][name] != text}
            fonts.append(fonts[-1] | changes)
            opened.append([Mark(name, text) for name, text in changes.items()])
            result += opened[-1]
        else:
            fonts.pop()
            result += [mark.end for mark in reversed(opened.pop())]
    return result


def _wanted(mark: Mark, font: dict[str, str]) -> dict[str, str]:
    if mark.kind == "flip":
        return {mark.value: _FLIPPED[mark.value] if font[mark.value] == "normal" else "normal"}
    if mark.kind == "nodecor":
        return {name: PLAIN[name] for name in _FLIPPED}
    return {} if mark.kind == "nocase" else {mark.kind: mark.value}
