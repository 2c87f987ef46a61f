"""`limner setup`"""

from __future__ import annotations

import argparse
from contextlib import closing

from limner.engine.errors import LimnerError
from limner.server.commands._arguments import Subparsers, add_command, add_engine_options, settings_from
from limner.server.terminal import progress_bar


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "setup",
        run,
        "download the pretrained models and index the JDK",
        "limner setup",
        "limner setup --model Qwen/Qwen2.5-Coder-0.5B",
        "limner setup --writer HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "limner setup --model '' --jdk /opt/jdk-25    # no download",
    )
    add_engine_options(parser, "jdk", "model", "writer")


def run(args: argparse.Namespace) -> int:
    from limner.engine.budget import Budget
    from limner.engine.facade import Engine
    from limner.server import health

    if faults := health.check_installation():
        return health.print_findings(faults)
    engine = Engine([], settings_from(args))
    failures = {}
    with closing(engine), progress_bar() as report:
        for download in (engine.download_model, engine.download_encoder) if engine.settings.model else ():
            try:
                download(Budget(), report)
            except LimnerError as error:
                failures[download] = str(error)
                break
        engine.load(Budget(), report, ["complete", "generate"])
        report("Starting the compiler", None)
        model, encoder = health.check_language_model(engine), health.check_encoder(engine)
        if failure := failures.get(engine.download_model):
            model = model.failed(failure)
        encoder = encoder._replace(detail=failures.get(engine.download_encoder, encoder.detail))
        findings = [health.check_jdk(engine), *health.check_compiler(engine), model, encoder]
        try:
            engine.download_writer(Budget(), report)
            findings += health.check_writer(engine)
        except LimnerError as error:
            findings.append(health.Finding("Writer", health.Level.FAULT, str(error)))
    return health.print_findings(findings)
