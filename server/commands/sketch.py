"""`limner sketch`: the sketch of each method in a file."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.server.commands._arguments import Subparsers, add_command, add_engine_options, open_engine, read_java
from limner.server.terminal import console


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "sketch",
        run,
        "print each method's sketch",
        "limner sketch Reader.java",
        "limner sketch Reader.java --json",
    )
    parser.add_argument("file", type=Path, help="a Java source file")
    parser.add_argument("--json", action="store_true", help="print a list of {method, calls, sketch, chains, labels}")
    add_engine_options(parser)


def run(args: argparse.Namespace) -> None:
    from limner.engine.sketch.abstract.methods import sketch_methods
    from limner.engine.sketch.grammar import calls_of, show, to_json

    with open_engine(args.file, args) as engine:
        if fault := engine.fault("jdk"):
            raise LimnerError(fault)
        methods = sketch_methods(engine.workspace.resolver(read_java(engine, args.file)))
    if args.json:
        records = [
            {
                "method": method.name,
                "calls": [call.signature for call in calls_of(method.sketch)],
                "sketch": to_json(method.sketch),
                "chains": [to_json(chain) for chain in method.chains],
                "labels": method.labels._asdict(),
            }
            for method in methods
        ]
        print(json.dumps(records, indent=2))
        return
    for method in methods:
        console().print(f"{method.name} (line {method.line})", style="bold")
        lines = show(method.sketch)
        for chain in method.chains:
            lines += ["chain:", *("  " + line for line in show(chain))]
        lines += [f"{kind}: {', '.join(names)}" for kind, names in method.labels._asdict().items() if names]
        console().print("".join(f"  {line}\n" for line in lines))
