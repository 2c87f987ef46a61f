"""Documented methods of up to three statements, with their bodies taken out."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from limner.engine.generate.lpn.methods import body_of, classes_of, is_stub, statement_count, summary_of
from limner.engine.java.syntax import JavaFile, doc_comment
from limner.engine.workspace.encoding import read_source

MOST_STATEMENTS = 3


class Case(NamedTuple):
    """`start` and `end` enclose what stands between the braces."""

    path: Path
    start: int
    end: int
    body: str

    def stubbed(self) -> tuple[JavaFile, int]:
        """The file with this body empty, and an offset inside it."""
        text = read_source(self.path).text
        return JavaFile(f"{text[: self.start]}\n{text[self.end :]}", self.path), self.start


def cases_in(paths: Iterable[Path]) -> list[Case]:
    """Constructors are left out, and so are bodies that are stubs themselves."""
    cases = []
    for path in paths:
        file = JavaFile(read_source(path).text, path)
        for method in (method for _, methods in classes_of(file) for method in methods):
            block = method.child_by_field_name("body")
            if method.type != "method_declaration" or block is None or method.has_error:
                continue
            if summary_of(doc_comment(method)) and statement_count(block) <= MOST_STATEMENTS:
                cases.append(Case(path, file.start(block) + 1, file.end(block) - 1, body_of(method)))
    return [case for case in cases if not is_stub(case.body)]
