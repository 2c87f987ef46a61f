"""`limner setup`"""

from __future__ import annotations

import argparse

from limner.engine.errors import LimnerError
from limner.server.commands.common import Subparsers, add_command, add_engine_options, progress_bar, settings_from


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "setup",
        run,
        "download the language model and index the JDK",
        "limner setup",
        "limner setup --model Qwen/Qwen2.5-Coder-0.5B",
        "limner setup --model '' --jdk /opt/jdk-25    # no download",
    )
    add_engine_options(parser, "jdk", "model")


def run(args: argparse.Namespace) -> int:
    from limner.engine.budget import Budget
    from limner.engine.facade import Engine
    from limner.server.health import check_compiler, check_jdk, check_language_model, print_findings

    engine = Engine([], settings_from(args))
    try:
        with progress_bar() as report:
            failure = None
            try:
                if engine.settings.model:
                    engine.download_model(Budget(), report)
            except LimnerError as error:
                failure = str(error)
            engine.load(Budget(), report, ["complete"])
            report("Starting the compiler", None)
            model = check_language_model(engine)
            findings = [check_jdk(engine), *check_compiler(engine), model.failed(failure) if failure else model]
    finally:
        engine.close()
    return print_findings(findings)
