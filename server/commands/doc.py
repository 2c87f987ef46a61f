"""`limner doc`: the missing Javadoc of files and folders, as a diff or in place."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections import defaultdict
from difflib import unified_diff
from pathlib import Path
from typing import TYPE_CHECKING

from limner.engine.errors import LimnerError
from limner.server.commands._arguments import Subparsers, add_command, add_engine_options, open_engine, project_root
from limner.server.terminal import console, print_code, progress_bar, warn

if TYPE_CHECKING:
    from limner.engine.facade import Engine
    from limner.engine.workspace.encoding import Decoded


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "doc",
        run,
        "write the missing Javadoc, as a diff or in place",
        "limner doc src/main/java",
        "limner doc --write --skip-private src/main/java/app/Pool.java",
    )
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a Java file, or a folder of them")
    parser.add_argument("--write", action="store_true", help="change the files instead of printing a diff")
    parser.add_argument("--skip-private", action="store_true", help="leave private declarations as they are")
    add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    projects: dict[Path, list[Path]] = defaultdict(list)
    for path in args.paths:
        if not path.exists():
            raise LimnerError(f"{path} does not exist")
        if not path.is_dir() and path.suffix != ".java":
            raise LimnerError(f"{path} is neither a .java file nor a folder")
        projects[args.project or project_root(path)].append(path.resolve())

    counts, failures = [], 0
    for root, paths in projects.items():
        with open_engine(root, args, "comment") as engine, progress_bar() as report:
            if problem := engine.commenter.status()["problem"]:
                raise LimnerError(problem)
            files = _files(engine, paths)
            for done, path in enumerate(files):
                report(path.name, done / len(files))
                try:
                    counts.append(_document(engine, path, args))
                except LimnerError as error:
                    warn(f"{error}; skipped")
                    failures += 1
    outcome = "written" if args.write else "to write with --write"
    console(stderr=True).print(f"{sum(counts)} comment(s) in {sum(map(bool, counts))} file(s) {outcome}")
    return 1 if failures else 0


def _files(engine: Engine, paths: list[Path]) -> list[Path]:
    """A folder stands for the user's own files in it, without generated and ignored ones, or links to elsewhere."""
    own = engine.workspace.files()
    files: dict[Path, None] = {}
    for path in paths:
        found = [file for file in own if file.is_relative_to(path)] if path.is_dir() else [path]
        found = [file for file in found if file.resolve().is_relative_to(path)]
        if not found:
            raise LimnerError(f"{path} holds no Java files, other than generated, ignored or linked ones")
        files |= dict.fromkeys(file.resolve() for file in found)
    return list(files)


def _document(engine: Engine, path: Path, args: argparse.Namespace) -> int:
    from limner.engine.budget import Budget
    from limner.engine.java.syntax import JavaFile
    from limner.engine.java.text import apply_edits
    from limner.engine.storage import rewrite_in_place

    saved = engine.workspace.read_saved(path)
    file = JavaFile(saved.text, path)
    if file.root.has_error:
        raise LimnerError(f"{path} {saved.problem or 'has a syntax error'}")
    if not saved.is_exact:
        raise LimnerError(f"{path} has bytes that would change if it were written again as {saved.codec}")
    edits = engine.commenter.insert_all(file, Budget(), private=not args.skip_private)
    if saved.problem:  # Its real encoding is unknown, and ASCII is the same in any that could have parsed.
        warn(f"{path} {saved.problem}")
        edits = [edit for edit in edits if edit.text.isascii()]
    if not edits:
        return 0
    text = apply_edits(saved.text, edits)
    if not args.write:
        _print_diff(path, saved, text)
        return len(edits)
    if not os.access(path, os.W_OK):
        raise LimnerError(f"{path} is read-only")
    if engine.workspace.read_saved(path) != saved:
        raise LimnerError(f"{path} changed while its comments were being written")
    try:
        rewrite_in_place(path, saved.encode(text))
    except OSError as error:
        raise LimnerError(f"{path} cannot be written: {error.strerror}") from error
    return len(edits)


def _print_diff(path: Path, saved: Decoded, text: str) -> None:
    """Into a pipe it goes in the file's own bytes, so that `patch -p0` applies it."""
    from limner.engine.workspace.encoding import printable

    name = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    shown = sys.stdout.isatty() or saved.codec.startswith("utf-16")
    versions = [saved.text, text] if shown else [saved.encode(each).decode("latin-1") for each in (saved.text, text)]
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", version) for version in versions)
    label = name if shown else os.fsencode(name).decode("latin-1")
    label += "\t" if " " in label else ""
    lines = unified_diff(before, after, label, label)
    diff = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    if shown:
        print_code(printable(diff), "diff")
    else:
        sys.stdout.buffer.write(diff.encode("latin-1"))
        sys.stdout.buffer.flush()
