import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.errors import LimnerError
from limner.engine.workspace.encoding import decode, read_source


@pytest.mark.parametrize(
    ("text", "codec", "declared"),
    [
        ("Größe \U0001f60b\r\n", "utf-8", None),
        ("Größe", "utf-8-sig", "ISO-8859-1"),
        ("Größe", "utf-16", None),
        ("Größe", "latin-1", None),
        ("Größe", "latin-1", "UTF-8"),
        ("“5 €”", "cp1252", None),
        ("Размер", "cp1251", "windows-1251"),
        ("大きさ", "cp932", "Windows-31J"),
        ("大小", "gbk", "GBK"),
        ("Größe", "utf-8", "no such encoding"),
        ("Größe", "utf-8", "hex"),
        ("", "utf-8", None),
    ],
)
def test_text_is_read_as_it_was_written(text, codec, declared):
    assert decode(text.encode(codec), declared).text == text


@given(
    st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]),
    st.binary(),
    st.sampled_from([None, "UTF-8", "UTF-16", "Shift_JIS", "Cp1250", "US-ASCII"]),
)
def test_any_bytes_survive_a_round_trip(mark, data, declared):
    decoded = decode(mark + data, declared)
    assert decoded.encode(decoded.text) == mark + data


def test_what_the_encoding_lacks_is_written_as_a_java_escape():
    assert decode(b"\xe9").encode("é → \U0001f60b") == b"\xe9 \\u2192 \\ud83d\\ude0b"


def test_what_is_not_a_source_file_is_refused_with_the_cause(tmp_path):
    os.mkfifo(tmp_path / "Pipe.java")
    (tmp_path / "Huge.java").write_bytes(bytes(3 << 20))
    for name, cause in {"Pipe": "is not a file", "Huge": "is larger than 2 MB", "Gone": "cannot be read"}.items():
        with pytest.raises(LimnerError, match=f"{name}.java {cause}"):
            read_source(tmp_path / f"{name}.java")
