import pytest

from limner.engine.java.javac.releases import newest_feature
from limner.engine.java.syntax import JavaFile


@pytest.mark.parametrize(
    ("code", "release"),
    [
        ("void main() {}", 25),
        ("import module java.base; class A {}", 25),
        ("class A { A() { int n; super(); } }", 25),
        ("class A { void f() { g(_ -> 1); } }", 22),
        ("class A { void f() { int _ = 1; } }", 22),
        ("class A { boolean b = o instanceof P(int x); }", 21),
        ("class A { void f() { switch (o) { case String s -> {} } } }", 21),
        ("class A { void f() { switch (o) { case null -> {} } } }", 21),
        ("import module.Thing; class A { A() { /* first */ super(); int a_; } }", None),
        ("class A { void f() { switch (n) { case B, 1 -> {} } boolean b = o instanceof String s; } }", None),
        ("class A { void f() { } } } void g() {} }", None),
    ],
)
def test_the_release_that_syntax_needs(code, release):
    feature = newest_feature(JavaFile(code))
    assert (feature and feature.release) == release
