"""memory over many mixed edits and requests, and whether each request is answered"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from concurrent.futures import Future, wait
from itertools import cycle, islice

from benchmarks.cost import probes
from tests.support.lsp import AUTOMATIC, Client

_CANCELLED = -32800


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--steps", type=int, default=10_000)


def run(args: argparse.Namespace) -> None:
    with probes.own_cache() as environment, probes.limner(args.project, environment) as client:
        client.initialize().ready(600)
        answers, memory = [], []
        for step, answer in enumerate(islice(_work(client, probes.places(args.project, 60)), args.steps), 1):
            answers += [answer] if answer else []
            if step % 1000 == 0:
                wait(answers, 60)
                figures = probes.memory(client)
                memory.append(figures["server_mb"])
                probes.report("step", number=step, **figures)
        done, unanswered = wait(answers, 60)
        failed = [error for answer in done if (error := answer.exception()) and error.code != _CANCELLED]
        probes.report(
            "soak",
            steps=args.steps,
            requests=len(answers),
            unanswered=len(unanswered),
            failed=len(failed) + len(client.warnings()),
            growth_percent=100 * (max(memory) / memory[0] - 1),
        )


def _work(client: Client, places: list[probes.Place]) -> Iterator[Future | None]:
    """A hurried typist: most requests are overtaken or cancelled. Gives each request's answer, and None for an edit."""
    rng = random.Random(0)
    for place in cycle(places):
        with place.open(client) as buffer:
            for letter in place.statement:
                buffer.type(letter)
                yield None
                kind = rng.choice(["inline", "inline", "completion", "hover", "actions"])
                if kind in ("inline", "actions"):
                    answer = (buffer.ask_inline if kind == "inline" else buffer.ask_actions)(AUTOMATIC)
                else:
                    answer = client.send(f"textDocument/{kind}", buffer.here)
                if rng.random() < 0.1:
                    client.notify("$/cancelRequest", {"id": answer.id})
                wait([answer], 60 if rng.random() < 0.03 else 0.01)
                yield answer
            if rng.random() < 0.3:
                buffer.replace(place.offset, buffer.cursor, f"/// {rng.choice(probes.HINTS)}")
                wait([answer := buffer.ask_actions()], 60)
                yield answer
            buffer.cursor = place.method_offset
            wait([answer := buffer.ask_actions()], 60)
            yield answer
