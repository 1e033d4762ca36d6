"""Users' text in Markdown: it stays text, and carries nothing that was not typed."""

import random

import pytest

from geomodels.ui.common.widgets import plain


@pytest.mark.parametrize(
    "label",
    [
        "Na₂O, % of binder (by mass)",
        "Penalty C, MPa: from",
        "Lot 2.5, Smith & Co.'s “A+B”",
        "naoh_molarity",
        "Read it as 70:30?",
        "Fines < 45 µm",
        "-5 °C",
    ],
)
def test_an_ordinary_label_has_no_backslash_for_a_screen_reader(label):
    assert plain(label) == label


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("https://doi.org/10.3390/ma14113049", r"https\::gray[]//doi.org/10.3390/ma14113049"),
        ("www.lab.org", "www:gray[].lab.org"),
        ("ann@lab.org", r"ann\@:gray[]lab.org"),
        (":smile:", r"\::gray[]smile:"),
        (":red[x] $x$", r"\:red\[x\] \$x\$"),
    ],
)
def test_addresses_and_codes_are_parted_by_no_character(text, markdown):
    assert plain(text) == markdown


def test_any_punctuation_comes_out_as_it_went_in():
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable(["strikethrough", "table"])
    rng = random.Random(0)
    parts = [*"\\`*_{}[]()#+-.!<>&;~|=\"'/ 1a", "&amp;", "<b>", "1. ", "--", "__"]
    for _ in range(3000):
        text = " ".join("".join(rng.choices(parts, k=rng.randint(1, 7))).split())
        tokens = parser.parse(plain(text))
        assert [token.type for token in tokens[:1]] == ["paragraph_open"] * bool(text), text
        words = tokens[1].children if text else []
        assert [(word.type, word.content) for word in words] == [("text", text)] * bool(text)
