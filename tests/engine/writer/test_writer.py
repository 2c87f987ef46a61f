import pytest

from limner.engine.budget import Budget
from limner.engine.java.text import apply_edits
from tests.support.chat_server import events

SUM = " return goats.stream().mapToInt(Goat::litres).sum();"


@pytest.fixture
def milk(farm):
    return farm.file("int run(List<Goat> goats)", "/// milk of the goats")


def test_the_prompt_has_the_types_the_examples_and_the_hint_last_but_no_secret(farm, milk):
    farm.write(milk, SUM)
    _, request, opening = (message["content"] for message in farm.server.requests[0]["messages"])
    for shown in (
        "int litres();",
        "List<Goat> herd();",
        "enum Goat.Mood { CALM, CROSS; }",
        "int milkOfGoats(List<Goat> goats) {",
    ):
        assert shown in request
    assert not any(hidden in request for hidden in ("hunter2", "s3cr3t", "hidden"))
    assert request.endswith("milk of the goats.") and opening.rstrip().endswith("// milk of the goats")


def test_a_recipe_is_an_example_and_this_files_secret_is_masked(farm):
    body = 'String password = "tr0ub4dor";\n/// reverse the string\nreturn text;'
    farm.write(farm.file("String run(String text)", body), " text = text.trim();")
    assert ".reverse()" in farm.server.prompt() and "return text;" in farm.server.prompt()
    assert "tr0ub4dor" not in farm.server.prompt()


def test_a_long_method_is_shortened_and_keeps_its_locals(farm):
    filler = "goats.add(first);\n" * 500
    farm.write(
        farm.file("void run(List<Goat> goats)", f"Goat first = null;\n{filler}/// go\n{filler}"), " first.name();"
    )
    assert "Goat first;" in farm.server.prompt() and len(farm.server.prompt()) < 3000


def test_what_is_read_ahead_starts_the_prompt_for_any_hint(farm, milk):
    half_typed = farm.file("int run(List<Goat> goats)", "/// mi")
    farm.server.will()
    farm.writer.read_ahead(half_typed, farm.hint(half_typed), Budget(60))
    ahead = farm.server.prompt().rstrip()
    farm.write(milk, SUM)
    assert "litres" in ahead and farm.server.prompt().startswith(ahead)


def test_code_gets_imports_exceptions_and_the_files_style(farm):
    file = farm.file("String run(String name)", "/// read it")
    file = type(file)(file.text.replace("    ", "\t").replace("\n", "\r\n"), file.path)
    made = farm.write(file, ' if (name == null) {\n  return "";\n}\nreturn Files.readString(Path.of(name));').suggestion
    text = apply_edits(file.text, made.edits)
    assert (
        "import java.nio.file.Files;" in text
        and 'throws IOException {\r\n\t\tif (name == null) {\r\n\t\t\treturn "";' in text
    )


def test_javacs_errors_go_back_to_the_model(farm, milk):
    outcome = farm.write(milk, " return goats.stream().count();", SUM)
    assert outcome.suggestion.code == SUM.strip()
    assert "goats.stream().count();" in farm.server.prompt(1) and "lossy conversion from long" in farm.server.prompt(1)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (" return goats.milk();", "cannot find symbol"),
        (" return 0;", "placeholder"),
        (" return 42;", "does not use `goats`"),
        (' new java.io.File("a").delete();\nreturn goats.size();', "not allowed"),
        ("I would rather not.", "no new statement"),
        ((200, events(" int a = 1;\nreturn a", "length"), {}), "too long"),
    ],
)
def test_after_two_repairs_there_is_a_reason_and_no_code(farm, milk, answer, reason):
    outcome = farm.write(milk, *[answer] * 4)
    assert outcome.suggestion is None and reason in outcome.reason and len(farm.server.requests) == 3


def test_a_model_that_repeats_its_code_is_asked_afresh(farm, milk):
    farm.write(milk, *[" return goats.milk();"] * 2, SUM)
    assert "goats.milk()" not in farm.server.prompt(2) and "cannot find symbol" in farm.server.prompt(2)


def test_a_call_that_the_hint_labels_must_be_made(farm):
    outcome = farm.write(
        farm.file("String run(String name)", "/// call:strip"), " return name.trim();", " return name.strip();"
    )
    assert outcome.suggestion.code == "return name.strip();" and "does not call `strip`" in farm.server.prompt(1)


def test_a_stub_gets_a_body_from_its_javadoc(farm):
    file = farm.file("int yield2(List<Goat> goats)", "// TODO\nreturn 0;", "/**\n * All the milk of a herd.\n */\n")
    farm.server.will(SUM)
    made = farm.writer.for_stub(file, file.text.index("return"), Budget(60), lambda *_: None).suggestion
    assert f"goats) {{\n       {SUM}\n    }}" in apply_edits(file.text, made.edits)
    assert "All the milk of a herd" in farm.server.prompt() and "return 0" not in farm.server.prompt()


def test_the_statement_below_is_not_written_again_inside_a_block(farm):
    body = "int sum = 0;\nfor (Goat goat : goats) {\n/// skip a dry goat\nsum += goat.litres();\n}\nreturn sum;"
    wrapped, skipped = " if (goat.litres() > 0) {\nsum += goat.litres();\n}\n}", " if (goat.litres() == 0) continue;\n}"
    made = farm.write(farm.file("int run(List<Goat> goats)", body), wrapped, skipped).suggestion
    assert "continue" in made.code and "run twice" in farm.server.prompt(-1)


def test_a_body_may_call_its_own_method_after_a_base_case(farm):
    file = farm.file("int depth(int n)", "")
    for answer, is_taken in (
        (" if (n < 1) return 0;\nreturn 1 + depth(n / 2);", True),
        (" return depth(n / 2);", False),
    ):
        farm.server.will(answer, answer, answer)
        outcome = farm.writer.for_stub(file, file.text.index("depth("), Budget(60), lambda *_: None)
        assert bool(outcome.suggestion) is is_taken


@pytest.mark.parametrize(
    ("signature", "slip", "cure"),
    [
        ("boolean run(Goat a, Goat b)", "return a.name() != b.name();", "return !Objects.equals(a.name(), b.name());"),
        ("double run(int a, int b)", "return a / b * 100;", "return (double) a / b * 100;"),
        ("String run(String a)", "a.trim();\nreturn a;", "a = a.trim();"),
        ("void run(List<Goat> a)", "for (Goat b : a) {\n    a.remove(b);\n}", "(Goat b : new ArrayList<>(a))"),
        ("boolean run(Shed a)", "return a.mood() == Shed.CALM;", "Mood.CALM;"),
    ],
)
def test_a_slip_is_mended_without_the_model(farm, signature, slip, cure):
    assert cure in farm.write(farm.file(signature, "/// do it"), f" {slip}").suggestion.code


@pytest.mark.parametrize(
    ("signature", "code"),
    [
        ("boolean run(Goat a)", "return a.name() == null || a.shed().mood() == Goat.Mood.CALM;"),
        ("int run(int a, int b)", "return a / b * 100;"),
        ("void run(StringBuilder a)", "a.append(1);"),
        ("void run(List<Goat> a)", "for (Goat b : a) {\n    a.remove(b);\n    break;\n}"),
    ],
)
def test_the_like_of_a_slip_stands(farm, signature, code):
    assert farm.write(farm.file(signature, "/// do it"), f" {code}").suggestion.code == code


def test_code_that_leaves_out_a_named_member_is_offered_only_for_want_of_better(farm):
    file = farm.file("int run(Goat goat)", "/// its litres, doubled if the mood is calm")
    lacking, whole = (
        "return 2 * goat.litres();",
        "return goat.litres() * (goat.shed().mood() == Goat.Mood.CALM ? 2 : 1);",
    )
    assert farm.write(file, f" {lacking}", f" {whole}").suggestion.code == whole
    assert "does not use `mood`" in farm.server.prompt(1)
    assert farm.write(file, f" {lacking}", " return nope;", " return nope;").suggestion.code == lacking
