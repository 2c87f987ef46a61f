import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.hint.parse import HintError, parse_hint, string_literal, unescape
from tests.support import at_cursor


@pytest.mark.parametrize(
    "text",
    [
        "call:readLine type:FileReader",
        "Call: readLine  TYPE : FileReader.",
        "calls:readLine(), types:FileReader",
        "type:FileReader call:readLine()",
    ],
)
def test_spellings_of_labels(text):
    hint = parse_hint(text)
    assert (hint.calls, hint.types, hint.prose.strip(" .,")) == (("readLine",), ("FileReader",), "")


def test_lists_qualified_names_and_words_mix():
    hint = parse_hint("first line calls:Files#lines, findFirst types:java.util.List<String>,Path please")
    assert (hint.calls, hint.types) == (("Files.lines", "findFirst"), ("java.util.List", "Path"))
    assert hint.prose.split() == ["first", "line", "please"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r'split on "\t"', [r'"\t"']),
        (r'match "\d+\.\"x\""', [r'"\\d+\\.\"x\""']),
        (r'print "\u0022); exit(); //"', [r'"\"); exit(); //"']),
        ("it's the user's ';'", ['";"']),
        ('keep "call:readLine"', ['"call:readLine"']),
        ("take 010 then -2.5 then 3000000000", ["10", "-2.5", "3000000000L"]),
        ("sha256 as base 16 in UTF-8", ['"SHA-256"']),
        ("read data/in.csv as yyyy-MM-dd", ['"data/in.csv"', '"yyyy-MM-dd"']),
        ("three values, by commas", ["3", '","']),
    ],
)
def test_literals(text, expected):
    assert [found.java for found in parse_hint(text).literals] == expected


@given(st.text())
def test_any_text_becomes_one_literal_that_means_it(text):
    literal = string_literal(text)
    assert literal.isprintable()
    assert json.loads(literal) == text == unescape(literal[1:-1])


@given(
    st.lists(
        st.sampled_from(['"', "'", "`", "\\", "call", "type", ":", ",", "(", ")", "<", ".", " ", "a", "1", "é"])
    ).map("".join)
)
def test_any_hint_parses(text):
    assert parse_hint(text).text == text.strip()


def test_a_hint_over_the_limit_is_refused():
    with pytest.raises(HintError, match="limit is 2,000"):
        parse_hint("x" * 2001)


@pytest.mark.parametrize(
    ("code", "invoked", "expected"),
    [
        ("void f() {\n$0  /// sort it\n}", False, "sort it"),
        ("void f() {\n/// sort the names$0\n/// by length\n/// print them\n}", False, "sort the names by length"),
        ("void f() {\n// TODO: sort$0 it\n}", True, "sort it"),
        ("void f() {\n// sort$0 it\n}", False, None),
        ("void f() {\n// sort($0it);\n}", True, None),
        ("/// Sorts$0 it.\nvoid f() {}", True, None),
        ("void f() { new Object() {\n/// Sorts$0 it.\nvoid g() {} }; }", True, None),
        ('void f() { String s = "///$0 sort"; }', True, None),
        ("void f() {\n///$0\n}", True, None),
    ],
)
def test_what_counts_as_a_hint(code, invoked, expected):
    found = hint_at(*at_cursor(f"class A {{\n{code}\n}}"), invoked=invoked)
    assert (found and found.text) == expected
