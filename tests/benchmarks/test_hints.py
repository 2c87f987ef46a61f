from pathlib import Path

from msgspec.structs import replace

from benchmarks.hints import run
from benchmarks.hints.judging import judge
from benchmarks.hints.run import Outcome, figures
from benchmarks.hints.tasks import Task, read_tasks

TASKS = [
    task for name in ("tuning", "tuning-everyday") for task in read_tasks(Path(run.__file__).with_name(f"{name}.toml"))
]


def test_every_solution_passes_its_check(jdk):
    verdicts = judge([(task, task.with_solution()) for task in TASKS], jdk)
    assert {task.hint: verdict for task, verdict in zip(TASKS, verdicts) if verdict != "passes"} == {}


def test_each_way_to_fail_is_told_apart_and_spoils_no_other_attempt(jdk):
    task = Task("double it", "int run(int n)", "", "return run(4) == 8;")
    expected = {
        "return n;": "fails: wrong result",
        "return n / 0;": "fails: ArithmeticException",
        "": "broken: missing return statement",
        "System.exit(0); return 8;": "fails: ends the JVM",
        'System.out.println("noise"); return 2 * n;': "passes",
    }
    attempts = [(task, replace(task, solution=body).with_solution()) for body in expected]
    assert judge(attempts, jdk) == list(expected.values())


def test_a_task_sees_its_model_and_the_lines_around_the_hint(jdk):
    around = {"fields": "static int extra = 1;", "before": "int side = box.side();", "after": "return area + extra;"}
    model = "package demo; record Box(int side) {}"
    task = Task(
        "", "int run(Box box)", "int area = side * side;", "return run(new Box(3)) == 10;", model=model, **around
    )
    assert judge([(task, task.with_solution())], jdk) == ["passes"]


def test_silence_costs_a_pass_and_an_answer_to_an_impossible_task_costs_precision():
    doable, impossible = Task("", "", "return;"), Task("", "")
    verdicts = [["passes"], ["fails: wrong result", "passes"], ["broken: x"], []]
    outcomes = [Outcome(doable, [], each) for each in verdicts]
    outcomes += [Outcome(impossible, [], []), Outcome(impossible, [], ["fails: wrong result"])]
    expected = {"tasks": 6, "answered": 4, "pass@1": 0.25, "pass@3": 0.5, "precision": 0.25, "compiles": 0.8}
    assert figures(outcomes) == expected | {"p50_ms": 0, "p95_ms": 0}
    assert [outcome.is_right for outcome in outcomes] == [True, False, False, False, True, False]
