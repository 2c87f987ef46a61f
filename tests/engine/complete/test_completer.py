import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limner.engine.budget import Budget, CancelledError
from limner.engine.complete import completer as completer_module
from limner.engine.complete.guesser import Parts
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from tests.engine.complete.typist import quiet, repeated, typing
from tests.support import javac_errors

PRINT = "System.out.println(name.trim());"
HABIT = {"Habit.java": repeated(PRINT)}


@pytest.fixture
def always_ask_the_model(monkeypatch):
    monkeypatch.setattr(completer_module, "CERTAIN", 2)


@pytest.mark.parametrize(
    "line",
    [
        "System.out.$0",
        "System.out.pri$0",
        "System.out.println$0",
        "System.out.println($0)",
        "System.out.println($0);",
        "System.out.println(name.$0);",
        "System.out.println(name.trim($0))",
    ],
)
def test_a_habit_of_the_project_is_shown_unasked(project, line):
    """In one part or in two."""
    session, marked = project(HABIT), typing(line)
    first = session.suggest(marked, invoked=False).edit
    accepted, cursor = session.accept(marked, invoked=False), first.start + len(first.text)
    rest = session.accept(f"{accepted[:cursor]}$0{accepted[cursor:]}") if accepted != typing(PRINT) else accepted
    assert len(first.text) > 1 and rest == typing(PRINT)


def test_a_trailing_comment_and_the_text_before_are_kept(project):
    marked = typing("/* 😋 */ System.out.println($0); // say it")
    assert project(HABIT).accept(marked) == marked.replace("$0", "name.trim()")


def test_a_name_that_the_index_never_saw_follows_the_pattern(project):
    fields = "    int width, height, depth;\n"
    marked = f"class Box {{\n{fields}    Box(int width, int height, int depth) {{\n        this.width = width;\n"
    marked += "        this.height = height;\n        this.$0\n    }\n}\n"
    assert project().suggest(marked).edit.text == "depth = depth;"


def test_an_unsure_guess_is_given_only_when_asked_for(project):
    session, marked = project(), typing("int total = $0", "int a, int b, int c")
    assert session.suggest(marked, invoked=False) is None
    assert session.suggest(marked) is not None


@pytest.mark.parametrize(
    "line",
    [
        "// System.out.$0",
        "/* System.out.$0 */",
        "/*\n System.out.$0\n */",
        'log("System.out.$0");',
        'log("\\"System.out.$0',
        'log("""\n System.out.$0\n """);',
        "char c = '$0",
        "System.out.pri$0ntln",
        PRINT + "$0",
        "int[] a = {" + "1, " * 500 + "$0",
    ],
)
def test_silence_in_comments_literals_words_and_finished_lines(project, line):
    session = project(HABIT)
    assert session.suggest(typing(line)) is None
    assert session.completer.items(*session.open(typing(line))) == []


def test_silence_in_a_module_descriptor(project):
    session = project(HABIT)
    file, offset = session.open("module app {\n    exports app.core;\n    opens app.$0\n}\n")
    assert session.completer.inline(file, offset, Budget(), True)
    descriptor = JavaFile(file.text, file.path.with_name("module-info.java"))
    assert session.completer.inline(descriptor, offset, Budget(), True) is None


def test_a_call_that_goes_on_below_is_not_closed_twice(project):
    marked = typing("name.replace($0\n            name.trim());")
    session = project({"Habit.java": repeated("name.replace(name, name.trim());")})
    assert session.accept(marked) == marked.replace("$0", "name,")


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("with_model", [False, True])
def test_line_ends_change_nothing(project, tiny_model, always_ask_the_model, newline, with_model):
    def suggestion(end):
        session = project({"Habit.java": HABIT["Habit.java"].replace("\n", end)}, tiny_model if with_model else "")
        return session.suggest(typing("System.$0").replace("\n", end)).edit.text

    assert suggestion(newline) == suggestion("\n")


def test_a_suggested_type_is_imported(project):
    habit = repeated("Object names = new ArrayList<>();", header="import java.util.ArrayList;\n")
    session = project({"Habit.java": habit})
    accepted = session.accept(typing("Object names = new $0"))
    assert accepted.count("import java.util.ArrayList;") == 1
    assert not javac_errors({"Task.java": accepted})
    assert session.suggest(typing("Object names = new $0", header="import java.util.*;\n")).imports == []


def test_a_member_that_the_receiver_lacks_is_not_offered(project):
    session = project({"Habit.java": repeated("name.frobnicate();", "Unknown name")})
    assert "frobnicate" not in session.accept(typing("name.$0"))
    assert "name.frobnicate();" in session.accept(typing("name.$0", "Unknown name"))


@pytest.mark.parametrize("with_model", [False, True])
def test_a_secret_stays_in_its_file(project, tiny_model, with_model):
    def suggestion(call):
        session = project(
            {"Habit.java": repeated(f'name.{call}("hunter2");', "Client name")}, tiny_model if with_model else ""
        )
        return session.accept(typing(f"name.{call}($0", "Client name")) or ""

    assert "hunter2" not in suggestion("setPassword")
    assert with_model or "hunter2" in suggestion("setNickname")


def test_an_open_buffer_teaches_and_a_closed_one_is_forgotten(project):
    session, marked = project({"Habit.java": repeated("name.first(1);", "Thing name")}), typing("name.$0", "Thing name")
    assert session.suggest(marked).edit.text == "first(1);"
    session.workspace.update(session.root / "Habit.java", repeated("name.second(2);", "Thing name"))
    assert session.suggest(marked + "\n").edit.text == "second(2);"
    session.workspace.update(session.root / "Habit.java", None)
    assert session.suggest(marked).edit.text == "first(1);"


def test_typing_through_keeps_the_suggestion_without_the_model(project, tiny_model, always_ask_the_model):
    session = project(HABIT, tiny_model)
    text, model = session.suggest(typing("System.$0")).edit.text, session.completer.slot.model
    runs = model.runs
    assert runs > 0
    for size in range(1, len(text.rstrip())):
        assert session.suggest(typing(f"System.{text[:size]}$0"), invoked=False).edit.text == text[size:]
    assert model.runs == runs


def test_typing_through_allows_for_closers_that_the_editor_adds(project):
    session = project(HABIT)
    session.suggest(typing("System.out.$0"))
    assert session.accept(typing("System.out.println($0)"), invoked=False) == typing(PRINT)


@pytest.mark.parametrize("line", ['log("he$0', 'log("he$0")', 'log("he$0");', 'log("hello$0", 1);'])
def test_typing_through_goes_on_inside_a_string(project, line):
    session = project({"Habit.java": repeated('Logs.log("hello", 1);')})
    header = "import missing.Logs;\n"
    session.suggest(typing("Logs.$0", header=header))
    for size in range(1, line.index("$0")):
        assert session.suggest(typing(f"Logs.{line[:size]}$0", header=header), invoked=False)
    accepted = session.accept(typing("Logs." + line, header=header), invoked=False)
    assert accepted == (None if "hello" in line else typing('Logs.log("hello", 1);', header=header))


def test_the_brace_that_ends_the_block_is_not_offered_again(project):
    session, marked = project(HABIT), typing(PRINT + "\n        $0")
    assert "}" not in session.suggest(marked).edit.text
    assert session.suggest(marked.partition("$0")[0] + "$0").edit.text == "}"


def test_a_suggestion_does_not_outlive_an_edit_elsewhere(project):
    session = project()
    first, second = (
        f"    void m(Thing t) {{\n        t.{call}();\n        t.{call}();\n    }}\n" for call in ("open", "other")
    )
    assert session.suggest(typing("t.$0", "Thing t", first)).edit.text == "open();"
    assert session.suggest(typing("t.o$0", "Thing t", second)).edit.text == "ther();"


def test_a_suggestion_does_not_outlive_a_change_in_another_file(project):
    session = project(HABIT)
    assert session.suggest(typing("System.out.$0")).edit.text == "println(name.trim());"
    session.workspace.update(session.root / "Habit.java", repeated("System.out.print(name.strip());"))
    assert session.suggest(typing("System.out.$0")).edit.text == "print(name.strip());"


def test_speculation_changes_no_suggestion(project, tiny_model, always_ask_the_model):
    def outcome(parts):
        session = project(HABIT, tiny_model)
        session.completer.parts = parts
        return session.suggest(typing("System.$0")), session.completer.slot.model.runs

    (plain, runs), (drafted, fewer) = outcome(Parts(speculation=False)), outcome(Parts())
    assert plain == drafted and fewer < runs


def test_a_pause_fills_the_cache_for_the_next_keystroke(project, tiny_model, always_ask_the_model):
    session, members = project(HABIT, tiny_model), "".join(f"    int field{n};\n" for n in range(20))
    model = session.completer.slot.model
    session.completer.prefill(*session.open(typing("$0", members=members)), Budget())
    runs = model.runs
    assert runs > 3
    session.completer.prefill(*session.open(typing("Sys$0", members=members)), Budget())
    assert model.runs == runs


def test_the_menu_and_a_deadline_do_not_wait_for_a_busy_model(project, tiny_model, always_ask_the_model, monkeypatch):
    monkeypatch.setattr(completer_module, "_ITEM_SECONDS", 30)
    session = project(HABIT, tiny_model)
    file, offset = session.open(typing("System.out.$0"))
    with session.completer.slot.borrow(Budget()):
        assert session.completer.items(file, offset)[0].edit.text == "println(name.trim());"
        assert session.completer.inline(file, offset, Budget(0.5), True).edit.text == "println(name.trim());"


def test_a_cancelled_request_raises_and_frees_the_model(project, tiny_model):
    session, cancelled = project(HABIT, tiny_model), threading.Event()
    cancelled.set()
    with pytest.raises(CancelledError):
        session.completer.inline(*session.open(typing("System.$0")), Budget(cancelled=cancelled), True)
    assert session.suggest(typing("System.$0"))


def test_the_open_file_answers_before_anything_has_loaded(project):
    session = project(model="owner/model", load=False)
    assert session.completer.status()["state"] == "loading"
    marked = repeated(PRINT)[:-2] + "    void last(String name) {\n        System.out.$0\n    }\n}\n"
    assert session.suggest(marked, invoked=False).edit.text == "println(name.trim());"


def test_a_model_that_is_not_downloaded_is_named_in_the_status(project):
    session = project(HABIT, "owner/model")
    status = session.completer.status()
    assert not status["installed"] and "owner/model" in status["problem"] and "limner setup" in status["problem"]
    assert session.accept(typing("System.out.$0")) == typing(PRINT)


def test_any_text_gets_an_edit_that_deletes_nothing(project, tiny_model):
    session = project(HABIT, tiny_model)
    session.completer.load(Budget(), quiet)
    pieces = st.sampled_from(
        [*"(){}[]<>.,;=\"'\n\r @\\", "::", "->", "new ", "name", "List", "this", "1", "é😋", "\ud800"]
    )
    fragments = st.lists(pieces, max_size=8).map("".join)

    @given(fragments, fragments, st.sampled_from([typing("@@"), "@@", "class A {\n@@", "enum E {\n@@\n}"]))
    @settings(max_examples=120)
    def check(before, after, frame):
        file, offset = session.open(frame.replace("@@", f"{before}$0{after}"))
        if completion := session.completer.inline(file, offset, Budget(0.02), True):
            accepted = iter(apply_edits(file.text, [completion.edit, *completion.imports]))
            assert all(character in accepted for character in file.text)
            assert completion.edit.start == offset and not {"\n", "\r"} & set(completion.edit.text)

    check()


def test_the_next_line_is_not_repeated(project):
    session = project(HABIT)
    for below, is_offered in (("name.trim();", True), (PRINT, False)):
        file, offset = session.open(typing(f"System.out.$0\n        {below}"))
        offered = session.completer.inline(file, offset, Budget(), True)
        assert bool(offered and PRINT.endswith(offered.edit.text)) is is_offered
