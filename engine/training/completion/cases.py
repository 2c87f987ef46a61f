"""Lines cut out of real projects, to be completed."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.budget import Budget
from limner.engine.complete.cursor import LineContext, cursor_at
from limner.engine.complete.index.project import ProjectIndex, View
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.lexer import LEXEME, in_comment_or_literal, with_line_feeds
from limner.engine.java.syntax import JavaFile, walk
from limner.engine.training.corpus.origins import source_folder
from limner.engine.workspace import Workspace

_STATEMENTS = frozenset({"expression_statement", "local_variable_declaration", "return_statement", "throw_statement"})
_LARGEST_FILE = 100_000


class Case(NamedTuple):
    """`line` stood between `before`, which ends with its indent, and `after`. The user has typed `cut` characters."""

    path: Path
    before: str
    line: str
    after: str
    cut: int

    @property
    def typed(self) -> str:
        return self.line[: self.cut]

    def is_completed_by(self, text: str) -> bool:
        return LEXEME.findall((self.typed + text).strip()) == LEXEME.findall(self.line)

    def goes_on_with(self, text: str) -> bool:
        """Whether `text` gives the line, or a beginning of it."""
        lexemes = LEXEME.findall((self.typed + text).strip())
        return lexemes == LEXEME.findall(self.line)[: len(lexemes)]


class Project:
    """A folder, loaded as the server would load it."""

    def __init__(self, folder: Path) -> None:
        self.workspace = Workspace([folder], find_jdk())
        self.index = ProjectIndex(self.workspace)
        self.workspace.load(Budget(), lambda message, share: None)
        self.index.load(Budget(), lambda message, share: None)

    def context(self, case: Case, views: list[View] | None = None) -> LineContext:
        around = cursor_at(case.before + case.after, len(case.before), case.path).around
        return LineContext(around, self.workspace.resolver, self.index.views(case.path) if views is None else views)


def corpus_project(name: str) -> Project:
    """`name` is a project of the corpus, or a folder inside one."""
    project, _, inside = name.partition("/")
    folder = source_folder(project) / inside
    if not folder.is_dir():
        raise LimnerError(f"{folder} is missing: run `limner corpus` first.")
    return Project(folder)


def sample_files(workspace: Workspace, rng: random.Random) -> Iterator[JavaFile]:
    paths = workspace.files()
    for path in rng.sample(paths, len(paths)):
        text = with_line_feeds(workspace.read(path))
        if len(text) < _LARGEST_FILE and not (file := JavaFile(text, path)).root.has_error:
            yield file


def statements(file: JavaFile) -> list[Node]:
    """Those of 5 to 25 lexemes that fill one line of a block."""
    blocks = (node for node in walk(file.root) if node.type in ("block", "constructor_body"))
    found = [node for block in blocks for node in block.named_children if node.type in _STATEMENTS]
    return sorted((node for node in found if _fills_line(file, node)), key=lambda node: node.start_byte)


def statement_case(file: JavaFile, statement: Node, rng: random.Random) -> Case:
    """At least three lexemes are left to write."""
    start, end = file.start(statement), file.end(statement)
    line = file.text[start:end]
    cut = rng.choice([match.start() for match in LEXEME.finditer(line)][1:-2])
    return Case(file.path or Path(), file.text[:start], line, file.text[end:], cut)


def line_case(file: JavaFile, rng: random.Random) -> Case | None:
    """Any line of code, cut at any character: conditions, declarations, annotations, parts of long statements."""
    start = rng.choice(file.source.line_starts)
    start, end = start + len(file.source.indent_at(start)), file.source.line_end(start)
    line = file.text[start:end].rstrip()
    if not 3 < len(line) < 140 or line.startswith(("import ", "package ", "*")) or "//" in line or "/*" in line:
        return None
    cut = rng.randrange(len(line) - 1)
    if in_comment_or_literal(file.text, start + cut) or '"""' in line:
        return None
    return Case(file.path or Path(), file.text[:start], line, file.text[end:], cut)


def statement_cases(workspace: Workspace, count: int, seed: int) -> list[Case]:
    """One statement from each of `count` files."""
    rng, cases = random.Random(seed), []
    for file in sample_files(workspace, rng):
        if found := statements(file):
            cases.append(statement_case(file, rng.choice(found), rng))
        if len(cases) == count:
            break
    return cases


def _fills_line(file: JavaFile, node: Node) -> bool:
    start, end = file.start(node), file.end(node)
    if node.start_point.row != node.end_point.row or file.text[end : end + 1] != "\n":
        return False
    is_first = not file.text[file.source.line_start(start) : start].strip()
    return is_first and 5 <= len(LEXEME.findall(file.text, start, end)) <= 25 and "/*" not in file.text[start:end]
