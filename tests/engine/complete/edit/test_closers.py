import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.complete.edit.closers import fit_to_rest, repeats_next_line, stands_below
from limner.engine.java.text import apply_edits


@pytest.mark.parametrize(
    ("suggestion", "rest", "below", "accepted"),
    [
        ("a.b());", "", "int", "a.b());"),
        ("a.b());", ");", "", "a.b());"),
        ("a.b());", ")", "", "a.b());"),
        ("a.b());", " )", "", "a.b() );"),
        ("a), b);", "))", "", "a), b);"),
        ('")");', ")", "", '")");'),
        ("i] = 0;", "]", "", "i] = 0;"),
        ("a > b) {", ") {", "", "a > b) {"),
        ("a > b) {", ") return;", "", "a > b) return;"),
        ("a, c);", ", b);", "", "a, b);"),
        ("a).b();", ");", "", "a).b();"),
        ("x -> {", ");", "", "x -> {);"),
        ("a);", "); // b", "", "a); // b"),
        ("a);", "", ")", "a"),
        ("a) {", "", "{", "a)"),
        ("a();", "", ".", "a()"),
        ("a, b);", "", "// why\n y);", "a,"),
        ("a, f(b, c), d);", "", "x,\n g(y, z));", "a,"),
        ("a), b);", "", '"y");', "a),"),
        ("a), b);", "", "y));", None),
        ("a);", "", "y);", None),
        ("a.b()) {", "", "&& y) {", "a.b()"),
        ("a, b);", "", "f(x, y); g(z));", "a, b);"),
        ("a, b);", "", "});", "a, b);"),
        ("i < n;", "", "i++) {", "i < n;"),
        ("(a);", "", "y);", "("),
        ("ear(a.b());", "", "x,\n y.z());", "ear("),
        ("a(b).c(d);", "", "y).e();", "a(b).c("),
        ("a;", "", "y);", None),
        ("a(b));", "", "y));", None),
        ("i < a.size();", "", "i++) {", "i < a.size();"),
        ("a();", " }", "", "a(); }"),
        (");", ");", "", None),
        ("a();", " + b;", "", None),
    ],
)
def test_the_line_after_accepting(suggestion, rest, below, accepted):
    edit = fit_to_rest(suggestion, rest, below)
    assert (edit and apply_edits(rest, [edit])) == accepted


calls = st.recursive(st.just("a"), lambda inner: st.lists(inner, max_size=2).map(lambda xs: f"f({', '.join(xs)})"))


@given(calls, st.data())
def test_closers_that_the_editor_added_are_never_doubled(call, data):
    line = call + ";"
    cut = data.draw(st.integers(0, len(line) - 1))
    rest = ")" * (line[:cut].count("(") - line[:cut].count(")")) + data.draw(st.sampled_from(["", ";"]))
    edit = fit_to_rest(line[cut:], rest)
    assert line[:cut] + apply_edits(rest, [edit] if edit else []) == line


@pytest.mark.parametrize(
    ("line", "below", "repeats"),
    [
        ("this.b = b;", "\n    this.b = b;\n}", True),
        ("this.b = b;", "\r\n\r\n    // The second.\r\n    this.b=b; // kept\r\n}", True),
        ("this.b = b;", "\n    this.c = c;\n    this.b = b;\n}", False),
        ('log("a b");', '\n    log("a  b");', False),
        ("});", "\n});", False),
        ("this.b = b;", "", False),
    ],
)
def test_a_line_that_the_next_one_says_too(line, below, repeats):
    assert repeats_next_line(line, below) is repeats


@pytest.mark.parametrize(
    ("line", "below", "stands"),
    [
        ("this.a = a;", "this.b = b;\nthis.a = a;\n}", True),
        ("this.a = a;", "}\nvoid setA(int a) {\nthis.a = a;\n}", False),
        ("this.a = a;", "if (b) {\nthis.a = a;\n}\n}", False),
        ("this.a = a;", "break;\ncase B:\nthis.a = a;\n}", False),
        ("case A:", "case B:\nf();\ncase A:\n}", True),
        ("case", "case B:\n}", False),
        ("f();", "g();\nf();\n}", False),
    ],
)
def test_a_case_or_a_field_that_stands_later_in_the_block(line, below, stands):
    assert stands_below(line, below) is stands
