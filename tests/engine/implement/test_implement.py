import threading

import pytest

from limner.engine.budget import Budget, CancelledError
from limner.engine.generate.lpn.methods import compact
from limner.engine.implement.description import describe
from limner.engine.implement.implementer import Implementer
from limner.engine.implement.names import with_numbered_locals
from limner.engine.implement.sources import (
    PROJECT,
    SECOND_OPINION,
    Candidate,
    Source,
    all_sources,
    delegation,
    namesakes,
)
from limner.engine.implement.stub import Stub
from limner.engine.java.javac.compiler import Compiler, Verdict
from limner.engine.java.text import apply_edits
from limner.engine.snippet.checker import UncheckedError
from tests.support import at_cursor, split_cursor

NO_HINTS = {source.name for source in all_sources()} - {"hints"}


def scripted(*codes, chance=0.9, name="scripted", round_=PROJECT):
    """A source that the product lacks, and that needs no change to any other."""
    return Source(round_, name, lambda stub, tools, budget: [Candidate(code, chance) for code in codes])


def square(members):
    return f"import java.util.*; class Square extends Shape {{ {members} }}"


def codes(bodies):
    return [compact(one.code) for one in bodies.suggestions]


@pytest.mark.parametrize(
    ("members", "body"),
    [
        ("int low, high; int getHigh() {$0}", "return high;"),
        ("int mHigh; int high() {$0}", "return mHigh;"),
        ("int a, b; void setTop(int t) { b = t; } int getTop() { return 0;$0 }", "return b;"),
        ("int a, b; int getA() { return this.a; } int getB() {$0}", "return this.b;"),
        ("String id; /** Returns the id, never null. */ String getId() {$0}", "return id;"),
        ("boolean quiet; /** If true, do not log. */ void setQuiet(boolean on) {$0}", "quiet = on;"),
        ("String id; Square withId(String id) {$0 return null; }", "this.id = id; return this;"),
        ("final int x; final String y; Square(String y, int x) {$0}", "this.y = y; this.x = x;"),
        ("static int most; static void setMost(int most) {$0}", "Square.most = most;"),
        ("List<String> names; boolean isEmpty() {$0}", "return names.isEmpty();"),
        ("int put(byte[] b, int off, int len) { return len; } int put(byte[] b) {$0}", "return put(b, 0, b.length);"),
        (
            """static final String HOST_KEY = "h", USER_NAME_KEY = "u"; Properties all;
            static final String PORT_KEY = "p"; String getPort() { return all.getProperty(PORT_KEY, ""); }
            String getHost() { return all.getProperty(HOST_KEY, ""); } String getUserName() {$0}""",
            'return all.getProperty(USER_NAME_KEY, "");',
        ),
    ],
)
def test_the_first_body(implement, members, body):
    assert codes(implement(square(members), NO_HINTS))[:1] == [compact(body)]


@pytest.mark.parametrize(
    ("members", "word"),
    [
        ("int side; int getColour() {$0}", "colour"),
        ("String id; /** Returns the id in lower case. */ String getId() {$0}", "lower"),
        ("int side; /** Sets the side, at most 12. */ void setSide(int side) {$0}", "12"),
        ("List<String> tags; /** Returns the tags that are not used. */ List<String> getTags() {$0}", "not"),
        ("List<String> tags; /** The tags.\n @return a copy */ List<String> getTags() {$0}", "copy"),
    ],
)
def test_a_word_that_the_body_does_not_account_for_silences_it(implement, members, word):
    found = implement(square(members), {"accessors"})
    assert not found.suggestions
    assert f"\u201c{word}\u201d" in found.reason


@pytest.mark.parametrize(
    ("source", "members", "body"),
    [
        (namesakes, "void accept(Visitor guest) {$0}", "guest.visitSquare(this);"),
        (delegation, "Square(int x, boolean lazy) { toString(); } Square(int x) {$0}", "this(x,false);"),
        (
            delegation,
            "void load(java.nio.file.Path p) { toString(); } void load(java.io.File f) {$0}",
            "load(f.toPath());",
        ),
    ],
)
def test_a_sources_best_guess(tools, folder, source, members, body):
    stub = Stub.at(*at_cursor(square(members), folder / "Square.java"), tools.checker)
    assert max(source.propose(stub, tools, Budget()), key=lambda one: one.confidence).code == body


def test_only_what_is_likely_and_compiles_is_offered(implement):
    sure = scripted("return side.area();", "return java.util.Objects.hash(side);")
    found = implement(
        "class Square { int hash(int side) {$0} }", (), [sure, scripted("return 7;", chance=0.4, name="x")]
    )
    assert [one.title for one in found.suggestions] == ["return Objects.hash(side);"]
    assert found.suggestions[0].imports == ("java.util.Objects",)


def test_a_sure_body_does_not_wait_for_later_rounds(implement):
    slow = Source(SECOND_OPINION, "slow", lambda *_: pytest.fail("asked"))
    assert codes(implement("class Square { int side; int getSide() {$0} }", None, [slow])) == ["return side;"]


def test_the_method_calls_itself_only_on_request(implement):
    text, source = (
        "class Square {{ /** {} */ int depth(int n) {{$0}} }}",
        [scripted("return n < 1 ? 0 : depth(n / 2);")],
    )
    assert not codes(implement(text.format("The depth."), (), source))
    assert codes(implement(text.format("The depth, by recursion."), (), source))


@pytest.mark.parametrize(
    ("type_", "call"), [("java.io.File", "entry.delete()"), ("List<Square>", "entry.remove(this)")]
)
def test_nothing_is_removed_unasked(implement, type_, call):
    def offered(declaration):
        return codes(implement(square(f"{declaration}({type_} entry) {{$0}}"), (), [scripted(f"return {call};")]))

    assert offered("boolean removeEntry")
    assert not offered("boolean checkEntry")
    assert not offered("/** Does not remove or delete it. */ boolean checkEntry")


def test_all_is_not_deleted_where_the_name_picks_some(implement):
    def offered(name):
        members = f"interface Store {{ void deleteAll(); }} Store loans; void {name}() {{$0}}"
        return codes(implement(square(members), (), [scripted("loans.deleteAll();")]))

    assert offered("deleteLoans") and not offered("deleteReturnedLoans")


@pytest.mark.parametrize(("doc", "name"), [("mail passphrase", "getMailPassphrase"), ("broker", "getBroker")])
def test_another_files_secret_is_not_offered(implement, doc, name):
    assert not codes(implement(f"class Square {{ /** Gives the {doc}. */ String {name}() {{$0}} }}", NO_HINTS))


def test_the_edit_keeps_the_files_layout_and_comments(implement):
    text = "class Square {\r\n\tint side;\r\n\tint $0getSide() {\r\n\t\t// TODO Auto-generated method stub\r\n"
    text += "\t\t// the 😀 side\r\n\t\treturn 0;\r\n\t}\r\n}"
    result = apply_edits(split_cursor(text)[0], implement(text).suggestions[0].edits)
    assert result.endswith("\tint getSide() {\r\n\t\t// the 😀 side\r\n\t\treturn side;\r\n\t}\r\n}")


@pytest.mark.parametrize(
    "text",
    [
        "class A { int a; int getA() { return a + 1;$0 } }",
        "class A { void a() { run(() -> {$0}); } }",
        "abstract class A { abstract int $0a(); }",
        "class A { int $0a; int getA() {} }",
        "class A { int a() { return null$0 } }",
        "class A { int a( {$0",
        "$0",
    ],
)
def test_real_or_broken_code_is_left_alone(implement, text):
    assert implement(text) == ([], (), "")


@pytest.mark.parametrize(
    "text",
    [
        "enum E { A; int size; int getSize() {$0} }",
        "record R(int size) { int getSize() {$0} }",
        "class A { Object o = new Object() { int size; int getSize() {$0} }; }",
        "class A { int size; class B { int getSize() {$0} } }",
        "class A {\n  int size;\n$0  int getSize() {}\n}",
    ],
)
def test_every_kind_of_class(implement, text):
    assert codes(implement(text))[0] in ("return size;", "return size();")


def test_names_may_be_in_any_script(implement):
    assert codes(implement("class A { int größe, 高さ; A(int größe, int 高さ) {$0} }", NO_HINTS)) == [
        "this.größe=größe;this.高さ=高さ;"
    ]
    assert codes(implement("class A { int 幅, 高さ; int 高さ() {$0} }", NO_HINTS)) in (["return 高さ;"], [])


def test_a_todo_says_what_is_wanted():
    assert describe("", ["// TODO: count the rows"]).summary == "count the rows"
    assert describe("", ["// TODO implement this"]).summary == ""


def test_a_deadline_and_a_compiler_fault_are_not_taken_for_silence(tools, monkeypatch):
    place = at_cursor("class A { int size; int getSize() {$0} }")
    with pytest.raises(UncheckedError, match="Time ran out"):
        Implementer(tools).suggest(*place, Budget(0))
    monkeypatch.setattr(Compiler, "check", lambda *_: [Verdict(False, ("not checked: javac failed on this file",))])
    with pytest.raises(UncheckedError, match="javac failed"):
        Implementer(tools).suggest(*place, Budget(120))


def test_cancelling_stops_the_work(tools):
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(CancelledError):
        Implementer(tools).suggest(*at_cursor("class A { int a() {$0} }"), Budget(9, cancelled))


def test_bodies_are_equal_up_to_local_names_only():
    def same(one, two):
        return with_numbered_locals(compact(one)) == with_numbered_locals(compact(two))

    assert same("int a = f(); return map(x -> x + a);", "int b = f(); return map(y -> y + b);")
    assert not same("return a;", "return b;")
    assert not same("int a = f(); return p.a;", "int b = f(); return p.b;")
