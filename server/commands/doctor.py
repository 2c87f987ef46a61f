"""`limner doctor`"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from limner.server.commands._arguments import Subparsers, add_command, add_engine_options, build_root, open_engine


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "doctor",
        run,
        "say what works, and how to mend the rest",
        "limner doctor",
        "limner doctor ~/code/shop --jdk /opt/jdk-25",
    )
    parser.add_argument("path", nargs="?", type=Path, help="a project to check too (default: the one you are in)")
    parser.add_argument("--json", action="store_true", help="print a list of {subject, level, detail}")
    add_engine_options(parser, writer=True)


def run(args: argparse.Namespace) -> int:
    from limner.server.health import Level, check_installation, examine, print_findings

    findings = check_installation()
    if not findings:
        with open_engine(args.path or build_root(Path.cwd()), args, "complete", "generate", "comment") as engine:
            findings = examine(engine)
    if args.json:
        print(json.dumps([finding._asdict() for finding in findings], indent=2))
        return int(any(finding.level == Level.FAULT for finding in findings))
    return print_findings(findings)
