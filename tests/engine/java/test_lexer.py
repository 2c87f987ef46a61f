import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limner.engine.java.lexer import LEXEME, TOKEN, brackets, is_comment, without_comments
from limner.engine.java.syntax import JavaFile, text_of, walk

OPAQUE = ['"a // {"', r'"\\"', r'"\" ("', "'{'", r"'\''", "'\"'", '"""\n a \\""" } "\n"""', '/* " ( */', "// ' [\n"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(OPAQUE), max_size=6))
def test_comments_and_literals_end_where_the_parser_ends_them(parts):
    arguments = "".join(part if is_comment(part) else f"{part}, " for part in parts)
    text = f"class A {{ int a = f({arguments}0); }}"
    kinds = ("string_literal", "character_literal", "line_comment", "block_comment")
    parsed = [text_of(node) for node in walk(JavaFile(text).root) if node.type in kinds]
    for pattern in (LEXEME, TOKEN):
        assert [found for found in pattern.findall(text) if found[0] in "\"'/"] == parsed
    assert "".join(bracket for _, bracket in brackets(text)) == "{()}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [('f("http://a"); // b', 'f("http://a");  '), ("a/* b */c", "a c"), ("a /* open", "a  "), ("'/'/2", "'/'/2")],
)
def test_only_comments_are_dropped(text, expected):
    assert without_comments(text) == expected
