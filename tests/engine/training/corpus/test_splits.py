from hypothesis import given
from hypothesis import strategies as st

from limner.engine.training.corpus.splits import split_own


def files(count):
    return [f"F{number}.java" for number in range(count)]


def test_of_several_projects_whole_ones_near_a_tenth_are_held_out():
    splits = split_own({"huge": files(700), "tiny": files(1), "a": files(100), "b": files(80), "none": []})
    assert {name: list(parts) for name, parts in splits.items()} == {
        "huge": ["train"],
        "tiny": ["train"],
        "none": ["train"],
        "b": ["validation"],
        "a": ["test"],
    }


def test_of_two_projects_the_smaller_serves_both_held_out_splits():
    splits = split_own({"large": files(30), "small": files(10)})
    assert list(splits["large"]) == ["train"]
    assert sorted(splits["small"]) == ["test", "validation"]


def test_one_project_is_split_by_file_and_a_file_keeps_its_split_as_the_project_grows():
    before, after = split_own({"p": files(500)})["p"], split_own({"p": files(1000)})["p"]
    assert 70 < len(after["validation"]) < 130
    assert 70 < len(after["test"]) < 130
    assert all(set(before[split]) < set(after[split]) for split in after)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5))
def test_every_file_lands_in_one_split_and_no_split_is_needlessly_empty(sizes):
    projects = {f"p{number}": files(size) for number, size in enumerate(sizes)}
    splits = split_own(projects)
    for name, parts in splits.items():
        assert sorted(file for part in parts.values() for file in part) == sorted(projects[name])
    filled = {split for parts in splits.values() for split, part in parts.items() if part}
    assert "train" in filled
    assert len(filled) == 3 or min(sizes) < 3
