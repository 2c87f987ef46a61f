"""Which lines are gaps."""

import random

import pytest

from limner.engine.gaps import Filling, gap_ahead, gap_at
from limner.engine.java.text import Source


def at(marked, find=gap_at):
    return find(Source(marked.replace("$0", "")), marked.index("$0"))


@pytest.mark.parametrize(
    "marked",
    [
        "$0",
        "{\n  a(); // why\n  $0\n}",
        "{\n  // why\n  $0a();\n}",
        "{\n  // why\n  // and$0\n}",
        "{\n  $0\n  a();\n}",
    ],
)
def test_these_are_no_gaps(marked):
    assert at(marked) is None


def test_a_gap_stays_the_same_from_before_its_line_is_opened_until_it_is_typed():
    rng = random.Random(1)
    for _ in range(200):
        newline, indent = rng.choice(["\n", "\r\n", "\r"]), rng.choice(["", "\t", "    "])
        head = rng.choice(["void m() {", f"void m() {{{newline}{indent}// add \U0001f60b"])
        typed, tail = rng.choice(["", "re", "if (a) {"]), f"{newline}}}{newline}"
        ahead = at(f"{head}$0{tail}", gap_ahead)
        assert ahead and ahead == at(f"{head}{newline}{indent}{typed}$0{tail}")
        assert ahead.is_under_comment == ("//" in head)


def test_the_rest_takes_the_lines_indent_and_leaves_empty_lines_empty():
    source = Source("{\r\n\tif\r\n}")
    assert Filling(["if (a) {", "", "}"], []).rest(source, 6) == " (a) {\r\n\r\n\t}"
