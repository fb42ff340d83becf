"""Ranking passages for a claim. All the text is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rsbuild.compiler.quotes.locating import locate
from rsbuild.compiler.quotes.suggest import suggest

TEXTS = {
    "trees": """Pavement temperature\n\nWe surveyed forty streets. The survey took two summers.
\fAs Okoro et al. found,
full canopy re-\nduced pavement temperatures by 4.5 degrees. Young trees gave a well-\nknown but small benefit.
Irrigation was costly. It doubled the budget.\n\fThe effect is well-known in other towns.\f""",
    "rain": "Rain fell on 12 days. Rain fell on 31 days in the hills. The streets drained within an hour.",
    "ja": "調査は夏に行われた。街路樹は舗装の温度を大きく下げた。雨は少なかった。",
    "th": "การสำรวจทำในฤดูร้อน\n\nต้นไม้ลดอุณหภูมิของถนน\n\nฝนตกน้อย",
}


@pytest.mark.parametrize(
    ("claim", "key", "page", "quote"),
    [
        (
            "A canopy reduces the temperature of pavements",
            *("trees", 2, "As Okoro et al. found, full canopy reduced pavement temperatures by 4.5 degrees."),
        ),
        ("The benefit of a young tree is small", "trees", 2, "Young trees gave a well-known but small benefit."),
        ("Costly irrigation doubles budgets", "trees", 2, "Irrigation was costly. It doubled the budget."),
        ("It rained for 31 days", "rain", None, "Rain fell on 31 days in the hills."),
        ("舗装の温度は街路樹で下がる", "ja", None, "街路樹は舗装の温度を大きく下げた。"),
        ("อุณหภูมิถนนลดลง", "th", None, "ต้นไม้ลดอุณหภูมิของถนน"),
    ],
)
def test_the_best_passage_comes_first_with_its_page(claim: str, key: str, page: int | None, quote: str) -> None:
    best = suggest(claim, TEXTS, 3)[0]
    assert (best.key, best.page, best.quote) == (key, page, quote)


@pytest.mark.parametrize("claim", ["", "?!", "zebras yodel"])
def test_a_claim_that_shares_no_word_gets_no_passage(claim: str) -> None:
    assert suggest(claim, TEXTS, 3) == []


def test_the_order_of_the_sources_does_not_matter() -> None:
    forward, backward = (suggest("the streets", dict(items), 5) for items in (TEXTS.items(), reversed(TEXTS.items())))
    assert repr(forward) == repr(backward)


def test_text_with_no_full_stops_gives_a_passage_of_quotable_length() -> None:
    (passage,) = suggest("lone needle", {"a": "much hay " * 2000 + "lone needle " + "much hay " * 2000}, 1)
    assert "needle" in passage.quote
    assert len(passage.quote) < 1300


PIECES = [
    *"tree Shade not 4.5 -3 10² re- 木 。 . ... “ ” \u00ad".split(),
    " ",
    " ",
    "\n",
    "\n\n",
    "\f",
    "\u2063¹\u2063",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.integers(1, 4))
def test_every_passage_is_ready_to_bind(text: str, limit: int) -> None:
    passages = suggest("tree shade 4.5 木", {"a": text}, limit)
    assert len(passages) <= limit
    assert [one.score for one in passages] == sorted((one.score for one in passages), reverse=True)
    for passage in passages:
        match = locate(passage.quote, text)
        assert match and match.page == passage.page
