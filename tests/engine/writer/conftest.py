import textwrap
from pathlib import Path

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator
from limner.engine.generate.hint.comment import hint_at
from limner.engine.java.syntax import JavaFile
from limner.engine.lm.writer_slot import WriterSlot
from limner.engine.settings import WriterSettings
from limner.engine.workspace import Workspace
from limner.engine.writer.jobs import HintJob
from limner.engine.writer.writer import Writer
from tests.support import write_files
from tests.support.chat_server import ChatServer

JUNIT = Path("/usr/share/java/junit4.jar")
FARM = {
    "Goat": "public record Goat(String name, int litres, Shed shed) { public enum Mood { CALM, CROSS } }",
    "Shed": """import java.util.List;
        public class Shed {
            public static final String GATE_PASSWORD = "hunter2-of-the-shed";
            private int hidden;
            public List<Goat> herd() { return List.of(); }
            public Goat.Mood mood() { return null; }
            public boolean milkGoats(List<Goat> goats) { return login("me", "s3cr3t-for-milk") && goats.isEmpty(); }
            public int milkOfGoats(List<Goat> goats) { return goats.stream().mapToInt(Goat::litres).sum(); }
            boolean login(String user, String word) { return true; }
        }""",
}


class Farm:
    def __init__(self, root, generator, server):
        self.root, self.generator, self.server = root, generator, server
        self.writer = Writer(WriterSlot(WriterSettings("coder", server.url), 1), generator)

    def file(self, signature, body, doc=""):
        method = textwrap.indent(f"{doc}{signature} {{\n{textwrap.indent(body, '    ')}\n}}", "    ")
        text = f"package farm;\n\nimport java.util.List;\n\nclass Dairy {{\n{method}\n}}\n"
        return JavaFile(text, self.root / "src/main/java/farm/Dairy.java")

    def hint(self, file):
        return hint_at(file, file.text.index("///"), invoked=True)

    def job(self, signature, body):
        file = self.file(signature, body)
        return HintJob(self.generator.request_for(file, self.hint(file)))

    def write(self, file, *answers):
        self.server.will(*answers)
        return self.writer.for_hint(file, self.hint(file), Budget(60), lambda *_: None)


@pytest.fixture(scope="package")
def farm(tmp_path_factory, jdk, compiler):
    files = {f"src/main/java/farm/{name}.java": f"package farm; {text}" for name, text in FARM.items()}
    root = write_files(tmp_path_factory.mktemp("farm"), files)
    workspace = Workspace([root], jdk, [JUNIT] if JUNIT.exists() else [])
    workspace.load()
    with ChatServer() as server:
        yield Farm(root, Generator(workspace, compiler), server)
