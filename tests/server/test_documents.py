import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types
from pygls.protocol import default_converter

from limner.engine.java.text import Edit, apply_edits
from limner.server.documents import Document, path_of
from tests.support.lsp import edited, position_in

CONVERTER = default_converter()
PIECES = st.lists(st.sampled_from(["a", "\n", "\r ", "\r\n", "\f", "\u2028", "\x85", "\U0001f60b", "é", "\ufeff"]))


@given(PIECES, st.lists(st.tuples(st.integers(0, 20), st.integers(0, 3), PIECES), max_size=5))
def test_changes_in_one_notice_apply_in_order(pieces, steps):
    document, changes = Document("untitled:1", 1, "".join(pieces), None), []
    for first, count, new in steps:
        text = "".join(pieces)
        start, end = (position_in(text, len("".join(pieces[:at]))) for at in (first, first + count))
        change = {"range": {"start": start, "end": end}, "text": "".join(new)}
        changes.append(CONVERTER.structure(change, types.TextDocumentContentChangePartial))
        pieces = [*pieces[:first], *new, *pieces[first + count :]]
    changed = document.changed(2, changes)
    assert (changed.text, changed.version) == ("".join(pieces), 2)


@pytest.mark.parametrize(
    ("text", "steps", "result"),
    [
        ("a\rb", [((1, 0), "\n"), ((1, 0), "x")], "a\r\nxb"),
        ("a\nb", [((0, 1), "\r"), ((1, 0), "x")], "a\r\nxb"),
        ("a\nb", [((0, 9), "x"), ((9, 0), "y")], "ax\nby"),
    ],
)
def test_line_ends_that_meet_and_positions_past_an_end(text, steps, result):
    changes = [
        types.TextDocumentContentChangePartial(range=types.Range(*[types.Position(*at)] * 2), text=new)
        for at, new in steps
    ]
    assert Document("untitled:1", 1, text, None).changed(2, changes).text == result


@given(PIECES, st.lists(st.integers(0, 20), max_size=6))
def test_edits_mean_the_same_over_the_wire(pieces, cuts):
    text, offsets = "".join(pieces), sorted(len("".join(pieces[:at])) for at in cuts)
    edits = [Edit(start, end, f"<{number}>") for number, (start, end) in enumerate(zip(offsets[::2], offsets[1::2]))]
    sent = CONVERTER.unstructure(Document("untitled:1", 1, text, None).text_edits(edits))
    assert edited(text, sent) == apply_edits(text, edits)
    assert len({tuple(edit["range"]["start"].values()) for edit in sent}) == len(sent)


@pytest.mark.skipif(os.name == "nt", reason="POSIX paths")
@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///my%20proj%C3%A9%20100%25/A.java", "/my projé 100%/A.java"),
        ("file:///my projé/A%2520.java", "/my projé/A%20.java"),
        ("file://localhost/src/A.java", "/src/A.java"),
        ("file:/src/A.java", "/src/A.java"),
        ("file:///c%3A/Users/A.java", None),
        ("file:///C:/Users/A.java", None),
        ("file://", None),
        ("file:///a%00b.java", None),
        ("file://[", None),
        ("untitled:Untitled-1", None),
        ("jdt://contents/java.base/java.lang/String.class?=a", None),
    ],
)
def test_which_uris_are_files(uri, path):
    assert path_of(uri) == (path and Path(path))
