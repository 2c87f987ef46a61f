import pytest

from limner.engine.sketch.grammar import Call, from_json
from limner.engine.sketch.labels import Labels
from limner.engine.training.evaluation._sketch_metrics import NearestNeighbours, call_sequences, score


def test_call_sequences_follow_each_way_through():
    sketch = from_json([{"try": [{"while": ["a"], "do": ["b"]}], "catch": [["E", ["c"]]]}, {"lambda": ["d"]}])
    assert {"".join(calls) for calls in call_sequences(sketch)} == {"ad", "abad", "acd", "abacd"}


def test_each_measure_takes_its_own_best_prediction():
    expected = from_json([{"if": ["a"], "then": ["b"], "else": ["c"]}])
    assert score(expected, [from_json(["a", "b"]), from_json(["c", "b", "a"])]) == pytest.approx((0, 0.5, 0, 0.25, 1))
    assert score(expected, [from_json(["a"]), expected]) == (1, 0, 0, 0, 0)
    assert score(expected, []) == (0, 1, 1, 1, 1)


def test_a_program_is_found_only_with_its_variables_but_its_calls_count_without():
    assert score(from_json(["a() x"]), [from_json(["a() y"])])[:3] == (0, 0, 0)


def test_neighbours_rank_by_shared_labels_and_then_by_frequency():
    read, skip, size = (Call(f"p.{name}") for name in ("Reader.read()", "Reader.skip()", "List.size()"))
    neighbours = NearestNeighbours([(size,), (read, read), (read, skip), (read,), (read,)])
    assert neighbours.predict(Labels(calls=("read",)), 3) == [(read,), (read, read), (read, skip)]
