"""What each network is given of an abstracted hint, in training and in serving alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal

from limner.engine.decoding.lpn.lexicon import Word
from limner.engine.generate.learnt.slots import KINDS, SLOTS

GED, LPN = "hint_ged", "hint_lpn"
FIELDS = 3  # plain words, slots, and what is asked for
Output = Literal["code", "wording"]
Pieces = Sequence[Sequence[Any]]  # each starts with its text and its kind


def keywords(pieces: Pieces, goal: str) -> list[str]:
    """The GED reads a set, so pairs of neighbours stand in for the order."""
    words = [f"<{kind}>" if text in SLOTS else text for text, kind, *_ in pieces]
    return [f"<goal {goal}>", *words, *map(" ".join, pairwise(["<start>", *words, "<end>"]))]


def source(pieces: Pieces, goal: str, output: Output) -> list[Word]:
    words = [Word(text.capitalize(), int(text in SLOTS), KINDS.index(kind)) for text, kind, *_ in pieces]
    return [Word(f"<{output}>", 2), *words, Word(f"<goal {goal}>", 2)]


def joined(words: Iterable[str]) -> str:
    """In camel case, a word is one symbol of the LPN's, and no symbols go on spaces."""
    return "".join(map(str.capitalize, words))


def parted(output: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z][a-z]*|[^A-Z]+", output)]
