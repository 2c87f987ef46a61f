"""Java text through javac to the buffer."""

import textwrap

import pytest

from limner.engine.budget import Budget
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.snippet.checker import UncheckedError, title_of

READ = "java.lang.String text = java.nio.file.Files.readString(file);"
BRANCHES = 'if (n > 0) {\n    n--;\n} else {\n    System.out.println("} else {");\n}'


def one_line(text):
    return " ".join(text.split())


def test_canonical_and_bare_names_get_imports_and_text_stays_text(desk):
    code = (
        "java.util.Map.Entry<farm.Goat.Mood, Duration> entry = null;\n"
        'Stream.<farm.Goat>empty().map(farm.Goat::name).anyMatch("java.util.Set"::equals);'
    )
    made = desk.check(desk.in_method("void f()"), code)
    assert made.code == code.replace("java.util.Map", "Map").replace("farm.", "")
    assert made.imports == ("farm.Goat", "java.time.Duration", "java.util.Map", "java.util.stream.Stream")


def test_a_clashing_class_is_qualified(desk):
    source = "import java.awt.List;\nclass A { void f() {\n/// here\n} }"
    made = desk.check(source, "java.util.List<java.util.Date> all = null;\nfarm.Date day = null;")
    assert (made.code, made.imports) == ("java.util.List<Date> all = null;\nfarm.Date day = null;", ("java.util.Date",))


def test_a_plain_snippet_costs_one_compilation(desk, compiler, monkeypatch):
    calls, check = [], compiler.check
    monkeypatch.setattr(compiler, "check", lambda *arguments: calls.append(1) or check(*arguments))
    assert desk.check(desk.in_method("int f()"), "return 1;") and len(calls) == 1


def test_every_checked_exception_is_declared(desk):
    made = desk.check(desk.in_method("Object f(java.util.concurrent.Future<?> task)"), "return task.get();")
    assert (made.code, sorted(made.throws)) == ("return task.get();", ["ExecutionException", "InterruptedException"])


@pytest.mark.parametrize(
    ("signature", "body", "members"),
    [
        ("@Override public String toString()", "/// here\nreturn text;", "Path file;"),
        ("void f(Path file)", "Runnable later = () -> {\n/// here\n};", ""),
        ("void f(Path file)", "/// here", "void caller() { f(null); }"),
        ("static", "/// here", "static Path file;"),
    ],
    ids=["override", "lambda", "called", "initialiser"],
)
def test_exceptions_are_wrapped_where_they_cannot_be_declared_and_the_result_stays_in_scope(
    desk, signature, body, members
):
    assert one_line(desk.check(desk.in_method(signature, body, members), READ).code) == (
        "String text; try { text = Files.readString(file); }"
        " catch (IOException e) { throw new UncheckedIOException(e); }"
    )


def test_an_exception_that_is_caught_already_is_left_alone(desk):
    made = desk.check(desk.in_method("void f(Path file)", "try {\n/// here\n} catch (Exception e) {}"), READ)
    assert (made.code, made.throws) == ("String text = Files.readString(file);", ())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "class A\r\n{\r\n\tvoid f(int n)\r\n\t{\r\n\t\t/// here\r\n\t}\r\n}\r\n",
            'if (n > 0)\r\n\t\t{\r\n\t\t\tn--;\r\n\t\t}\r\n\t\telse\r\n\t\t{\r\n\t\t\tSystem.out.println("} else {");'
            "\r\n\t\t}",
        ),
        (
            "class A {\n  void f(int n) {\n    try {\n    }\n    finally {\n    }\n    /// here\n  }\n}\n",
            'if (n > 0) {\n      n--;\n    }\n    else {\n      System.out.println("} else {");\n    }',
        ),
    ],
    ids=["allman", "else on its own line"],
)
def test_the_files_style(desk, before, after):
    assert desk.after(before, BRANCHES) == before.replace("/// here", after)


def test_a_long_chain_gets_a_line_for_each_call(desk):
    calls = ".filter(name -> name.length() > 3 && name.length() < 300)", ".map(name -> name.repeat(2))", ".toList();"
    made = desk.check(desk.in_method("List<String> f(List<String> names)"), f"return names.stream(){''.join(calls)}")
    assert made.code == "\n        ".join(["return names.stream()", *calls])


@pytest.mark.parametrize(
    ("before", "code", "after"),
    [
        ("for (int i : all)\n    /// here\nn++;", "n += i;", "for (int i : all)\n    n += i;\nn++;"),
        ("while (n > 9)\n    /// here", "n--;\nn--;", "while (n > 9) {\n    n--;\n    n--;\n}"),
        ("if (n > 9) /// here\nelse n++;", "if (n > 99) n--;", "if (n > 9) {\n    if (n > 99) n--;\n}\nelse n++;"),
        (
            "if (n > 9) n++;\nelse // low\n    /// here",
            "int m = n;",
            "if (n > 9) n++;\nelse { // low\n    int m = n;\n}",
        ),
        (
            "if (n > 9)\n    /// here\n    n++; // up\nn--;",
            "n = 0;",
            "if (n > 9) {\n    n = 0;\n    n++; // up\n}\nn--;",
        ),
    ],
    ids=["one statement", "two", "dangling else", "declaration", "a body that has a statement"],
)
def test_a_braceless_body_gets_braces_when_it_needs_them(desk, before, code, after):
    signature = "void f(int n, int[] all)"
    assert desk.after(desk.in_method(signature, before), code) == desk.in_method(signature, after)


def test_a_whole_body_is_laid_out_between_its_braces(desk):
    text = "class A {\n  int f() {}\n}\n"
    place = desk.checker.place(JavaFile(text, desk.root / "A.java"), text.index("}"), text.index("}"))
    made = desk.checker.check(place, "return 1;", "", Budget(60))
    assert apply_edits(text, made.edits) == "class A {\n  int f() {\n    return 1;\n  }\n}\n"


@pytest.mark.parametrize("code", ["", "return 1", "return 1; } int g() { return 2;", 'return "one";', "int one = 1;"])
def test_what_is_not_a_sound_body_is_refused(desk, code):
    assert desk.check(desk.in_method("int f()"), code) is None


def test_a_deadline_is_not_a_refusal(desk):
    with pytest.raises(UncheckedError, match="time ran out"):
        desk.checker.check(desk.place(desk.in_method("int f()")), "return 1;", "", Budget(0))


def test_a_long_title_shows_both_ends_of_the_code():
    title = title_of(textwrap.dedent("first();\n" + "    middle();\n" * 30 + "last();"))
    assert title.startswith("first(); middle();") and title.endswith("last();") and len(title) <= 110
