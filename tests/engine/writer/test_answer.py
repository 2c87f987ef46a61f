import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.java.lexer import lex
from limner.engine.writer.answer import AnswerReader
from limner.engine.writer.excerpt import Excerpt
from limner.engine.writer.layout import laid_out

METHOD = "int run(List<Goat> goats) {\n    int sum = 0;\n"
LOOP = "for (Goat goat : goats) {\n    sum += goat.litres();\n}"


def reader_for(job):
    return AnswerReader(job, Excerpt(job.place))


def streamed(reader, answer):
    """As a model's answer is read: no further than it has to be."""
    end = next((end for end in range(len(answer)) if reader.has_ended(answer[:end])), len(answer))
    return reader.read(answer[:end]).code


@pytest.fixture(scope="module")
def reader(farm):
    return reader_for(farm.job("int run(List<Goat> goats)", "int sum = 0;\n/// add up the milk\nreturn sum;"))


@pytest.mark.parametrize(
    "answer",
    [
        f" {LOOP}\n    return sum;\n}}\n```\nThis adds it up; see above.",
        f" {LOOP}\n    return sum * 2;\n}}",
        f" {LOOP}\n}}\n\nint run(int other) {{ return 1; }}",
        f" {LOOP}\n```",
        f" {LOOP}\nThat's all, I hope it helps!",
        f" {LOOP}\n    // add up the milk\n{LOOP}",
        f" {LOOP}\n    // feed them\n    goats.clear();\n}}",
        f' {LOOP}\n    System.out.println("Sum: " + sum);\n}}',
        f"Sure! Here's the code:\n\n```java\n{LOOP}\n```\nEnjoy.",
        f"Two steps: 1) loop, 2) add\n```\n{LOOP}\n```",
        f"Here is the loop:\n{LOOP}",
        f"<think>\nreturn 1; }}\n</think>\n```java\nimport java.util.*;\n{LOOP}\n```",
        f"```java\n{METHOD}    // add up the milk\n{LOOP}\n    return sum;\n}}\n```",
        f"```java\nint sum = 0;\n{LOOP}\nreturn sum;\n```",
        f"```java\npackage a;\nclass A {{\n void a() {{ }}\n  static {METHOD}{LOOP}\n return sum;\n}}\n}}\n```",
        " for (Goat goat : goats) // each\r\n\t{\r\n\r\n\t\t/* add */ sum += goat.litres();\r\n\t}\r\n}",
    ],
)
def test_only_the_new_statements_are_taken(reader, answer):
    assert streamed(reader, answer) == reader.read(answer).code == LOOP


@pytest.mark.parametrize(
    "answer",
    ["I cannot do that.", "```java\nint run(List<Goat> goats) {\n long sum = 1;\n sum++;\n}\n```", " return sum;\n}"],
)
def test_an_answer_with_nothing_new_gives_nothing(reader, answer):
    assert reader.read(answer).code == ""


def test_an_early_return_becomes_the_variable_that_is_waited_for(farm):
    job = farm.job("boolean run(Goat goat)", "/// its age\nreturn age > 3;")
    assert streamed(reader_for(job), " return goat.litres();\n}") == "var age = goat.litres();"


def test_a_return_with_braces_in_it_is_read_to_its_end(farm):
    job = farm.job("int[] run()", "/// a pair")
    assert streamed(reader_for(job), ' return new int[] {1, "}".length()};\n}') == 'return new int[] {1, "}".length()};'


@pytest.mark.parametrize(
    "code",
    [
        "if (a\n        && b) {\n    go();\n} else if (c)\n    stop();\ndone();",
        "list.stream()\n        .map(x -> {\n            return x;\n        })\n        .count();\ndone();",
        "switch (a) {\n    case 1:\n        go();\n        break;\n    default:\n        stop();\n}",
        "int[] a = {\n    1,\n    2\n};",
        'String a = """\n  // kept\n      text""";\ndone();',
    ],
)
def test_lines_get_the_usual_indents(code):
    assert laid_out(code) == code
    assert '"""' in code or laid_out(code.replace("    ", "")) == code


@given(st.lists(st.sampled_from([*"{}();:,\n\"'a", " ", "```", "//", "/*", "*/", "case", "return", "else", "run"])))
def test_any_answer_is_read_and_its_layout_changes_no_code(reader, parts):
    text = "".join(parts)
    assert isinstance(reader.read(text).code, str)
    if not set(text) & set("\"'"):
        assert "".join("".join(lex(laid_out(text))).split()) == "".join("".join(lex(text)).split())
