"""Source roots, told from package declarations and from the names of folders."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

_SOURCE_SET = re.compile(r"(?:^|/)src/([^/]+)/java\d*$")
_MAIN_SET = re.compile(r"(main|debug|release|gen)\d*$|generated", re.IGNORECASE)
_TESTS = re.compile(r"(?:^|/)(?:tests?|testcases|src[-/]test|test-src|generated-test-sources)(?:/|$)")


def root_of(path: Path, package: str) -> Path:
    return _root_of(path.parent, package)


def is_conventional(root: Path) -> bool:
    return bool(_SOURCE_SET.search(root.as_posix()))


def holds_tests(root: Path, module: Path) -> bool:
    """Benchmarks and other source sets count as tests: they see the main code, which does not see them."""
    relative = root.relative_to(module).as_posix() if root.is_relative_to(module) else ""
    if source_set := _SOURCE_SET.search(relative):
        return not _MAIN_SET.search(source_set[1])
    return bool(_TESTS.search(relative))


@lru_cache(maxsize=4096)
def _root_of(folder: Path, package: str) -> Path:
    names = tuple(package.split("."))
    if package and folder.parts[-len(names) :] == names and len(folder.parents) >= len(names):
        return folder.parents[len(names) - 1]
    return next(filter(is_conventional, (folder, *folder.parents)), folder)
