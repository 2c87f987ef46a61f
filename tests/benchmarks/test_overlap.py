from benchmarks.overlap import HELD_OUT, SEEN, drop, files, overlaps
from tests.support import write_files

TASKS = """model = "record Pot(int size) {}"

[[task]]
hint = "Sort the list!"

[[task]]
hint = "how much is in there"
solution = '''
int n = 0;  // so far
for (Pot p : pots) n += p.size();
return n;'''

[[task]]
hint = "grab a pot"
solution = "return java.util.List.of(pot);"

[[task]]
hint = "new in every way"
solution = "int n = 0; for (Pot p : pots) n -= p.size(); return n;"

[[task]]
hint = "the biggest pot"

[[task]]
hint = "weigh the pots"
"""


def test_no_held_out_task_is_in_a_training_or_tuning_set():
    assert {"cookbook", "hints"} <= {path.parent.name for path in files(SEEN)}
    assert [str(overlap) for overlap in overlaps(files(HELD_OUT), files(SEEN))] == []


def test_a_task_is_found_under_other_names_and_can_be_dropped(tmp_path):
    sets = {
        "benchmarks/hints/heldout-pots.toml": TASKS,
        "benchmarks/implement/tuning.toml": '[[task]]\nsolution = "int a=0; for (Pot b : c) a+=b.size(); return a;"',
        "benchmarks/implement/tuning-rows.toml": '[[group]]\ntasks = [["Weigh the pots.", "int f()", "true"]]',
        "data/cookbook/lists.toml": '[[recipe]]\nhints = ["sort a list"]\nbody = "return List.of(item);"',
        "data/wordings/pots.toml": '[largest]\nwordings = ["biggest pot"]',
    }
    write_files(tmp_path, sets)
    held_out, seen = files(HELD_OUT, tmp_path), files(SEEN, tmp_path)
    found = overlaps(held_out, seen)
    assert [(overlap.number, overlap.by, overlap.seen_in.parent.name) for overlap in found] == [
        (0, "wording", "cookbook"),
        (1, "solution", "implement"),
        (2, "solution", "cookbook"),
        (4, "wording", "wordings"),
        (5, "wording", "implement"),
    ]
    drop(found)
    left = held_out[0].read_text()
    assert left.count("[[task]]") == 1 and "new in every way" in left and left.startswith("model = ")
