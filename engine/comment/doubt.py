"""When unsure, say less: how likely a sentence must be for what it says beyond the code."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, takewhile

from limner.engine.comment.english import FUNCTION_WORDS, stem, word_set
from limner.engine.comment.neighbours import Neighbour
from limner.engine.comment.phrases import this
from limner.engine.comment.sentences import key_of, stems_of
from limner.engine.comment.similarity import Profile

# The network's log-probability that the author wrote the sentence so far. Chosen on the corpus's validation project.
_LEAST_FOR_ANY_WORD = -12.0
_LEAST_FOR_A_CLAIM = -4.0
_LEAST_WITHOUT_THE_NAME = -3.0

_ACCESSORS = frozenset({"get", "set", "is"})
_NEGATIONS = word_set("not no non never without cannot")
_HARMLESS = stems_of(
    word_set("""
    check class construct constructor create current determine false flag get given initialize instance method name new
    null number object provided represent return set specified supplied test true use used value
    """)
)
_PLACEHOLDERS = (("description", "of", "the"), ("document", "me"), ("auto-generated",), ("insert", "the", "method's"))


class Doubt:
    """A claim is a word of substance that the declaration's code does not have."""

    def __init__(self, own: Profile, neighbours: Sequence[Neighbour], code_stems: frozenset[str]) -> None:
        self._own, self._known = own, code_stems | _HARMLESS
        self._subject = own.name_set - _ACCESSORS - stems_of(FUNCTION_WORDS)
        self._borrowed = [" ".join(map(key_of, neighbour.tokens)) for neighbour in neighbours]

    def least_for(self, key: str) -> float:
        """The lowest log-probability at which a sentence may reach this word."""
        known = key in FUNCTION_WORDS or stems_of([key]) <= self._known
        return _LEAST_FOR_ANY_WORD if known else _LEAST_FOR_A_CLAIM

    def accepts(self, keys: tuple[str, ...], likelihoods: Sequence[float]) -> bool:
        """`likelihoods` are those of the sentence up to each word, and last that of the whole."""
        said = stems_of(keys)
        if likelihoods[-1] < _LEAST_FOR_ANY_WORD:
            return False
        if any(likelihood < self.least_for(key) for key, likelihood in zip(keys, likelihoods)):
            return False
        if any(keys[: len(opening)] == opening for opening in _PLACEHOLDERS) or self._misnames_its_owner(keys):
            return False
        if any(stem(first) == stem(second) for first, second in pairwise(keys)):
            return False
        if likelihoods[-1] >= _LEAST_WITHOUT_THE_NAME:
            return True
        drops_a_negation = not _NEGATIONS.isdisjoint(self._own.name) and _NEGATIONS.isdisjoint(said)
        return not drops_a_negation and (not self._subject or bool(self._subject & said))

    def _misnames_its_owner(self, keys: tuple[str, ...]) -> bool:
        """A `FileSet` is "this set" or "this file set", but not "this file", unless its author says so."""
        head = stem(this(self._own.declaration.owner).split()[-1].lower())
        for place in (place for place, key in enumerate(keys) if key == "this"):
            named = list(takewhile(lambda key: stems_of([key]) & self._own.owner, keys[place + 1 :]))
            phrase = " ".join(["this", *named])
            if named and head not in stems_of(named) and not any(phrase in other for other in self._borrowed):
                return True
        return False
