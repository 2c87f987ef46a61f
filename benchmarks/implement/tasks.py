"""The described methods of tuning.toml, and running their checks."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.hints.judging import judge
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile

_HEADER = "package demo;\n\nimport java.io.*;\nimport java.math.*;\nimport java.time.*;\nimport java.util.*;\n\n"
_LIST = "@SafeVarargs static <E> List<E> l(E... all) { return new ArrayList<>(List.of(all)); }"


class Task(NamedTuple):
    group: str
    source: str
    setup: str
    doc: str
    signature: str
    check: str
    model: str = ""  # the judge compiles it apart; here all classes are in `source`

    def stubbed(self, folder: Path) -> tuple[JavaFile, int]:
        """The file, and an offset inside the empty body."""
        before, after = (_HEADER + self.source).split("$0")
        if self.doc:
            before += "    /**\n" + "".join(f"     * {line}\n" for line in self.doc.split("\n")) + "     */\n"
        before += f"    {self.signature} {{"
        return JavaFile(f"{before}\n    }}{after}\n", folder / "demo" / "Task.java"), len(before)

    def checker(self) -> str:
        check = self.check if self.check.endswith((";", "}")) else f"return {self.check};"
        method = f"public static boolean check(java.nio.file.Path dir) throws Exception {{\n{self.setup}{check}\n}}"
        return f"{_HEADER}public class Check {{\n{_LIST}\n{method}\n}}\n"


def read_tasks() -> list[Task]:
    groups = tomllib.loads(Path(__file__).with_name("tuning.toml").read_text("utf-8"))["group"]
    return [Task(one["name"], one["source"], one["setup"], *task) for one in groups for task in one["tasks"]]


def passes(attempts: Sequence[tuple[Task, str]]) -> list[bool]:
    """For each task and the source that answers it. The code runs in a temporary folder, but with your rights."""
    return [verdict == "passes" for verdict in judge(attempts, find_jdk(None))]
