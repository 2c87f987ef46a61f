import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, Source, apply_edits

TEXTS = st.lists(
    st.sampled_from(["a", " ", "é", "語", "😋", "\n", "\r\n", "\r", "\f", "\u2028", "\x85", "\ud800"])
).map("".join)


@given(TEXTS)
def test_positions_and_offsets_are_inverses(text):
    source = Source(text)
    for offset in range(len(text) + 1):
        inside_crlf = text[offset - 1 : offset + 1] == "\r\n"
        assert source.offset(*source.position(offset)) == offset - inside_crlf


@given(TEXTS)
def test_bytes_and_offsets_are_inverses(text):
    source = Source(text)
    assert source.byte(len(text)) == len(source.data)
    for offset in range(len(text) + 1):
        assert source.byte(offset) == len(text[:offset].encode("utf-8", "surrogatepass"))
        assert source.offset_of_byte(source.byte(offset)) == offset


def test_only_lf_cr_and_crlf_end_a_line():
    source = Source("a\f\u2028\x85😋\rb\r\nc\n")
    assert source.line_starts == [0, 6, 9, 11]
    assert source.position(5) == (0, 6)


def test_positions_out_of_range_are_clamped():
    source = Source("a😋\r\nb")
    assert [source.offset(0, 2), source.offset(0, 99), source.offset(7, 0)] == [1, 2, 5]


def test_a_lone_cr_ends_a_comment():
    assert [node.type for node in JavaFile("// one\rclass A {}").root.children] == ["line_comment", "class_declaration"]


def test_edits_apply_together_and_must_not_overlap():
    assert apply_edits("abcd", [Edit(3, 4, "D"), Edit(1, 1, "x"), Edit(1, 1, "y"), Edit(1, 2, "")]) == "axycD"
    with pytest.raises(ValueError, match="overlap"):
        apply_edits("abcd", [Edit(0, 2, ""), Edit(1, 3, "")])
