from collections import Counter
from pathlib import Path

import javalang
import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.java.declarations import Import, outline
from limner.engine.java.repair import mend_other_lines, repair_at
from limner.engine.java.stand_ins import with_stand_ins
from limner.engine.java.syntax import JavaFile, doc_comment, name_of, text_of, walk
from limner.engine.java.types import STATIC, VARARGS
from tests.support import at_cursor

OLD_STYLE = Path(__file__).with_name("old_style.java.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "code",
    [
        "record P(int x) { P { if (x < 0) throw new Error(); } }",
        "sealed interface S permits A {} non-sealed class A implements S {}",
        'class A { String s = """\n  a "b"\n  """; }',
        "class A { int f(Object o) { return switch (o) { case a.P(int x, _) when x > 0 -> x; default -> 0; }; } }",
        "import module java.base; void main() { IO.println(List.of().toArray(String[]::new)); }",
        "class A extends B { A(int x) { if (x < 0) x = 0; super(x); } }",
        "class A { A() { { } /* é */ <T>this(1); } A(B b) { check(); b.super(); } }",
        'class A { void f(String @Marked ... all) {} void g(int @A(1) [] @a.B(c = "(")\n@C... all) {} }',
        "class A { boolean b = o instanceof é.P(Q.R(final int x), @A var y) && a.b(c.d(x)); }",
        "class A { void f() { switch (o) { case A _, a.B(_),\n M<K, V> _ when a.b() -> {} case final C c -> {} } } }",
        "@ interface A { int MODE = 0_777; }",
    ],
)
def test_new_java_parses_without_errors_and_keeps_its_text(code):
    file = JavaFile(code)
    assert not file.root.has_error
    assert file.root.end_point.row == code.count("\n")
    assert all(text_of(node) == code[file.start(node) : file.end(node)] for node in walk(file.root))


def test_new_java_has_the_right_outline():
    found = outline(JavaFile("import module a.b; import static c.D.e; class A { static void f(int @M ... all) {} }"))
    assert found.imports == (Import("a.b", module=True), Import("c.D.e", static=True))
    [method] = found.classes[0].methods
    assert (str(method.params[0]), method.param_names, method.flags) == ("int[]", ("all",), STATIC | VARARGS)


def test_a_record_pattern_without_components_is_no_call():
    file = JavaFile("class A { void f() { switch (o) { case Shape.Empty() when a.b() -> {} } } }")
    kinds = ("record_pattern", "method_invocation")
    assert [text_of(node) for node in walk(file.root) if node.type in kinds] == ["Shape.Empty()", "a.b()"]


def test_old_java_needs_no_stand_in():
    data = (OLD_STYLE + '/* ; super( */ "import module a; case a.b(" case A.B, C.D: f(a.b());').encode()
    assert with_stand_ins(data) == data


PIECES = 'case instanceof a.P é _ ( ) , < > ; super @A ... final import module 0_7 @ interface /* */ "'.split()  # noqa: SIM905


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " ", "\n"])), max_size=30))
def test_stand_ins_move_no_byte_and_no_line(pieces):
    data = "".join(map("".join, pieces)).encode()
    assert [len(line) for line in with_stand_ins(data).split(b"\n")] == [len(line) for line in data.split(b"\n")]


def test_old_java_parses_as_javalang_reads_it():
    theirs, file = javalang.parse.parse(OLD_STYLE), JavaFile(OLD_STYLE)

    def ours(kind):
        return [node for node in walk(file.root) if node.type == kind]

    def their(kind):
        return [node for _, node in theirs.filter(getattr(javalang.tree, kind))]

    assert not file.root.has_error
    assert Counter(map(name_of, ours("method_invocation"))) == Counter(
        call.member for call in their("MethodInvocation")
    )
    assert sorted(map(name_of, ours("method_declaration"))) == sorted(m.name for m in their("MethodDeclaration"))
    assert sorted(map(name_of, ours("variable_declarator"))) == sorted(
        [*(v.name for v in their("VariableDeclarator")), "to"]
    )
    assert len(ours("object_creation_expression")) == len(their("ClassCreator")) == 4
    found = outline(file)
    assert (found.package, [entry.name for entry in found.imports]) == (
        theirs.package.name,
        [i.path for i in theirs.imports],
    )
    shelf = found.classes[0]
    assert [field.name for field in shelf.fields] == [d.name for f in theirs.types[0].fields for d in f.declarators]
    assert {m.name: list(m.param_names) for m in shelf.methods if m.name != "new"} == {
        m.name: [p.name for p in m.parameters] for m in theirs.types[0].methods
    }


def test_editing_a_body_leaves_the_outline_as_it_was():
    assert outline(JavaFile(OLD_STYLE.replace("cursor--;", "int k = 2; cursor -= k;"))) == outline(JavaFile(OLD_STYLE))
    assert outline(JavaFile(OLD_STYLE.replace("int cursor", "long cursor"))) != outline(JavaFile(OLD_STYLE))


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("/** A. */", "/** A. */"),
        ("/// A.\n/// B.\n", "/// A.\n/// B."),
        ("/** A. */ // why\n", "/** A. */"),
        ("/* A. */", ""),
        ("/**/", ""),
    ],
)
def test_doc_comments(before, expected):
    file = JavaFile(f"class A {{ {before} @Deprecated void f() {{}} }}")
    assert doc_comment(next(node for node in walk(file.root) if node.type == "method_declaration")) == expected


@pytest.mark.parametrize(
    "body",
    [
        "list.$0\nint y = 1; } }",
        "list.ad$0\n} }",
        "foo(list.$0\n} }",
        "foo(list.$0);\n} }",
        "if (list.$0\n} }",
        "list.$0",
    ],
)
def test_a_half_typed_call_gets_its_receiver(body):
    file, offset = at_cursor("class A { void f(java.util.List<String> list) {\n" + body)
    repaired = repair_at(file, offset)
    assert repaired.text[:offset] == file.text[:offset]
    assert text_of(repaired.node_at(offset).parent.child_by_field_name("object")) == "list"


@pytest.mark.parametrize("broken", ["s.", "if (s.isEmpty()", "String t = s +", "foo(s, ", "for (int i = 0; i <"])
def test_a_broken_line_elsewhere_is_blanked_in_place(broken):
    file, offset = at_cursor(f"class A {{\nvoid draft(String s) {{\n{broken}\n}}\nvoid run() {{\n/// hint$0\n}}\n}}\n")
    mended = mend_other_lines(file, offset)
    assert not mended.root.has_error
    assert mended.text.index("/// hint") == file.text.index("/// hint")


@given(
    st.integers(0, len(OLD_STYLE)), st.integers(0, 60), st.sampled_from(["", "{", "}", "(", '"', "<", "@", "/*", "->"])
)
def test_damaged_code_still_has_an_outline_and_a_repair(cut, length, noise):
    file = JavaFile(OLD_STYLE[:cut] + noise + OLD_STYLE[cut + length :])
    assert all(declared.name for declared in outline(file).classes)
    assert repair_at(file, cut).text[:cut] == file.text[:cut]
    assert len(mend_other_lines(file, cut).text) >= len(file.text)


def test_a_flood_of_open_comments_is_one_comment():
    file = JavaFile("class A {}\n" + "/* " * 300_000)
    assert [node.type for node in file.root.children] == ["class_declaration", "block_comment"]


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from(["", 'f("é😋");\r\n', "try {", "int a = 1;\n", "a."]))))
def test_an_edited_file_that_is_sound_has_the_tree_of_a_fresh_one(changes):
    def shape(file):
        return [(node.type, node.byte_range, tuple(node.start_point), node.text) for node in walk(file.root)]

    def text_of_bodies():
        return "class A {\n" + "".join(f"void m() {{ {body} }}\n" for body in bodies) + "}"

    bodies = [""] * 4
    file = JavaFile(text_of_bodies())
    for at, body in changes:
        bodies[at] = body
        earlier, before = file, shape(file)
        file, fresh = file.edited(text_of_bodies()), JavaFile(text_of_bodies())
        assert file.root.has_error == fresh.root.has_error and shape(earlier) == before
        assert fresh.root.has_error or shape(file) == shape(fresh)
