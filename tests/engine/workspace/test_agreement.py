"""The resolver and javac both know the types and members that no file name or source text shows."""

from contextlib import closing

import pytest

from limner.engine.java.javac.compiler import Compiler
from tests.engine.workspace.fixtures import loaded, opinions, pom
from tests.support import write_files

APP = "src/main/java/app"
TASK = "package app; class Task { void run() throws Exception { $0 } }"
REJECTED = ("?", False)
JAVA_8 = pom("g:a:1", extra="<properties><maven.compiler.release>8</maven.compiler.release></properties>")


def test_types_in_a_file_or_folder_of_another_name(tmp_path, jdk, compiler):
    files = {
        f"{APP}/Tools.java": "package app; class Tools {} record Nail(long size) {} enum Grit { FINE }",
        f"{APP}/Parts.java": "package app; @lombok.Data class Bolt { Nail twin; }",
        "src/main/java/misfiled/Saw.java": "package wood; public class Saw { public static int teeth; }",
        "src/test/java/app/Checks.java": "package app; class Probe {}",
    }
    workspace, task = loaded(tmp_path, files, jdk), tmp_path / APP / "Task.java"
    asked = ["new Bolt().getTwin().size()", "Grit.FINE", "new Tools()", "wood.Saw.teeth", "new Probe().hashCode()"]
    found = opinions(workspace, compiler, task, TASK, *asked)
    assert found[:4] == [("long", True), ("app.Grit", True), ("app.Tools", True), ("int", True)] and not found[4][1]
    write_files(tmp_path, {f"{APP}/Tools.java": "package app; class Tools {}"})
    workspace.refresh()
    assert opinions(workspace, compiler, task, TASK + " enum Grit { ROUGH }", "Grit.FINE", "Grit.ROUGH") == [
        REJECTED,
        ("app.Grit", True),
    ]


def test_lomboks_configuration_and_unsaved_fields_take_effect(tmp_path, jdk):
    ticket, task = "package app; @lombok.Value class Ticket { int seat; }", tmp_path / APP / "Task.java"
    workspace = loaded(tmp_path, {f"{APP}/Ticket.java": ticket}, jdk)

    def known(*members):
        found = opinions(workspace, compiler, task, TASK, *(f"((Ticket) null).{member}" for member in members))
        assert all(is_accepted == (type_ == "int") for type_, is_accepted in found)
        return [member for member, (_, is_accepted) in zip(members, found) if is_accepted]

    with closing(Compiler(jdk, workspace.buffers)) as compiler:
        assert known("getSeat()", "seat()") == ["getSeat()"]
        assert not opinions(workspace, compiler, task, TASK, "new Ticket(1).seat")[0][1]
        write_files(tmp_path, {"lombok.config": "lombok.accessors.fluent = true"})
        workspace.refresh([tmp_path / "lombok.config"])
        assert known("getSeat()", "seat()") == ["seat()"]
        workspace.update(tmp_path / APP / "Ticket.java", ticket.replace("seat", "row"))
        assert known("seat()", "row()") == ["row()"]
        (tmp_path / "lombok.config").unlink()
        workspace.refresh()
        assert known("getRow()", "row()") == ["getRow()"]


@pytest.mark.parametrize(
    ("header", "val"), [("import lombok.val;", "val"), ("import lombok.*;", "val"), ("", "lombok.val")]
)
def test_val_is_inferred_and_final_even_in_java_8(tmp_path, jdk, compiler, header, val):
    body = f'{val} words = java.util.Arrays.asList("a"); for ({val} word : words) {{ $0 }}'
    marked = f"package app; {header} class Task {{ void run() {{ {body} }} }}"
    workspace, task = loaded(tmp_path, {"pom.xml": JAVA_8}, jdk), tmp_path / APP / "Task.java"
    found = opinions(workspace, compiler, task, marked, "words.get(0)", "word.length()", "word.size()", 'word = ""')
    assert found == [("String", True), ("int", True), REJECTED, ("String", False)]


def test_delegated_methods(tmp_path, jdk, compiler):
    shelf = """package app; import java.util.*; import lombok.experimental.Delegate;
    class Shelf<T> {
        interface Shrinking { void clear(); boolean isEmpty(); }
        @Delegate(excludes = Shrinking.class) private final List<T> items = new ArrayList<>();
        @Delegate(types = {Ring.class}) private Ring ring() { return null; }
        public long size(int depth) { return 0; }
    }"""
    ring = "package app; class Ring { @lombok.experimental.Delegate Ring next; public char tone() { return 0; } }"
    workspace = loaded(tmp_path, {f"{APP}/Shelf.java": shelf, f"{APP}/Ring.java": ring}, jdk)
    calls = ["get(0)", "toArray(new Long[0])", "stream().count()", "size()", "size(1)", "tone()", "isEmpty()", "of()"]
    expected = [(name, True) for name in ("String", "Long[]", "long", "int", "long", "char")] + [REJECTED] * 2
    asked = [f"new Shelf<String>().{call}" for call in calls]
    assert opinions(workspace, compiler, tmp_path / APP / "Task.java", TASK, *asked) == expected
    inside = shelf.replace("return 0;", "$0 return 0;")
    assert opinions(workspace, compiler, tmp_path / APP / "Shelf.java", inside, *asked) == expected
