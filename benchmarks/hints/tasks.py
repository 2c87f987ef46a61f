"""Hint tasks, and the Java files that they stand for.

A file of tasks may have a `model`: the source of the project's own classes, in the package `demo`; and `jars`, by
their names in /usr/share/java. A task has a `hint` and the `signature` of its method, and may have `imports`, `fields`,
and statements `before` and `after` the hint.
`check` is the body of `boolean check(Path dir)`. A task without a `solution` cannot be done: silence is right.
"""

from __future__ import annotations

import re
import shutil
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import indent

import msgspec

from limner.engine.errors import LimnerError
from limner.engine.java.syntax import TYPE_DECLARATIONS, JavaFile, name_of, parts, text_of

# The types that a task may name without importing them.
USUAL_TYPES = """
    java.io.File java.io.InputStream java.io.OutputStream java.io.Reader java.math.BigDecimal java.net.URI
    java.nio.file.Path java.time.DayOfWeek java.time.Duration java.time.Instant java.time.LocalDate
    java.time.LocalDateTime java.util.Collection java.util.Date java.util.Deque java.util.List java.util.Map
    java.util.Optional java.util.Properties java.util.Set java.util.UUID java.util.concurrent.Callable
    org.w3c.dom.Document
"""
# The packages that checks and solutions see whole.
OPEN_PACKAGES = """
    java.io java.math java.net java.nio java.nio.charset java.nio.file java.security java.text java.time
    java.time.format java.time.temporal java.util java.util.concurrent java.util.regex java.util.stream java.util.zip
    javax.xml.parsers
"""
OPEN_IMPORTS = tuple(f"{package}.*" for package in OPEN_PACKAGES.split())


class Task(msgspec.Struct, frozen=True):
    hint: str
    signature: str
    solution: str = ""
    check: str = "return false;"
    imports: tuple[str, ...] = ()
    fields: str = ""
    before: str = ""
    after: str = ""
    model: str = ""
    jars: tuple[str, ...] = ()

    def with_hint(self) -> str:
        """What the developer has typed: the hint, and only the imports that the rest needs."""
        return self._source((), "", f"/// {self.hint}")

    def with_solution(self) -> str:
        return self._source(OPEN_IMPORTS, " throws Exception", self.solution)

    def checker(self) -> str:
        header = "public static boolean check(Path dir) throws Exception"
        return _java_class("Check", [*OPEN_IMPORTS, "static demo.Task.run"], "", header, self.check)

    def _source(self, imports: Sequence[str], throws: str, middle: str) -> str:
        words = set(re.findall(r"(?<![\w.])\w+", " ".join([self.signature, self.fields, self.before, self.after])))
        usual = [name for name in USUAL_TYPES.split() if name.rpartition(".")[2] in words]
        body = "\n".join(filter(None, (self.before.rstrip(), middle, self.after.rstrip())))
        every = dict.fromkeys([*imports, *usual, *self.imports])
        return _java_class("Task", every, self.fields, f"static {self.signature}{throws}", body)


def _java_class(name: str, imports: Iterable[str], fields: str, header: str, body: str) -> str:
    members = f"{fields.rstrip()}\n{header} {{\n{indent(body.rstrip(), '    ')}\n}}".lstrip()
    head = "".join(f"import {imported};\n" for imported in imports)
    return f"package demo;\n\n{head}\npublic class {name} {{\n{indent(members, '    ')}\n}}\n"


def read_tasks(path: Path) -> list[Task]:
    try:
        content = tomllib.loads(path.read_text("utf-8"))
        shared = {key: content[key] for key in ("model", "jars") if key in content}
        return [msgspec.convert(shared | task, Task) for task in content["task"]]
    except (KeyError, ValueError) as error:
        raise LimnerError(f"{path} is not a file of hint tasks: {error}") from error


def jar_paths(names: Iterable[str]) -> list[Path]:
    paths = [Path("/usr/share/java", f"{name}.jar") for name in names]
    if missing := [str(path) for path in paths if not path.exists()]:
        raise LimnerError(f"The tasks need {', '.join(missing)}. Their file names the Debian packages.")
    return paths


def write_project(root: Path, model: str, jars: Iterable[str] = ()) -> Path:
    """Each of the model's types gets a file. Returns where the task's own file would be."""
    for jar in jar_paths(jars):
        (root / "lib").mkdir(exist_ok=True)
        shutil.copy(jar, root / "lib")
    (folder := root.resolve() / "demo").mkdir(exist_ok=True)
    nodes = parts(JavaFile(model).root)
    head = "\n".join(text_of(node) for node in nodes if node.type not in TYPE_DECLARATIONS)
    for node in nodes:
        if node.type in TYPE_DECLARATIONS:
            (folder / f"{name_of(node)}.java").write_text(f"{head}\n\n{text_of(node)}\n", "utf-8")
    return folder / "Task.java"
