from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.resolver.run import compare
from limner.engine.java.resolve.calls import CALLS
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile, walk
from tests.support import at_cursor

OLD_STYLE = (Path(__file__).parents[1] / "old_style.java.txt").read_text(encoding="utf-8")
IMPORTS = "".join(f"import java.{name}.*;" for name in ("io", "nio.file", "util", "util.function", "util.stream"))
MEMBERS = """
    List<String> names; Map<String, List<Integer>> scores; int[] counts; Object any;
    record Point(int x, String label) {}
    enum Colour { RED }
    static class Box<T extends Number> { T value; <U> U map(Function<T, U> f) { return f.apply(value); } }
    static class IntBox extends Box<Integer> {}
"""
MODERN = f"""{IMPORTS} import static java.util.stream.Collectors.*;
class Modern {{ {MEMBERS}
    void run(java.util.concurrent.ExecutorService pool, StringBuilder out, char c, long n) throws Exception {{
        names.sort(Comparator.comparing(s -> s.trim()));
        names.sort(Comparator.comparing(String::length).thenComparing(s -> s.charAt(0)));
        var groups = names.stream().collect(groupingBy(s -> s.length(), mapping(s -> s.strip(), toList())));
        groups.forEach((k, v) -> out.append(k.intValue()).append(v.get(0)).append(c).append(n).append(k));
        scores.computeIfAbsent("a", key -> new ArrayList<>()).remove(1);
        scores.get("a").remove(Integer.valueOf(1));
        pool.submit(() -> names.size()); pool.submit(() -> names.clear()); pool.submit(() -> {{ return 1; }});
        System.out.println(String.format("%s %s", c, n) + Math.max(1, n) + Math.round(1f) + List.of(1, 2).get(0));
        if (any instanceof String s && !s.isEmpty()) out.append(s.toCharArray()).length();
        for (var entry : scores.entrySet()) entry.getValue().toArray(Integer[]::new)[0].byteValue();
        try (var lines = Files.lines(Path.of("a", "b"))) {{ lines.map(String::strip).findFirst().get().isBlank(); }}
        new IntBox().map(i -> i.toString()).chars().sum();
        out.append(switch (c) {{ case 'a' -> "x"; default -> "y"; }}).append(n > 0 ? 1 : 2.0).append(Colour.RED.name());
    }}
}}"""


def marked(jdk_index, code):
    file, offset = at_cursor(code)
    return Resolver(file, jdk_index), offset


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("var v = scores.get(null).get(0);", "java.lang.Integer"),
        ("var v = names.stream().map(String::length).collect(Collectors.toSet());", "java.util.Set<java.lang.Integer>"),
        ("var v = names.stream().flatMap(s -> s.chars().boxed()).findAny();", "java.util.Optional<java.lang.Integer>"),
        ("var v = new ArrayList<>(names);", "java.util.ArrayList<java.lang.String>"),
        ("var v = Arrays.asList(new String[0]);", "java.util.List<java.lang.String>"),
        ("var v = new IntBox().value;", "java.lang.Integer"),
        ("var v = new Point(1, null).label();", "java.lang.String"),
        ("var v = Colour.values();", "A.Colour[]"),
        ("var v = counts[0] + 1L;", "long"),
        ('var v = counts.length + "";', "java.lang.String"),
        ("var v = counts.clone();", "int[]"),
        ("var v = String.class.cast(any);", "java.lang.String"),
        ("class Local { Path path; } var v = new Local().path;", "java.nio.file.Path"),
        ("if (!(any instanceof Point(int x, var v))) return;", "java.lang.String"),
        ("var v = missing.call();", "?"),
        ("Missing v = null;", "Missing"),
    ],
)
def test_types_of_expressions(jdk_index, statements, expected):
    resolver, offset = marked(jdk_index, f"{IMPORTS} class A {{ {MEMBERS} void f() {{ {statements} $0 }} }}")
    assert str(resolver.variable("v", resolver.scope_at(offset)).type) == expected


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("void f(int p) { int a; { int gone; } $0 int later; }", "a p own shared inherited"),
        ("static void f(int p) { $0 }", "p shared"),
        ("static { int a; $0 }", "a shared"),
        ("static class In { int mine; void f() { $0 } }", "mine shared"),
        ("void f(java.util.List<String> l) { l.forEach(s -> { $0 }); }", "s l own shared inherited"),
        ("static void f(Object o) { if (o instanceof String s) { $0 } }", "s o shared"),
        ("static void f(Object o) { if (o instanceof String s) {} else { $0 } }", "o shared"),
        ("static void f(Object o) { switch (o) { case String s -> { $0 } default -> {} } }", "s o shared"),
        ("static void f(int k) { switch (k) { case 1: int a; break; case 2: $0 break; } }", "a k shared"),
        ("static void f() { try (var r = open()) {} catch (Exception e) { $0 } }", "e shared"),
        ("static void f() { for (int i = 0;;) { for (String s : all()) { $0 } } }", "s i shared"),
        ("static void f(int p) { new Object() { int mine; void g() { $0 } }; }", "mine p shared"),
        ("record R(int x) { R { $0 } }", "x shared"),
    ],
)
def test_variables_in_scope_nearest_first(jdk_index, member, expected):
    code = (
        f"class A extends B {{ int own; static int shared; {member} }} class B {{ int inherited; private int hidden; }}"
    )
    resolver, offset = marked(jdk_index, code)
    assert " ".join(variable.name for variable in resolver.variables(resolver.scope_at(offset))) == expected


@pytest.mark.parametrize(
    ("head", "name", "expected"),
    [
        ("import java.util.*; import java.awt.List;", "List", "java.awt.List"),
        ("import static java.util.Map.*;", "Entry", "java.util.Map.Entry"),
        ("import module java.base;", "List", "java.util.List"),
        ("import java.util.*; class List {}", "List", "List"),
        ("", "List", None),
    ],
)
def test_imports(jdk_index, head, name, expected):
    resolver, offset = marked(jdk_index, f"{head} class A {{ void f() {{ $0 }} }}")
    found = resolver.class_named(name, resolver.scope_at(offset))
    assert (found and found.name) == expected


def test_a_compact_source_file_has_fields_and_imports_java_base(jdk_index):
    resolver, offset = marked(jdk_index, "void main() { $0 }\nList<String> names = List.of();")
    assert [str(v.type) for v in resolver.variables(resolver.scope_at(offset))] == ["java.util.List<java.lang.String>"]


def test_every_call_resolves_to_the_method_that_javac_picks(jdk, tmp_path):
    (tmp_path / "Shelf.java").write_text(OLD_STYLE, encoding="utf-8")
    (tmp_path / "Modern.java").write_text(MODERN, encoding="utf-8")
    outcomes = compare(tmp_path, jdk)
    assert len(outcomes) > 70
    assert [description for outcome, description in outcomes if outcome != "same"] == []


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("s" + " + s" * 3000, "java.lang.String"),
        ("s" + ".trim()" * 3000, "java.lang.String"),
        ("(" * 3000 + "s" + ")" * 3000, "?"),
        ("String.valueOf(" * 500 + "s" + ")" * 500, "java.lang.String"),
    ],
    ids=["operators", "chain", "brackets", "arguments"],
)
def test_deep_code_never_overflows_the_stack(jdk_index, value, expected):
    resolver, offset = marked(jdk_index, f"class A {{ void f(String s) {{ var v = {value}; $0 }} }}")
    assert str(resolver.variable("v", resolver.scope_at(offset)).type) == expected


def test_classes_that_extend_each_other(jdk_index):
    resolver, offset = marked(
        jdk_index,
        "class A<T extends T> extends B { T t; void f() { var v = t.hashCode(); $0 } } class B extends A { C c; }",
    )
    assert [variable.name for variable in resolver.variables(resolver.scope_at(offset))] == ["v", "t", "c"]


@given(st.integers(0, len(MODERN)), st.integers(0, 40), st.sampled_from(["", "{", "}", "(", ")", ".", "<", "->", "::"]))
def test_damaged_code_resolves_or_is_unknown(jdk_index, cut, length, noise):
    resolver = Resolver(file := JavaFile(MODERN[:cut] + noise + MODERN[cut + length :]), jdk_index)
    methods = [resolver.method_of(node) for node in walk(file.root) if node.type in CALLS]
    assert all(method.signature.endswith(")") for method in methods if method)
    assert all(variable.name for variable in resolver.variables(resolver.scope_at(cut)))


def test_syntax_that_the_grammar_lacks_resolves(jdk_index):
    body = "A(Object o) { if (o instanceof A.Point(var x, var label)) label.length(); super(1); }"
    file = JavaFile(f"import module java.base; class A extends ArrayList<String> {{ {MEMBERS} {body} }}")
    resolver = Resolver(file, jdk_index)
    called = [resolver.method_of(node) for node in walk(file.root) if node.type in CALLS][-2:]
    assert [(method.owner, [*map(str, method.params)]) for method in called] == [
        ("java.lang.String", []),
        ("java.util.ArrayList", ["int"]),
    ]
