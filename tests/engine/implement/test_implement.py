import threading

import pytest

from limner.engine.budget import Budget, CancelledError
from limner.engine.generate.generator import Generator
from limner.engine.generate.lpn.methods import compact
from limner.engine.implement.implementer import Implementer
from limner.engine.implement.stub import Stub, with_numbered_locals
from limner.engine.java.text import apply_edits
from limner.engine.workspace import Workspace
from tests.support import at_cursor, javac_errors, write_files


class Scripted:
    """Stands in for the language model, which is a download."""

    def __init__(self, *bodies):
        self.written, self.asked = list(bodies), 0

    def bodies(self, file, offset, budget):
        self.asked += 1
        return self.written


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shape = "class Circle extends Shape { void accept(Visitor v) { v.enter(this); v.visitCircle(this); } }"
    visitor = "interface Visitor { void enter(Shape s); void visitCircle(Circle c); void visitSquare(Shape s); }"
    write_files(folder, {"Circle.java": shape, "Visitor.java": visitor, "Shape.java": "class Shape {}"})
    return folder


@pytest.fixture(scope="module")
def generator(folder, jdk, compiler):
    workspace = Workspace([folder], jdk)
    workspace.load()
    return Generator(workspace, compiler)


@pytest.fixture(scope="module")
def suggest(folder, generator):
    def run(text, language_model=None):
        file, offset = at_cursor(text, folder / "Square.java")
        found = Implementer(generator, language_model).suggest(file, offset, Budget(120))
        return [(compact(one.code), apply_edits(file.text, one.edits)) for one in found]

    return run


@pytest.mark.parametrize(
    ("members", "body"),
    [
        ("int low, high; int getHigh() {$0}", "return high;"),
        ("int a, b; void setTop(int t) { b = t; } int getTop() { return 0;$0 }", "return b;"),
        ("int a, b; int getA() { return this.a; } int getB() {$0}", "return this.b;"),
        ("String id; Square withId(String id) {$0 return null; }", "this.id = id; return this;"),
        ("final int x; final String y; Square(String y, int x) {$0}", "this.y = y; this.x = x;"),
        ("Square(int x, boolean lazy) { this.toString(); } Square(int x) {$0}", "this(x, false);"),
        ("static int most; static void setMost(int most) {$0}", "Square.most = most;"),
        ("List<String> names; boolean isEmpty() {$0}", "return names.isEmpty();"),
        ("int put(byte[] b, int off, int len) { return len; } int put(byte[] b) {$0}", "return put(b, 0, b.length);"),
        ("int size() { return 3; } /** The same as {@code size() > 9}. */ boolean big() {$0}", "return size() > 9;"),
        ("void accept(Visitor guest) {$0}", "guest.enter(this); guest.visitSquare(this);"),
        (
            """static final String HOST_KEY = "h", USER_NAME_KEY = "u"; Properties all;
            String getHost() { return all.getProperty(HOST_KEY, ""); } String getUserName() {$0}""",
            'return all.getProperty(USER_NAME_KEY, "");',
        ),
    ],
)
def test_the_first_suggestion(suggest, members, body):
    assert suggest(f"import java.util.*; class Square extends Shape {{ {members} }}")[0][0] == compact(body)


def test_the_sketch_path_answers_from_the_javadoc_and_brings_its_imports(suggest):
    found = suggest(
        """import java.nio.file.Path;
class Square {
    /** Reads all lines of a text file. */
    java.util.List<String> load(Path file) throws java.io.IOException {
        throw new UnsupportedOperationException();$0
    }
}"""
    )
    assert found[0][0].startswith("return Files.readAllLines(file")
    assert not javac_errors(found[0][1])


def test_the_language_model_is_checked_like_the_rest(suggest):
    model = Scripted("return side.nothing();", "return Objects.hash(side, side * 7);", "return area(side);")
    found = dict(suggest("class Square { int area(int side) {$0} }", model))
    assert "import java.util.Objects;" in found["return Objects.hash(side,side*7);"]
    assert not any("nothing" in body or "area(side)" in body for body in found)


def test_a_getter_does_not_wait_for_the_language_model(suggest):
    model = Scripted()
    assert suggest("class Square { int side; int getSide() {$0} }", model)
    assert not model.asked


def test_nothing_is_deleted_unasked(suggest):
    text = "class Square {{ boolean {}(java.io.File file) {{$0}} }}"
    model = Scripted("return file.delete();")
    assert "return file.delete();" not in dict(suggest(text.format("check"), model))
    assert "return file.delete();" in dict(suggest(text.format("remove"), model))


def test_the_edit_keeps_the_files_layout_and_comments(suggest):
    text = "class Square {\r\n\tint side;\r\n\tint $0getSide() {\r\n\t\t// TODO Auto-generated method stub\r\n"
    text += "\t\t// in 😀 metres\r\n\t\treturn 0;\r\n\t}\r\n}"
    assert suggest(text)[0][1].endswith("\tint getSide() {\r\n\t\t// in 😀 metres\r\n\t\treturn side;\r\n\t}\r\n}")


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
def test_real_or_broken_code_is_left_alone(suggest, text):
    assert suggest(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "enum E { A; int n; int getN() {$0} }",
        "record R(int n) { int getN() {$0} }",
        "class A { Object o = new Object() { int n; int getN() {$0} }; }",
        "class A { int n; class B { int getN() {$0} } }",
        "class A {\n  int n;\n$0  int getN() {}\n}",
    ],
)
def test_every_kind_of_class(suggest, text):
    assert suggest(text)[0][0] == "return n;"


def test_a_todo_says_what_is_wanted():
    assert Stub.at(*at_cursor("class A { int a() { // TODO: count the rows$0\n } }")).fields.doc == "count the rows"
    assert Stub.at(*at_cursor("class A { int a() { // TODO implement this$0\n } }")).fields.doc == ""


def test_cancelling_stops_the_work(generator):
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(CancelledError):
        Implementer(generator, None).suggest(*at_cursor("class A { int a() {$0} }"), Budget(9, cancelled))


def test_bodies_are_equal_up_to_local_names_only():
    def same(one, two):
        return with_numbered_locals(compact(one)) == with_numbered_locals(compact(two))

    assert same("int a = f(); return map(x -> x + a);", "int b = f(); return map(y -> y + b);")
    assert not same("return a;", "return b;")
    assert not same("int a = f(); return p.a;", "int b = f(); return p.b;")
