"""A project's methods and constructors, with their bodies taken out."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from limner.engine.generate.lpn.methods import body_of, classes_of, is_stub, statement_count
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile
from limner.engine.training.corpus.manifest import read_manifest
from limner.engine.training.corpus.origins import java_files, manifest_origins, read_source
from limner.engine.training.corpus.records import Split
from limner.engine.training.miners.bodies import is_accessor
from limner.engine.training.reporting.results import silent

KINDS = ACCESSORS, CONSTRUCTORS, SHORT, LONG = "Getters and setters", "Constructors", "Other short methods", "Longer"
MOST_STATEMENTS = 3


class Case(NamedTuple):
    """`start` and `end` enclose what stands between the braces."""

    path: Path
    start: int
    end: int
    body: str
    kind: str

    def stubbed(self) -> tuple[JavaFile, int]:
        """The file with this body empty, and an offset inside it."""
        text = read_source(self.path)
        return JavaFile(f"{text[: self.start]}\n{text[self.end :]}", self.path), self.start


def sample_cases(root: Path, count: int, seed: int = 0) -> list[Case]:
    """Of any length, since nobody tells `implement` which stubs are short. Tests are left out. Sorted by file."""
    files = [file for file in java_files(root) if not any("test" in part for part in Path(file).parts[:-1])]
    cases = [case for file in files for case in _cases_in(root / file) if not is_stub(case.body)]
    Random(seed).shuffle(cases)
    return sorted(cases[:count])


def fetch_projects(split: Split) -> list[Path]:
    """The source folders of one split of the corpus, without fetching the rest."""
    manifest = read_manifest()
    packages = [one for one in manifest.packages if one.split == split and not one.miners]
    wanted = replace(manifest, packages=packages, jdk=None)
    return [origin.root for origin in manifest_origins(wanted, find_jdk(None), (), silent, print)]


def _cases_in(path: Path) -> Iterator[Case]:
    file = JavaFile(read_source(path), path)
    for method in (method for _, methods in classes_of(file) for method in methods):
        if (block := method.child_by_field_name("body")) and not method.has_error:
            body = body_of(method)
            if method.type == "constructor_declaration":
                kind = CONSTRUCTORS
            else:
                kind = ACCESSORS if is_accessor(body) else SHORT if statement_count(block) <= MOST_STATEMENTS else LONG
            yield Case(path, file.start(block) + 1, file.end(block) - 1, body, kind)
