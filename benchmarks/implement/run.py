"""How often `implement` speaks, and how often it is right.

python -m benchmarks.implement.run projects    # the held-out projects, against their authors' bodies
python -m benchmarks.implement.run tuning      # the described methods that the chances were fitted on, by their checks
"""

from __future__ import annotations

import argparse
import re
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from benchmarks.implement.tasks import passes, read_tasks
from limner.engine.budget import Budget
from limner.engine.java.text import apply_edits
from limner.engine.settings import Settings
from limner.engine.training.evaluation._implement import CASES, open_project, outcomes, tables
from limner.engine.training.evaluation._implement_cases import fetch_projects
from limner.engine.training.reporting.results import Request


def on_projects(args: argparse.Namespace) -> None:
    roots = fetch_projects("test")
    found = list(outcomes(roots, Request(Path(), limit=args.cases)))
    for one in found if args.show else ():
        if one.code and not one.is_right:
            print(f"{one.case.path.name}: {' '.join(one.code.split())}\n    not {one.case.body[:200]}")
    for table in tables(found, roots):
        print(f"\n{table.title}")
        for row in (table.columns, *table.cells()):
            print(" | ".join(row))
    times = [one.seconds for one in found]
    print(f"\nOver all requests: median {median(times):.2f} s, p95 {quantiles(times, n=20)[-1]:.2f} s")


def on_tuning(args: argparse.Namespace) -> None:
    tasks = [task for task in read_tasks() if re.search(args.match, f"{task.group} {task.signature}")]
    with tempfile.TemporaryDirectory() as scratch, closing(open_project(Path(scratch), Settings())) as engine:
        stubs = [task.stubbed(Path(scratch).resolve()) for task in tasks]
        answers = [engine.implementer.suggest(file, offset, Budget(120)) for file, offset in stubs]
    spoken = [
        (task, apply_edits(file.text, bodies.suggestions[0].edits))
        for task, (file, _), bodies in zip(tasks, stubs, answers)
        if bodies.suggestions
    ]
    verdicts = dict(zip((task for task, _ in spoken), passes(spoken)))
    for task, bodies in zip(tasks, answers) if args.show else ():
        if task not in verdicts:
            print(f"silent  {task.signature}  {task.doc!r}  {bodies.reason.partition('. ')[2]}")
        elif not verdicts[task]:
            print(f"WRONG   {task.signature}  {task.doc!r}  {bodies.suggestions[0].title}  {bodies.ranked[0][1:3]}")
    for group in dict.fromkeys(task.group for task in tasks):
        count, own = sum(task.group == group for task in tasks), [ok for t, ok in verdicts.items() if t.group == group]
        print(f"{group}: {count} tasks, speaks on {len(own)}, right on {sum(own)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("on", choices=("projects", "tuning"))
    parser.add_argument("--cases", type=int, default=CASES, help="of the projects together")
    parser.add_argument("--match", default="", metavar="REGEX", help="only the tasks whose group or signature matches")
    parser.add_argument("--show", action="store_true", help="print what went wrong")
    args = parser.parse_args()
    (on_projects if args.on == "projects" else on_tuning)(args)


if __name__ == "__main__":
    main()
