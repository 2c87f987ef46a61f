"""`limner generate`: ranked snippets for a hint."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING

from limner.engine import limits
from limner.engine.errors import LimnerError
from limner.server.commands._arguments import (
    Location,
    Subparsers,
    add_command,
    add_engine_options,
    location,
    open_engine,
    read_java,
)
from limner.server.terminal import console, print_code, progress_bar

if TYPE_CHECKING:
    from limner.engine.facade import Engine
    from limner.engine.generate.generator import Suggestion
    from limner.engine.java.syntax import JavaFile

# A first run indexes the JDK and starts javac.
_SECONDS = 60.0


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "generate",
        run,
        "turn a hint into Java that compiles",
        'limner generate "list the lines in a file" --signature "List<String> run(Path file)"',
        'limner generate "call:between type:Duration" --json',
        'limner generate "sort the names by length" --at src/Report.java:42',
        'limner generate "the longest palindrome" --at src/Words.java:9 --writer qwen2.5-coder:7b --writer-url URL',
    )
    parser.add_argument("hint", help="English, labels such as call:between type:Duration, or both")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--signature", default="void run()", help="the method that the code is for")
    place.add_argument("--at", type=location, metavar="FILE:LINE", help="the line that the code would go before")
    parser.add_argument("--json", action="store_true", help="print a list of {title, code, imports, throws}")
    add_engine_options(parser, writer=True)


def run(args: argparse.Namespace) -> None:
    from limner.engine.budget import Budget
    from limner.engine.generate.scaffold import at_line, in_method

    place: Location | None = args.at
    with open_engine(place.path if place else None, args, "generate") as engine:
        if place:
            saved = read_java(engine, place.path)
            file, offset = at_line(saved, place.offset_in(saved.source), args.hint)
        else:
            file, offset = in_method(args.signature, args.hint, engine.workspace.types(None))
        if engine.settings.writer.model:
            suggestions, reason = _written(engine, file, offset)
        else:
            suggestions, reason = engine.generator.suggest(file, offset, Budget(_SECONDS), True)
    records = [_record(suggestion) for suggestion in suggestions]
    if args.json:
        print(json.dumps(records, indent=2))
    if not records:
        raise LimnerError(reason or "the hint is not in a body")
    for rank, record in enumerate([] if args.json else records, 1):
        console().print(("\n" if rank > 1 else "") + f"// {rank}. {record['title']}", style="bold")
        head = [f"import {name};" for name in record["imports"]]
        head += [f"// throws {', '.join(record['throws'])}"] if record["throws"] else []
        print_code("\n".join([*head, str(record["code"])]))


def _written(engine: Engine, file: JavaFile, offset: int) -> tuple[list[Suggestion], str]:
    from limner.engine.budget import Budget
    from limner.engine.generate.hint.comment import hint_at

    if not (comment := hint_at(file, offset, invoked=True)):
        return [], ""
    with progress_bar() as report:
        suggestion, reason, _ = engine.writer.for_hint(file, comment, Budget(limits.WRITER_SECONDS), report)
    return [suggestion] if suggestion else [], reason


def _record(suggestion: Suggestion) -> dict[str, str | list[str]]:
    title, code, imports, throws = suggestion.title, suggestion.code, suggestion.imports, suggestion.throws
    return {"title": title, "code": code, "imports": list(imports), "throws": list(throws)}
