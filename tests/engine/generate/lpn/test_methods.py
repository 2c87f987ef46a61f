import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.generate.lpn.fields import DOC, FIELDS, Fields, likeliest_fields, words_of
from limner.engine.generate.lpn.layout import laid_out, spaced
from limner.engine.generate.lpn.methods import compact, is_stub, renamed, summary_of

CONVENTIONAL = [
    'return a - -b + (int) c[0] * d++ > 0 ? "x  // y" : \'"\' + e;',
    "Map<String, List<int[]>> map = new HashMap<>();\nint[] ones = new int[] {1, 1};",
    "for (int i = 0; i < n; i++) {\n    if (!done) {\n        break;\n    } else {\n        x += i;\n    }\n}",
    "for (String name : names) {\n    out.add(Collections.<String>singleton(name));\n}",
    "try (var in = open(); var out = create()) {\n    copy(in, out);\n} catch (A | B e) {\n    throw e;\n}",
    "return items.stream().map(String::trim).filter(s -> s instanceof Comparable<?>).toList();",
    "run(() -> {\n    go();\n});\ndo {\n    step();\n} while (more());",
    "return switch (day) {\n    case 1, 2 -> a;\n    default -> b;\n};",
    "if (a == null) return;\nList<? extends T> all = (List<? extends T>) a;",
    "this(name, -1);",
]


@pytest.mark.parametrize("code", CONVENTIONAL)
def test_layout_restores_conventional_code(code):
    assert laid_out(compact(code)) == code


@pytest.mark.parametrize("code", ["return a", "if(a){", "}void b(){", "a();}}class D{D(){", 'return"a;'])
def test_what_is_not_a_body_has_no_layout(code):
    assert laid_out(code) is None


def test_fragments_are_spaced():
    assert [spaced(text) for text in ("x->x+1", "f(a,b)", "a>b")] == ["x -> x + 1", "f(a, b)", "a > b"]


@given(st.lists(st.sampled_from(["a", "1", " ", "\n", "+", "-", "(", ";", '"s t"', "/* c */", "// d\n", "é"])))
def test_compacting_twice_changes_nothing(pieces):
    once = compact("".join(pieces))
    assert compact(once) == once
    assert "\n" not in once


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("// TODO", True),
        ("return null;", True),
        ("return 0;", True),
        ("""throw new UnsupportedOperationException("Unimplemented method 'size'");""", True),
        ('throw new RuntimeException("TODO");', True),
        ('throw new IllegalStateException("closed");', False),
        ('throw new UnsupportedOperationException("a" + size() + "b");', False),
        ("log(); return null;", False),
        ("return nullable;", False),
        ("return 1;", False),
    ],
)
def test_stubs(body, stub):
    assert is_stub(compact(body)) == stub


@pytest.mark.parametrize(
    ("comment", "summary"),
    [
        (
            "/** Adds {@code x} to a\n * <b>long</b> list, e.g. this. More.\n * @param x it */",
            "Adds x to a long list, e.g. this",
        ),
        ("/**\n * @return the {@link #size}\n */", "Returns the size"),
        ("/** {@return the size} */", "Returns the size"),
        ("/** {@inheritDoc} */", ""),
        ("/// Whether a &lt; b.\n/// More.", "Whether a < b"),
    ],
)
def test_summaries(comment, summary):
    assert summary_of(comment) == summary


def test_renaming_leaves_members_and_text_alone():
    assert renamed('return size(a.size,size,"size");', {"size": "a", "a": "b"}) == 'return size(b.size,a,"size");'


def test_the_field_that_a_method_is_named_after_survives_in_a_large_class():
    fields = [f"int other{number}" for number in range(50)] + ["long mPoolSize"]
    method = Fields("getPoolSize", "int", fields=fields)
    assert likeliest_fields(method)[0] == "long mPoolSize"
    assert "mPoolSize" in [word.text for word in words_of(method) if word.field == FIELDS]


def test_literals_in_a_hint_are_single_words():
    words = words_of(Fields(doc='join with ", \\"" as SHA-256 in 1.5 seconds, or ""'))
    assert [word.text for word in words if word.field == DOC][2:7] == [', \\"', "as", "SHA-256", "in", "1.5"]
    assert all(word.text for word in words)
