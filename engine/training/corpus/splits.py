"""Dividing a user's own code among training, validation and test."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence

from limner.engine.training.corpus.records import Split

HELD_OUT_SHARE = 0.1  # for validation, and again for test

Files = dict[Split, tuple[str, ...]]


def split_own(projects: Mapping[str, Sequence[str]]) -> dict[str, Files]:
    """Whole projects are held out where there are several, and files where there is one.

    Of two projects, the smaller is shared between validation and test. The largest always trains.
    """
    splits: dict[str, Files] = {name: {"train": tuple(files)} for name, files in projects.items()}
    names = sorted((name for name in projects if projects[name]), key=lambda name: (len(projects[name]), name))
    if len(names) == 1:
        splits[names[0]] = _by_file(projects[names[0]], "train", ("validation", "test"), HELD_OUT_SHARE)
    elif len(names) == 2:
        splits[names[0]] = _by_file(projects[names[0]], "validation", ("test",), 0.5)
    elif names:
        wanted = HELD_OUT_SHARE * sum(map(len, projects.values()))
        validation, test, *_ = sorted(names[:-1], key=lambda name: abs(len(projects[name]) - wanted))
        splits[validation] = {"validation": tuple(projects[validation])}
        splits[test] = {"test": tuple(projects[test])}
    return splits


def _by_file(files: Sequence[str], main: Split, others: Sequence[Split], share: float) -> Files:
    """A file's path decides its split, so it stays there as the project grows. No split is left empty needlessly."""
    draws = {file: int.from_bytes(hashlib.sha256(file.encode(errors="replace")).digest()[:4]) / 2**32 for file in files}
    remaining = sorted(files, key=draws.__getitem__)
    splits: Files = {}
    for number, split in enumerate(others, 1):
        drawn = sum(draws[file] < number * share for file in remaining)
        if count := min(max(drawn, 1), len(remaining) - 1):
            splits[split], remaining = tuple(sorted(remaining[:count])), remaining[count:]
    return {main: tuple(sorted(remaining)), **splits}
