from pathlib import Path

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.workspace import Workspace
from tests.support import write_files

CLASSES = {
    "zoo/Animal.java": """package zoo; public class Animal {
        public enum Diet { MEAT, PLANTS }
        public String getName() { return ""; } public void setName(String name) {}
        public double getWeight() { return 0; } public Diet getDiet() { return null; } public void feed() {} }""",
    "zoo/Keeper.java": "package zoo; public interface Keeper { String cageOf(long id); void wash(Animal animal); }",
}


@pytest.fixture(scope="module")
def with_jars(tmp_path_factory, jdk, compiler):
    """Makes a project with jars in lib/, Debian's by their names. Gives a function from a hint to its first action."""

    def open_project(jars, files=()):
        root = write_files(tmp_path_factory.mktemp("zoo"), CLASSES | dict(files))
        (root / "lib").mkdir()
        for jar in (Path(f"/usr/share/java/{name}.jar") if isinstance(name, str) else name for name in jars):
            if not jar.exists():
                pytest.skip(f"needs {jar}; see .ci/run")
            (root / "lib" / jar.name).write_bytes(jar.read_bytes())
        workspace = Workspace([root], jdk)
        workspace.load()
        workspace.load_method_tables()
        generator = Generator(workspace, compiler)

        def first(hint, signature, imports="", whole=False, below="", members=""):
            head = "".join(f"import {name};\n" for name in ["java.util.*", *filter(None, imports.split(", "))])
            method = f"    {signature} {{\n        /// {hint}\n{below}    }}\n"
            text = f"package zoo;\n\n{head}\nclass A {{\n{members}{method}}}\n"
            found = generator.suggest(JavaFile(text, root / "zoo/A.java"), text.index("///"), Budget(60)).suggestions
            if not found:
                return ""
            return apply_edits(text, found[0].edits) if whole else " ".join(found[0].code.split())

        first.generator = generator
        return first

    return open_project
