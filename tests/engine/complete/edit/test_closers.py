import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.complete.edit.closers import fit_to_rest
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
