"""Marking passages in a source's text, and quoting a selection of it."""

import re

from hypothesis import given
from hypothesis import strategies as st

from rsbuild.compiler.quotes.locating import locate
from rsbuild.workbench.marking import marked_blocks, selected_quote

INVENTED = """In a well-known survey of forty streets the air was −0.35 degrees cool-
er at noon\u2063¹²\u2063 than in the open, by 1,200 readings 😀 in all.\r
\fIt wasn't so at night.\f"""


@given(st.integers(0, len(INVENTED) - 9), st.integers(8, 80))
def test_any_selection_becomes_a_quote_that_is_located(start, length):
    shown = "".join(words for block in marked_blocks(INVENTED, [], {}) for words, _ in block.pieces)
    assert locate(selected_quote(INVENTED, start, shown[start : start + length]), INVENTED)


@given(st.text("a \n\f😀", max_size=12), st.integers(1, 600), st.data())
def test_blocks_hold_the_whole_text_and_each_mark_covers_its_own_words(seed, repeats, data):
    text = seed * repeats
    offsets = st.integers(0, len(text))
    marks = {name: [tuple(sorted(data.draw(st.tuples(offsets, offsets))))] for name in ("one", "two")}
    pages = [0, *(index + 1 for index, character in enumerate(text[:-1]) if character == "\f")] if "\f" in text else []
    blocks = marked_blocks(text, pages, marks)
    pieces = [piece for block in blocks for piece in block.pieces]
    shown = "".join(words for words, _ in pieces)
    assert re.sub(r"\s", " ", shown) == re.sub(r"\s", " ", text)
    assert [block.page for block in blocks if block.page] == list(range(1, len(pages) + 1))
    for name, [(start, end)] in marks.items():
        assert "".join(words for words, names in pieces if name in names) == shown[start:end]


def test_wrapped_prose_flows_and_headings_and_rows_keep_their_lines():
    line, row = "These are the words of a line that was wrapped", "Shaded 10.25 11.50 12.75 13.00 14.25 15.50"
    [block] = marked_blocks(f"A heading\n{line}\n{line}-\n{line}\n\n{row}\n{row}", [], {})
    assert block.pieces == [(f"A heading\n{line} {line}-\u200b{line}\n\n{row}\n{row}", [])]
