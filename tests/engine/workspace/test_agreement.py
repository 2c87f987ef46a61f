"""The resolver and javac both know the types and members that no file name or source text shows."""

from contextlib import closing

import pytest

from limner.engine.java.classes import jimage
from limner.engine.java.classes.jdk import installed_jdks, jdk_classes
from limner.engine.java.javac.compiler import Compiler
from limner.engine.java.syntax import JavaFile
from tests.engine.workspace.fixtures import compile_to, loaded, opinions, pom, zipped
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


@pytest.fixture(scope="module")
def compiled(tmp_path_factory, jdk):
    """Class files by name. `Old` and `New` are two versions of one class."""
    sources = {
        f"{name}.java": f"package lib; public class {name} {{ public static {type_} value; }}"
        for name, type_ in {"Old": "int", "New": "long", "Extra": "char"}.items()
    }
    folder = compile_to(tmp_path_factory.mktemp("compiled"), jdk, sources, "--release", "8")
    found = {path.stem: path.read_bytes() for path in folder.rglob("*.class")}
    return found | {"New": found["New"].replace(b"New", b"Old")}


@pytest.mark.parametrize(
    ("files", "classes"),
    [
        ({"a/pom.xml": pom("g:a:1"), "b/pom.xml": pom("g:b:1", "g:a:1")}, "a/target/classes"),
        (
            {"settings.gradle": "include 'a', 'b'", "b/build.gradle": "dependencies { api project(':a') }"},
            "a/build/classes/groovy/main",
        ),
    ],
)
def test_classes_of_other_languages_are_seen_and_renewed(tmp_path, jdk, compiler, compiled, files, classes):
    workspace = loaded(tmp_path, files | {"a/src/main/groovy/lib/Old.groovy": ""}, jdk)
    assert "cannot find the compiled Groovy of a" in workspace.problems()[0]
    for version, expected in {"Old": [("int", True), ("int", True)], "New": [("long", True), ("int", False)]}.items():
        write_files(tmp_path / classes, {"lib/Old.class": compiled[version]})
        workspace.refresh_unwatched()
        asked = ["lib.Old.value", "Integer.signum(lib.Old.value)"]
        found = opinions(workspace, compiler, tmp_path / "b" / APP / "Task.java", TASK, *asked)
        assert found[0] == expected[0] and found[1][1] == expected[1][1] and workspace.problems() == []


def test_a_class_that_a_jar_has_only_for_newer_releases(tmp_path, jdk, compiler, compiled):
    entries = {"META-INF/versions/11/lib/Extra.class": compiled["Extra"]}
    jars = {
        "lib/multi.jar": zipped(entries | {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\nMulti-Release: true\r\n"}),
        "lib/plain.jar": zipped({"META-INF/versions/11/lib/Old.class": compiled["Old"]}),
    }
    found = opinions(
        loaded(tmp_path, jars, jdk), compiler, tmp_path / "Task.java", TASK, "lib.Extra.value", "lib.Old.value"
    )
    assert found == [("char", True), REJECTED]


def test_a_newer_jdk_serves_the_modules_that_need_it(tmp_path, jdk, compiled, repositories):
    spares = [each for each in installed_jdks() if each.version > 21]
    if jdk.version >= 21 or not spares:
        pytest.skip("needs a JDK after 21 beside an older default")
    for_21 = compiled["Old"][:6] + (44 + 21).to_bytes(2) + compiled["Old"][8:]
    repositories.install("g:lib:1", jar=zipped({"lib/Old.class": for_21}))
    files = {
        "jar/pom.xml": pom("g:a:1", "g:lib:1"),
        "asks/pom.xml": JAVA_8.replace(">8<", ">21<"),
        "old/pom.xml": JAVA_8,
    }
    problems = " ".join(loaded(tmp_path, files, jdk).problems())
    assert "asks for Java 21" in problems and "lib-1.jar: compiled for Java 21" in problems
    workspace = loaded(tmp_path, jdk=jdk, spares=spares)
    assert workspace.problems() == [] and workspace.module_of(tmp_path / "old" / APP / "Task.java").jdk == jdk
    asked = ['java.util.List.of("").getFirst()', "lib.Old.value", "java.util.stream.Gatherers.class"]
    with closing(Compiler(jdk)) as compiler:
        for name, from_jar in {"jar": ("int", True), "asks": REJECTED}.items():
            found = opinions(workspace, compiler, tmp_path / name / APP / "Task.java", TASK, *asked)
            assert found[:2] == [("String", True), from_jar] and not found[2][1]


def test_preview_features_are_accepted_where_the_build_enables_them(tmp_path, jdk, compiler):
    if jdk.version != 17:
        pytest.skip("patterns in a switch are a preview of Java 17")
    enabled = pom(
        "g:a:1", extra="<properties><maven.compiler.enablePreview>true</maven.compiler.enablePreview></properties>"
    )
    workspace = loaded(tmp_path, {"on/pom.xml": enabled, "off/pom.xml": pom("g:b:1")}, jdk)
    switch = "switch (new Object()) { case String s -> s.length(); default -> 0; }"
    for name, is_accepted in {"on": True, "off": False}.items():
        task = tmp_path / name / APP / "Task.java"
        assert opinions(workspace, compiler, task, TASK, switch)[0][1] == is_accepted
        obstacle = compiler.obstacle(JavaFile(TASK.replace("$0", f"int n = {switch};")), workspace.module_of(task))
        assert (obstacle is None) == is_accepted


def test_android_jar_replaces_the_jdks_classes(tmp_path, jdk, compiler, compiled, repositories):
    image = jdk.home / "lib/modules"
    with image.open("rb") as file:
        platform = {
            f"{name}.class": jdk_classes(jdk)._read(file, *span)
            for (_, name), span in list(jimage._class_spans(file))
            if name.startswith(("java/lang/", "java/io/"))
        }
    sdk = {"Android/Sdk/platforms/android-34/android.jar": zipped(platform | {"lib/Old.class": compiled["Old"]})}
    write_files(repositories.home, sdk)
    aar = zipped({"classes.jar": zipped({"lib/Extra.class": compiled["Extra"]})})
    script = "android { compileSdk 34 }\ndependencies { api files('libs/extra.aar') }\n"
    for release in (8, 11):
        files = {"build.gradle": f"{script}sourceCompatibility = {release}", "libs/extra.aar": aar}
        asked = ["lib.Old.value", "lib.Extra.value", '"".length()', "java.nio.file.Files.exists(null)"]
        found = opinions(loaded(tmp_path, files, jdk), compiler, tmp_path / APP / "Task.java", TASK, *asked)
        assert found == [("int", True), ("char", True), ("int", True), REJECTED]
