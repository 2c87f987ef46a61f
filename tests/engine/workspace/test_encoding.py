import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.errors import LimnerError
from limner.engine.workspace import Workspace
from limner.engine.workspace.encoding import decode, read_source


@pytest.mark.parametrize(
    ("text", "codec", "declared"),
    [
        ("Größe \U0001f60b\r\n", "utf-8", None),
        ("Größe", "utf-8-sig", "ISO-8859-1"),
        ("Größe", "utf-16", None),
        ("Größe", "latin-1", "ISO-8859-1"),
        ("“5 €”", "cp1252", "Cp1252"),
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


@given(st.sampled_from([b"", b"\xef\xbb\xbf"]), st.binary(), st.sampled_from([None, "UTF-8", "Cp1250", "US-ASCII"]))
def test_any_bytes_survive_a_round_trip(mark, data, declared):
    decoded = decode(mark + b" " + data, declared)
    assert decoded.is_exact and decoded.encode(decoded.text) == mark + b" " + data


def test_a_character_with_two_spellings_is_not_taken_to_survive():
    assert not decode(b"\x87\x90", "Windows-31J").is_exact
    assert decode(b"\x81\xe0", "Windows-31J").is_exact


def test_what_the_encoding_lacks_is_written_as_a_java_escape():
    assert decode(b"", "ISO-8859-1").encode("é → \U0001f60b") == b"\xe9 \\u2192 \\ud83d\\ude0b"
    assert (decoded := decode(b"\xe9", "US-ASCII")).encode(decoded.text + "é") == b"\xe9\\u00e9"


def test_files_that_do_not_decode_are_named_after_a_restart_too(tmp_path):
    (tmp_path / "Latin.java").write_bytes(b"class Latin {\r\n// caf\xe9\r\n}")
    (tmp_path / "Cut.java").write_bytes("class Cut {}".encode("utf-16")[:-1])
    (tmp_path / "Fine.java").write_text("class Fine {} // café", "utf-8")
    for _ in range(2):
        (workspace := Workspace([tmp_path], None)).load()
        cut, latin = sorted(problem for problem in workspace.problems() if ".java" in problem)
        assert "Cut.java cannot be decoded" in cut and "Latin.java is not valid utf-8 at line 2" in latin
        assert "Latin" in workspace.types()


def test_what_is_not_a_source_file_is_refused_with_the_cause(tmp_path):
    os.mkfifo(tmp_path / "Pipe.java")
    (tmp_path / "Huge.java").write_bytes(bytes(3 << 20))
    for name, cause in {"Pipe": "is not a file", "Huge": "is larger than 2 MB", "Gone": "cannot be read"}.items():
        with pytest.raises(LimnerError, match=f"{name}.java {cause}"):
            read_source(tmp_path / f"{name}.java")
