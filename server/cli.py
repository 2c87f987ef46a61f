"""The `limner` command."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence

from limner.engine.errors import LimnerError
from limner.server import commands, version
from limner.server.commands._arguments import HelpFormatter, examples_section

_FIRST_IN_HELP = ["generate", "complete", "doc", "sketch", "serve", "setup", "doctor"]
_EXAMPLES = [
    "limner setup",
    'limner generate "list the lines in a file" --signature "List<String> run(Path file)"',
    "limner doc src/main/java --write",
    "limner generate --help",
]


def _command_names() -> list[str]:
    found = {module.name for module in pkgutil.iter_modules(commands.__path__) if not module.name.startswith("_")}
    return [name for name in _FIRST_IN_HELP if name in found] + sorted(found.difference(_FIRST_IN_HELP))


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """With `only`, the name of a command's module, no other command is imported: the server starts sooner."""
    parser = argparse.ArgumentParser(
        prog="limner",
        description="A Java language server that writes code and comments on your own CPU.",
        epilog=examples_section(_EXAMPLES),
        formatter_class=HelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"limner {version()}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    names = _command_names()
    for name in [only] if only in names else names:
        importlib.import_module(f"{commands.__name__}.{name}").register(subparsers)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    parser = build_parser("serve" if arguments[:1] == ["serve"] else None)
    args = parser.parse_args(arguments)
    if "run" not in args:
        parser.print_help()
        return 2
    try:
        status = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except LimnerError as error:
        print(f"limner: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        print(f"limner: {subject}{error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0
