"""How often a writer's code passes, and how long it takes on this machine.

    python -m benchmarks.writer.run --writer HuggingFaceTB/SmolLM2-1.7B-Instruct
    python -m benchmarks.writer.run --writer qwen2.5-coder:7b --writer-url http://localhost:11434

Each hint goes to the writer alone. Its code is compiled, and the task's check is run on it: in a temporary folder, but
with your rights. As in an editor, the model has read the code around the hint before the clock starts.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path

import msgspec

from benchmarks.hints.judging import judge_once
from benchmarks.hints.run import Outcome, figures, hinted_files, print_failure
from benchmarks.hints.tasks import Task, read_tasks, write_project
from benchmarks.remembering import Remembering
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.generate.hint.comment import hint_at
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.limits import ACTION_SECONDS, WRITER_SECONDS
from limner.engine.lm.download import WRITER, fetch_checkpoint, install_model
from limner.engine.lm.writer_slot import WriterSlot
from limner.engine.lm.writing import LocalModel
from limner.engine.writer.writer import PARTS, Writer
from limner.server.commands._arguments import add_engine_options, open_engine, settings_from

TASKS = Path(__file__).with_name("heldout.toml")
_SERVED = "measured"
_FOUR_BITS = WRITER._replace(suffix="-writer-4bit", bits=4)
# The model with the classes in its prompt, and no other help. `snippet/` still adds imports and drops what is broken.
_UNAIDED = ("examples", "types", "steps", "slips", "repair")


def quiet(message: str, share: float | None) -> None:
    pass


def ask(
    tasks: Sequence[Task], slot: WriterSlot, without: Collection[str], args: argparse.Namespace
) -> Iterator[tuple[Outcome, list[str]]]:
    """Not judged yet; with the whole file after the action."""
    for model, group in groupby(tasks, lambda task: task.model):
        with tempfile.TemporaryDirectory() as scratch:
            path = write_project(Path(scratch), model)
            with open_engine(Path(scratch), args, "generate") as engine:
                writer = Writer(slot, engine.generator)
                writer.without = without
                writer.greet(Budget(WRITER_SECONDS))
                for task in group:
                    engine.workspace.update(path, text := task.with_hint())
                    engine.warm_compiler(file := JavaFile(text, path))
                    comment = hint_at(file, text.index("/// "), invoked=True)
                    assert comment
                    writer.read_ahead(file, comment, Budget(WRITER_SECONDS))
                    start = time.perf_counter()
                    made, reason, answers = writer.for_hint(file, comment, Budget(args.seconds), quiet)
                    outcome = Outcome(task, [made.code] if made else [], [], reason, time.perf_counter() - start)
                    if args.answers:
                        print(f"== {task.hint}", *answers, reason, sep="\n--\n")
                    yield outcome, [apply_edits(text, made.edits)] if made else []


def measure(
    title: str,
    tasks: Sequence[Task],
    slot: WriterSlot,
    args: argparse.Namespace,
    without: Collection[str] = (),
    *,
    is_timed: bool = True,
) -> dict[str, float]:
    answers = list(ask(tasks, slot, {*args.without, *without}, args))
    attempts = [(outcome.task, source) for outcome, sources in answers for source in sources]
    judged = iter(judge_once(attempts, find_jdk(args.jdk and Path(args.jdk))))
    outcomes = [outcome._replace(verdicts=[next(judged) for _ in sources]) for outcome, sources in answers]
    for outcome in outcomes:
        if args.code and not outcome.is_right:
            print_failure(outcome, with_code=True)
    found, passed = figures(outcomes), sum(outcome.is_right for outcome in outcomes)
    broken = sum(verdict.startswith("broken") for outcome in outcomes for verdict in outcome.verdicts)
    counts = f"{len(outcomes)} | {found['answered']} | {broken} | {passed} ({found['pass@1']:.0%})"
    times = " | ".join(f"{found[name] / 1000:.1f}" * is_timed for name in ("p50_ms", "p95_ms"))
    print(f"| {title} | {counts} | {times} |", flush=True)
    return found


def unanswered(tasks: Sequence[Task], args: argparse.Namespace) -> list[Task]:
    return [
        task
        for (generator, file, offset), task in zip(hinted_files(tasks, args), tasks)
        if not generator.suggest(file, offset, Budget(ACTION_SECONDS)).suggestions
    ]


def compare(tasks: Sequence[Task], args: argparse.Namespace) -> None:
    settings = settings_from(args)
    writer, threads = settings.writer, settings.threads

    def inside(title: str, make: Callable[[], LocalModel]) -> None:
        with closing(WriterSlot(writer, threads)) as slot:
            slot.model = make()
            measure(title, tasks, slot, args)

    def without_drafts() -> LocalModel:
        (model := LocalModel.open(writer.model, threads, quiet)).drafts = False
        return model

    print("| Writer | Hints | Offered | Broken | Pass | Median, s | p95, s |\n|---|--:|--:|--:|--:|--:|--:|")
    with closing(WriterSlot(writer, threads, settings.model)) as slot:
        if args.parts and not writer.url:
            # Most rows start alike, so they share the model's work. Only the first row's times then mean anything.
            slot.model = local = LocalModel.open(writer.model, threads, quiet)
            local.model = shared = Remembering(local.model)
        whole = measure(writer.model, tasks, slot, args)
        if args.parts and not writer.url:
            shared.reads_ahead = False
        rows = {**{f"Without {part}": (part,) for part in PARTS}, "Unaided": _UNAIDED}
        for title, without in rows.items() if args.parts else ():
            measure(title, tasks, slot, args, without, is_timed=bool(writer.url))
    if args.no_drafts:
        inside("With copied drafts alone", lambda: LocalModel.open(writer.model, threads, quiet))
        inside("Without drafts", without_drafts)
    if args.four_bits:
        install_model(writer.model, quiet, _FOUR_BITS)
        inside("4-bit weights", lambda: LocalModel.open(writer.model, threads, quiet, _FOUR_BITS, settings.model))
    if args.llama_server or args.ollama:
        from benchmarks.writer.servers import gguf_of, llama_server, ollama  # These need the development tools.

        weights = gguf_of(fetch_checkpoint(writer.model, quiet, WRITER), Path(writer.model).name)
        servers = {
            "llama": args.llama_server and llama_server(args.llama_server, weights, threads),
            "ollama": args.ollama and ollama(args.ollama, weights, _SERVED, threads),
        }
        for name in filter(servers.get, servers):
            with servers[name] as url:
                slot = WriterSlot(msgspec.structs.replace(writer, model=_SERVED, url=url), threads)
                print(f"limner_over_{name}={whole['p50_ms'] / measure(name, tasks, slot, args)['p50_ms']:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="*", default=[TASKS], help="files of hint tasks (default: its own)")
    parser.add_argument("--count", type=int, default=20, help="how many tasks, evenly spread (default: 20)")
    parser.add_argument("--match", default="", metavar="REGEX", help="only the tasks whose hint matches")
    parser.add_argument("--unanswered", action="store_true", help="only the hints that the small models leave")
    parser.add_argument("--code", action="store_true", help="print the code of each failure, or why there is none")
    parser.add_argument("--answers", action="store_true", help="print all that the model wrote")
    parser.add_argument("--seconds", type=float, default=WRITER_SECONDS, help="the deadline of a hint")
    parser.add_argument("--without", nargs="+", default=(), choices=PARTS)
    rows = parser.add_argument_group("more rows; all but the first are for a writer inside Limner")
    rows.add_argument("--parts", action="store_true", help="without each part of the pipeline, and unaided")
    rows.add_argument("--no-drafts", action="store_true", help="without the small model's drafts, and without any")
    rows.add_argument("--four-bits", action="store_true", help="with 4-bit weights")
    rows.add_argument("--llama-server", metavar="PATH", help="with the same weights at 8 bits in this llama-server")
    rows.add_argument("--ollama", metavar="PATH", help="likewise in this ollama")
    add_engine_options(parser, writer=True)
    args = parser.parse_args()
    if not args.writer or (args.writer_url and any((args.no_drafts, args.four_bits, args.llama_server, args.ollama))):
        parser.error("name a model with --writer; only --parts goes with --writer-url")
    tasks = [task for path in args.tasks for task in read_tasks(path) if task.solution]
    tasks = [task for task in tasks if re.search(args.match, task.hint)]
    tasks = unanswered(tasks, args) if args.unanswered else tasks
    if (count := min(args.count, len(tasks))) < 1:
        raise LimnerError("There is no task to run.")
    compare([tasks[at * len(tasks) // count] for at in range(count)], args)


if __name__ == "__main__":
    try:
        main()
    except (LimnerError, OSError) as error:
        sys.exit(str(error))
