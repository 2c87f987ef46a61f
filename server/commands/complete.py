"""`limner complete`: the rest of a line."""

from __future__ import annotations

import argparse

from limner.server.commands._arguments import Subparsers, add_command, add_engine_options, location


def register(subparsers: Subparsers) -> None:
    example = "limner complete src/main/java/Shop.java:42:17"
    parser = add_command(subparsers, "complete", run, "print the rest of a line", example)
    parser.add_argument(
        "place",
        type=location,
        metavar="FILE:LINE:COLUMN",
        help="counted from 1; without a column, the end of the line",
    )
    add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    from limner.engine.budget import Budget
    from limner.engine.complete.edit.closers import holds_only_closers
    from limner.engine.java.syntax import JavaFile
    from limner.engine.limits import INVOKED_COMPLETION_SECONDS
    from limner.server.commands._arguments import open_engine, read_java
    from limner.server.terminal import print_code, warn

    with open_engine(args.place.path, args, "complete") as engine:
        file = read_java(engine, args.place.path)
        offset = args.place.offset_in(file.source)
        # In a finished line, ask what would be written in place of its rest.
        end = file.source.line_end(offset)
        if not holds_only_closers(file.text[offset:end]):
            file = JavaFile(file.text[:offset] + file.text[end:], file.path)
        if problem := engine.completer.status()["problem"]:
            warn(problem)
        completion = engine.completer.inline(file, offset, Budget(INVOKED_COMPLETION_SECONDS), invoked=True)
    if completion is None:
        warn("nothing to suggest here")
        return 1
    print_code(completion.edit.text)
    for edit in completion.imports:
        warn(f"needs {' '.join(edit.text.split())}")
    return 0
