"""List the held-out tasks that a training or tuning set also has, by wording or by solution.

    python -m benchmarks.overlap [--drop]

Wordings are compared without case, punctuation and articles. Solutions are compared without layout, comments, package
names and the names of variables.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from limner.engine.java.lexer import LEXEME, is_name, without_comments

ROOT = Path(__file__).resolve().parents[1]
HELD_OUT = ("benchmarks/**/heldout*.toml",)
SEEN = ("benchmarks/**/tuning*.toml", "data/cookbook/**/*.toml", "data/wordings/**/*")
_WORDING_KEYS, _SOLUTION_KEYS = ("hint", "hints", "doc"), ("solution", "body")
_ARTICLES = frozenset({"a", "an", "the"})
_PACKAGE = re.compile(r"\b(?:java|javax|jakarta|org|com)\.(?:[a-z]\w*\.)+(?=[A-Z])")
_TASK_START = re.compile(r"^(?=\[\[task]])", re.MULTILINE)


class Overlap(NamedTuple):
    """Task `number` of `path`, counted from 0, has the wording or the solution of something in `seen_in`."""

    path: Path
    number: int
    by: str
    seen_in: Path

    def __str__(self) -> str:
        other = f"{self.seen_in.parent.name}/{self.seen_in.name}"
        return f"{self.path.name}, task {self.number + 1}: {other} has its {self.by}"


def files(patterns: Iterable[str], root: Path = ROOT) -> list[Path]:
    return sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())


def overlaps(held_out: Iterable[Path], seen: Iterable[Path]) -> list[Overlap]:
    known = {key: path for path in seen for key in _keys_in(path)}
    return [
        Overlap(path, number, key[0], known[key])
        for path in held_out
        for number, task in enumerate(_tasks_in(tomllib.loads(path.read_text("utf-8"))))
        for key in _keys_of(task)
        if key in known
    ]


def drop(found: list[Overlap]) -> None:
    """Takes `[[task]]` tables out of their files. A group's rows stay."""
    for path in {overlap.path for overlap in found}:
        numbers = {overlap.number for overlap in found if overlap.path == path}
        head, *tasks = _TASK_START.split(path.read_text("utf-8"))
        kept = (task for number, task in enumerate(tasks) if number not in numbers)
        path.write_text((head + "".join(kept)).rstrip() + "\n", "utf-8")


def plain_wording(text: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", text.lower()) if word not in _ARTICLES)


def nameless(code: str) -> str:
    """Variables are numbered in the order in which they first appear."""
    lexemes = [lexeme for lexeme in LEXEME.findall(_PACKAGE.sub("", without_comments(code))) if lexeme != "\n"]
    numbers: dict[str, str] = {}
    return " ".join(
        numbers.setdefault(lexeme, f"#{len(numbers)}")
        if is_name(lexeme) and lexeme[0].islower() and before not in (".", "::") and after != "("
        else lexeme
        for before, lexeme, after in zip(["", *lexemes], lexemes, [*lexemes[1:], ""])
    )


def _tasks_in(content: dict[str, Any]) -> list[dict[str, Any]]:
    """Hints and recipes are tables. Described methods are rows of a group, each starting with its Javadoc."""
    rows = (row for group in content.get("group", ()) if isinstance(group, dict) for row in group.get("tasks", ()))
    return [*content.get("task", ()), *content.get("recipe", ()), *({"doc": row[0]} for row in rows)]


def _keys_of(task: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield from (("wording", plain_wording(text)) for key in _WORDING_KEYS for text in _strings(task.get(key)))
    yield from (("solution", nameless(text)) for key in _SOLUTION_KEYS for text in _strings(task.get(key)))


def _keys_in(path: Path) -> Iterator[tuple[str, str]]:
    """A file that holds neither tasks nor recipes is all wordings: each of its strings, or each of its lines."""
    text = path.read_text("utf-8")
    if path.suffix == ".toml":
        content: Any = tomllib.loads(text)
        if entries := _tasks_in(content):
            return (key for entry in entries for key in _keys_of(entry))
    elif path.suffix in (".json", ".jsonl"):
        content = json.loads(text) if path.suffix == ".json" else [*map(json.loads, text.splitlines())]
    else:
        content = text.splitlines()
    return (("wording", plain_wording(wording)) for wording in _strings(content))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str) and value.strip():
        yield value
    elif isinstance(value, (list, dict)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--drop", action="store_true", help="take them out of the held-out files")
    args = parser.parse_args()
    found = overlaps(files(HELD_OUT), files(SEEN))
    print(*found, f"{len({overlap[:2] for overlap in found})} tasks overlap", sep="\n")
    if args.drop:
        drop(found)
    return 1 if overlaps(files(HELD_OUT), files(SEEN)) else 0


if __name__ == "__main__":
    sys.exit(main())
