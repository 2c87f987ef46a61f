from pathlib import Path

from benchmarks.hints import run
from benchmarks.hints.run import Task, figures, judge, read_tasks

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
    attempts = [(task, task._replace(solution=body).with_solution()) for body in expected]
    assert judge(attempts, jdk) == list(expected.values())


def test_a_task_with_no_offer_counts_against_passing_but_not_against_compiling():
    verdicts = [["passes"], ["fails: wrong result", "passes"], ["broken: x"], []]
    assert figures(verdicts) == {"tasks": 4, "pass@1": 0.25, "pass@3": 0.5, "compiles": 0.75}
