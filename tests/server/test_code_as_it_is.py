"""Whatever the file looks like, an offered edit compiles and changes nothing but its own place."""

# ruff: noqa: E501

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import javac_errors
from tests.support.lsp import AUTOMATIC, spans_of

HINT = "/// call:readString"
IMPORTS = "import java.nio.file.Path;\nimport java.util.function.*;\n\n"
PLACES = {
    "Method": "class Method {\n  String f(Path file) {\n    HINT\n  }\n}",
    "Lambda": "class Lambda {\n  Function<Path, String> f = file -> {\n    HINT\n  };\n}",
    "Argument": "class Argument {\n  void f(java.util.List<Path> all) {\n    all.forEach(file -> {\n      HINT\n    });\n  }\n}",
    "Constructor": "class Constructor {\n  Constructor(Path file) {\n    HINT\n  }\n}",
    "Static": 'class Static {\n  static Path file = Path.of("a");\n  static {\n    HINT\n  }\n}',
    "Instance": 'class Instance {\n  Path file = Path.of("a");\n  {\n    HINT\n  }\n}',
    "Rule": 'class Rule {\n  String f(Path file, int n) {\n    return switch (n) {\n      case 1 -> {\n        HINT\n      }\n      default -> "";\n    };\n  }\n}',
    "Arm": "class Arm {\n  void f(Path file, int n) {\n    switch (n) {\n      case 1:\n        HINT\n        break;\n    }\n  }\n}",
    "Anonymous": "class Anonymous {\n  Object f(Path file) {\n    return new Supplier<String>() {\n      public String get() {\n        HINT\n      }\n    };\n  }\n}",
    "Rec": "record Rec(Path file) {\n  Rec {\n    HINT\n  }\n}",
    "Sealed": "sealed interface Sealed {\n  record Local(Path file) implements Sealed {\n    String text() {\n      HINT\n    }\n  }\n}",
    "Pattern": "class Pattern {\n  void f(Object o) {\n    if (!(o instanceof Path file)) return;\n    HINT\n  }\n}",
    "Block": 'class Block {\n  String f(Path file) {\n    var note = """\n      /// } not a hint\n      """;\n    HINT\n  }\n}',
    "Constant": "enum Constant {\n  A {\n    String f(Path file) {\n      HINT\n    }\n  };\n  abstract String f(Path file);\n}",
    "Clash": "class Clash {\n  static class Files {}\n  String f(Path file) {\n    HINT\n  }\n}",
}  # fmt: skip
# Each marks with « » what plain javac would reject.
FAULTY = {
    "Unresolved": "«import missing.Thing;»\nclass Unresolved «extends Thing» {\n  String f(Path file«, Thing t») {\n    HINT\n  }\n}",
    "Lombok": "«import lombok.*;»\n«@Data» class Lombok {\n  Path file;\n  String f() {\n    «setFile(getFile());»\n    HINT\n  }\n}",
    "Above": "class Above {\n  void g(String s) {\n    «if (s.»\n  }\n  String f(Path file) {\n    HINT\n  }\n}",
    "Open": "class Open {\n  void g(String s) {\n    «for (;;) {»\n  }\n  String f(Path file) {\n    HINT\n  }\n}",
    "Below": 'class Below {\n  String f(Path file) {\n    HINT\n  }\n  void g(String s) {\n    «s = "abc»\n  }\n}',
    "Within": "class Within {\n  String f(Path file) {\n    «file.»\n    HINT\n  }\n}",
}  # fmt: skip


def test_a_hint_in_any_place_gets_code_that_uses_the_variable_and_compiles(client):
    results, silent = {}, []
    for name, marked in (PLACES | FAULTY).items():
        with client.open(IMPORTS + re.sub("[«»]", "", marked).replace("HINT", f"{HINT}$0")) as buffer:
            offered = buffer.actions("generate")
        if not offered or not re.search(r"Files\.readString\((this\.)?(file|getFile)", offered[0]):
            silent.append(name)
        for rank, result in enumerate(offered):
            for fault in re.findall("«(.*?)»", marked):
                result = result.replace(fault + "\n", "\n", 1) if fault == "file." else result.replace(fault, "", 1)
            results[f"p{rank}/{name}.java"] = f"package p{rank};{result}"
    assert silent == []
    assert javac_errors(results) == ""


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "call:readLine type:FileReader",
            "Call: readLine() TYPE: java.io.FileReader.",
            "calls:readline  types:filereader",
        ],
        ["count the lines of a file", "Count the lines of a file.", "COUNT  THE LINES OF A FILE"],
    ],
)
def test_ordinary_spellings_give_the_same_result(client, spellings):
    results = []
    for spelling in spellings:
        with client.open(f"class Task {{\n  void f(java.io.File file) {{\n    /// {spelling}$0\n  }}\n}}") as buffer:
            results.append(buffer.actions("generate"))
    assert results[0] and results == [results[0]] * len(results)


LINE_END = re.compile(r"\r\n|\r|\n")
ODD_TEXT = ["", "/* \U0001f60b\U0001f60b */ ", "/* \f\u2028\x85 */ ", "/* 漢字 עברית é */ "]


@st.composite
def files(draw):
    """The parts of a file: what must stay first, and the rest, with `@` for the cursor's three possible places."""
    unit, odd = draw(st.sampled_from(["\t", "  ", "    "])), draw(st.sampled_from(ODD_TEXT))
    ends = draw(st.lists(st.sampled_from(["\n", "\r\n", "\r"]), min_size=1, max_size=2))
    start = draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(["", f"{odd}// Licence.\n\n", "package p;\n"]))
    imports = draw(st.sampled_from(["", "import java.nio.file.*;\n", "import java.awt.List;\nimport java.util.Map;\n"]))
    repeats = "".join(f">void m{n}(String name) {{\n>>System.out.println(name.trim());\n>}}\n" for n in range(3))
    members = (
        f"{repeats}>void m(String name) {{\n>>{odd}System.out.println();\n>}}\n"
        f">String read(java.nio.file.Path file) {{\n>>{odd}{HINT}\n>}}\n"
    )
    rest = f"{imports}class Task {{\n{members}}}".replace(">", unit) + draw(st.sampled_from(["", "\n"]))
    # Blank lines keep one kind of line end, as a CR before an LF would merge with it.
    return (
        [re.sub("\n+", lambda run: ends[run.start() % len(ends)] * len(run[0]), part) for part in (start, rest)],
        unit,
        ends,
    )


def assert_in_style(new, unit, ends):
    assert set(LINE_END.findall(new)) <= set(ends)
    for line in LINE_END.split(new)[1:]:
        assert re.match(rf"({unit})*( ?\*|\S|$)", line)


@settings(max_examples=10)
@given(files())
def test_edits_change_only_their_own_range_the_imports_and_a_throws_clause(shared_client, drawn):
    (start, rest), unit, ends = drawn
    with shared_client.open(f"{start}{rest}$0") as buffer:
        text = buffer.text
        buffer.cursor = hint = text.index(HINT)
        offered = buffer.action_edits("generate")
        assert offered
        for first, last, new in (span for edits in offered for span in spans_of(text, edits)):
            assert_in_style(new, unit, ends)
            if new.strip().startswith("import"):
                assert first == last and len(start.rstrip("\r\n")) <= first <= text.index("class Task")
                assert re.fullmatch(r"(\s*import [\w.]+;)+\s*", new)
            elif "throws" in new:
                assert first == last and text[:first].rstrip().endswith("Path file)")
            else:
                assert (text[first:hint].strip(), last) == ("", hint + len(HINT))

        buffer.cursor = text.index("read(")
        [[(first, last, new)]] = (spans_of(text, edits) for edits in buffer.action_edits("javadoc"))
        assert first == last and text[first:].lstrip().startswith("String read(")
        assert re.fullmatch(r"\s*/\*\*((?!\*/).)*\*/\s*", new, re.DOTALL)
        assert_in_style(new, unit, ends)

        buffer.cursor = text.index("println()") + len("println(")
        assert buffer.inline() == text.replace("println()", "println(name.trim())")


@pytest.mark.parametrize(
    "text", ["", "\ufeff", "\r", "///", "/**", "}", "\ud83d", "class A { void f() { /// read a file"]
)
def test_next_to_nothing_is_answered_at_every_offset(client, text):
    with client.open(f"{text}$0") as buffer:
        for buffer.cursor in {0, len(text) // 2, len(text)}:
            for result in [buffer.inline() or text, *buffer.actions("javadoc")]:
                assert len(result) >= len(text)
            assert buffer.hover() is None or "A" in text
            assert all("textEdit" in item for item in buffer.menu())


WHOLE = f"{IMPORTS}/** A task. */\n{PLACES['Anonymous']}\n{PLACES['Rule']}".replace("HINT", "return file.toString();")
NOISE = st.sampled_from(["", "{", "}", "(", "<", ".", '"', "/*", "/**", "->", "@", "class ", "\r", "\0", "\ud83d"])


@given(start=st.integers(0, len(WHOLE)), length=st.sampled_from([0, 1, 3, 20, len(WHOLE)]), noise=NOISE)
def test_a_truncated_or_mutated_file_makes_no_request_fail(shared_client, start, length, noise):
    with shared_client.open(f"{WHOLE[:start]}{noise}$0{WHOLE[start + length :]}") as buffer:
        buffer.hover()
        buffer.menu()
        for result in [buffer.inline() or buffer.text, *buffer.actions("javadoc", AUTOMATIC)]:
            remaining = iter(result)
            assert all(letter in remaining for letter in buffer.text if not letter.isspace()), "text was lost"
    assert not [warning for warning in shared_client.warnings() if "request failed" in warning]
