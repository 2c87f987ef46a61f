"""A request in a very long file works on an excerpt, and answers in the editor's positions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from limner.engine.java.abridging import abridged
from limner.engine.java.syntax import JavaFile
from limner.server.documents import Document
from tests.support import javac_errors
from tests.support.lsp import Client

METHOD = """
    /** Weighs {@code a}. */
    @Deprecated
    int weigh#(int a,
            int b) throws Exception {
        if (a > b) {
            return "}".length();
        }
        return #;
    }
"""
OWN = "    int tally(java.util.List<String> words) throws Exception {\n        $0\n    }\n"


def long_class(middle="", count=700):
    methods = [METHOD.replace("#", str(number)) for number in range(count)]
    return f"class Ledger {{\n{''.join(methods[:350])}{middle}{''.join(methods[350:])}    int last;\n}}\n"


def test_far_methods_go_with_their_comments_and_all_else_stays():
    others = (
        "    Ledger() {\n    }\n    Runnable task = new Runnable() {\n        public void run() {\n        }\n    };\n"
    )
    lines = long_class("    int use() throws Exception { return weigh3(1, 2); }\n").splitlines(keepends=True)
    lines[1:1] = others.splitlines(keepends=True)
    plan = abridged(lines, next(at for at, line in enumerate(lines) if "use()" in line))
    text = plan.text(lines)
    assert {"weigh0", "weigh699"} <= plan.dropped and not {"weigh3", "weigh349", "Ledger"} & plan.dropped
    assert "Ledger() {" in text and "int last;" in text and not JavaFile(text).root.has_error
    assert text.count("/**") == text.count("int weigh") < 260


@given(
    st.lists(st.tuples(st.integers(0, 7000), st.integers(0, 2), st.sampled_from(["", "x", "\n", "\r\n\n"])), max_size=4)
)
@settings(max_examples=15, deadline=None, derandomize=True)
def test_an_excerpt_shows_each_line_at_its_position(edits):
    document = Document("untitled:1", 1, long_class(), None)
    for line, removed, text in edits:
        document.near(line)
        span = types.Range(types.Position(line, 0), types.Position(line + removed, 0))
        document = document.changed(2, [types.TextDocumentContentChangePartial(span, text)])
        near, whole = document.near(line), document.source
        assert len(near.text) < len(document.text) / 2
        for start in near.source.line_starts[::37]:
            outer = document.offset(near.range(start, start).start)
            assert near.text[start : near.source.line_end(start)] == whole.text[outer : whole.line_end(outer)]
            assert near.whole_offset(start) == outer and near.offset(document.range(outer, outer).start) == start


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Client(tmp_path_factory.mktemp("long")) as client:
        yield client.initialize({"model": "", "inlineDeadlineMs": 10_000}).ready()


def test_a_hint_lands_in_its_place_with_its_import(client):
    with client.open(long_class(OWN), (client.root / "Ledger.java").as_uri()) as buffer:
        buffer.type("/// a random number below 10")
        first = client.until(lambda: buffer.actions("generate"))[0]
    assert first.startswith("import ") and first.count("int weigh") == 700
    assert not javac_errors({"Ledger.java": first})


def test_a_far_method_is_seen_once_its_name_is_typed(client):
    with client.open(
        long_class(OWN).replace("/** Weighs {@code a}. */", ""), (client.root / "Ledger.java").as_uri()
    ) as buffer:
        buffer.type("return weigh2(1, 2);")
        buffer.cursor -= len("2(1, 2);")
        assert "`2` if `a` is at most `b`" in client.until(buffer.hover)
