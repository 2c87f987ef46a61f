"""What a place waits for, and how a value gets there."""

import pytest

from limner.engine.java.types import STRING

FINALS = "final int size; final String label; final String fixed = null;"


@pytest.mark.parametrize(
    ("signature", "body", "members", "goal"),
    [
        ("long f()", "/// here", "", "return return long"),
        ("long f(int k)", "return switch (k) { default -> {\n/// here\n} };", "", "return yield long"),
        ("long f()", "/// here\nreturn total;", "", "declare total long"),
        ("void f()", "/// here\nif (!ready) return;", "", "declare ready boolean"),
        ("void f()", "/// here\nmove(target);", "void move(Path to) {}", "declare target java.nio.file.Path"),
        ("void f()", "/// here\nSystem.out.println(größe.length);", "", "declare größe ?"),
        ("long f()", "/// here\n/// add them\nreturn total;", "", "none  void"),
        ("void f()", "/// here\njava.util.Objects.hash(1);", "", "none  void"),
        ("long f()", "long sum;\n/// here\nreturn sum;", "", "assign sum long"),
        ("long f()", "long sum;\n/// here\nsum = 1;\nreturn sum;", "", "none  void"),
        ("A(String label)", "size = 1;\n/// here", FINALS, "assign this.label java.lang.String"),
        ("static", "/// here", "static final long START; final int size = 0;", "assign START long"),
    ],
)
def test_the_goal(desk, signature, body, members, goal):
    assert " ".join(map(str, desk.place(desk.in_method(signature, body, members)).goal)) == goal


@pytest.mark.parametrize(
    ("signature", "body", "members", "target"),
    [
        ("String f(String s)", "/// here", "", "return"),
        ("void f(String s)", "/// here\nout.length();", "", "java.lang.String out ="),
        ("A(String s)", "/// here", FINALS, "label ="),
        ("void f(String s)", "/// here\ns.length();", "", "s ="),
        ("void f(String s)", "while (s.isEmpty()) {\n/// here\n}", "", "s ="),
        ("void f(String s, int wish)", "/// here", "", "java.lang.String wish2 ="),
        ("void f(final String s)", "/// here\ns.length();", "", "java.lang.String wish ="),
        ("void f(String s)", "/// here\nRunnable later = () -> s.length();", "", "java.lang.String wish ="),
        ("void f(String s)", "Runnable later = () -> {\n/// here\ns.length(); };", "", "java.lang.String wish ="),
        ("void f(Path s)", "/// here\ns.toFile();", "", "java.lang.String wish ="),
    ],
)
def test_where_a_changed_value_goes(desk, signature, body, members, target):
    assert (
        desk.place(desk.in_method(signature, body, members)).deliver("value", STRING, "wish", "s") == f"{target} value;"
    )


def test_a_compact_constructor_takes_the_changed_value_of_its_component(desk):
    place = desk.place("record A(String s) { A {\n/// here\n} }")
    assert place.deliver("s.strip()", STRING, "wish", "s") == "s = s.strip();"


def test_what_surrounds_the_place(desk):
    body = "int before = a;\nfor (int i = 0; i < b; i++) {\nint inner = i;\n/// here\nc = 1;\n}\nreturn d;"
    place = desk.place(desk.in_method("long sum(int a, int b, int c, int d)", body))
    assert {"b", "d"} <= place.read_later <= {"b", "d", "i"}
    assert (place.in_loop, place.method_name, place.return_type.name, place.is_last) == (True, "sum", "long", False)


@pytest.mark.parametrize(
    ("body", "code", "is_offered"),
    [
        ("/// here\nreturn ordered;", "names.sort(null);", False),
        ("/// here\nreturn ordered;", "List<String> copy = names;", False),
        ("/// here\nreturn ordered;", "String ordered = null;", False),
        ("/// here\nreturn ordered;", "List<String> ordered = names;", True),
        ("/// here\nreturn ordered;", "if (names.isEmpty()) {\n    return names;\n}", True),
        ("List<String> out;\n/// here\nreturn out;", "List<String> copy = names;", False),
    ],
)
def test_a_snippet_has_to_mend_the_error_that_it_is_there_for(desk, body, code, is_offered):
    assert bool(desk.check(desk.in_method("List<String> f(List<String> names)", body), code)) == is_offered
