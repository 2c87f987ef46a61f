import pytest

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.workspace import Workspace
from limner.engine.writer.testing import UnitTestJob, method_to_test
from tests.engine.writer.conftest import JUNIT
from tests.support import write_files
from tests.support.cursor import at_cursor

TEST = " Shed shed = new Shed();\nassertEquals(0, shed.milkOfGoats(List.of()));\n}"
needs_junit = pytest.mark.skipif(not JUNIT.exists(), reason="needs Debian's junit4")


def added(farm, *answers):
    path = farm.root / "src/main/java/farm/Shed.java"
    file = JavaFile(path.read_text(), path)
    farm.server.will(*answers)
    test = farm.writer.test_for(file, file.text.index("milkOfGoats"), Budget(60), lambda *_: None)
    return test, apply_edits(test.text or "", test.edits)


@needs_junit
def test_the_class_is_created_in_the_projects_framework(farm):
    test, text = added(farm, " new Shed().milkOfGoats(null);\n}", " assertTrue(true);\n}", TEST)
    assert (test.path, test.text) == (farm.root / "src/test/java/farm/ShedTest.java", None)
    assert [line.strip() for line in text.splitlines() if line] == [
        "package farm;",
        "import static org.junit.Assert.assertEquals;",
        "import java.util.List;",
        "import org.junit.Test;",
        "public class ShedTest {",
        "@Test",
        "public void testMilkOfGoats() {",
        *TEST.strip().splitlines(),
        "}",
    ]
    assert "mapToInt(Goat::litres)" in farm.server.prompt() and "asserts nothing" in farm.server.prompt(1)
    assert "does not call" in farm.server.prompt(2) and "hunter2" not in farm.server.prompt()


@needs_junit
def test_a_test_joins_the_class_that_is_there_in_its_style(farm):
    head = "package farm;\n\nimport static org.junit.Assert.*;\n\nimport java.util.List;\nimport org.junit.Test;\n\n"
    old = head + "public class ShedTests {\n\t@Test\n\tpublic void testMilkOfGoats() {\n\t\tfail();\n\t}\n"
    farm.writer.workspace.update(path := farm.root / "src/test/java/farm/ShedTests.java", old + "}\n")
    try:
        test, text = added(farm, TEST)
    finally:
        farm.writer.workspace.update(path, None)
    body = "\t\tShed shed = new Shed();\n\t\tassertEquals(0, shed.milkOfGoats(List.of()));\n"
    assert test.path == path and text == f"{old}\n\t@Test\n\tpublic void testMilkOfGoats2() {{\n{body}\t}}\n}}\n"


@needs_junit
def test_a_new_assertion_is_imported_in_order(farm):
    imports = [f"import static org.junit.Assert.{name};" for name in ("assertArrayEquals", "assertEquals", "fail")]
    old = "\n".join(["package farm;", *imports[::2], "import org.junit.Test;", "public class ShedTest {", "}"])
    farm.writer.workspace.update(path := farm.root / "src/test/java/farm/ShedTest.java", old)
    try:
        _, text = added(farm, TEST)
    finally:
        farm.writer.workspace.update(path, None)
    assert [line for line in text.splitlines() if "import static" in line] == imports


def test_without_a_framework_the_message_says_what_to_add(tmp_path, jdk):
    file, offset = at_cursor("class A { int $0one() { return 1; } }", tmp_path / "A.java")
    (workspace := Workspace([write_files(tmp_path, {"A.java": file.text})], jdk)).load()
    with pytest.raises(LimnerError, match="neither JUnit nor TestNG"):
        UnitTestJob(file, method_to_test(file, offset), workspace, None)


@pytest.mark.parametrize(
    ("marked", "is_offered"),
    [
        ("class A { static class B { int one() { return $01; } } }", True),
        ("class A { private int $0one() { return 1; } }", False),
        ("class A { private class B { int $0one() { return 1; } } }", False),
        ("class A { int $0one() { } }", False),
        ("interface A { int $0one(); }", False),
        ("class A { Object o = new Object() { int $0one() { return 1; } }; }", False),
        ("import org.junit.Test;\nclass A { void $0one() { go(); } }", False),
    ],
)
def test_only_a_written_method_that_a_test_can_call_gets_one(tmp_path, marked, is_offered):
    assert bool(method_to_test(*at_cursor(marked, tmp_path / "A.java"))) == is_offered
