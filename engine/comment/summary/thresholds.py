"""When unsure, say less: how likely a sentence must be for what it says beyond the code."""

from __future__ import annotations

from collections.abc import Sequence

from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import stems_of
from limner.engine.english.identifiers import FUNCTION_WORDS, word_set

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


class Doubt:
    """A claim is a word of substance that the declaration's code does not have."""

    def __init__(self, own: Profile, code_stems: frozenset[str]) -> None:
        self._own, self._known = own, code_stems | _HARMLESS
        self._subject = own.name_set - _ACCESSORS - stems_of(FUNCTION_WORDS)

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
        if likelihoods[-1] >= _LEAST_WITHOUT_THE_NAME:
            return True
        drops_a_negation = not _NEGATIONS.isdisjoint(self._own.name) and _NEGATIONS.isdisjoint(said)
        return not drops_a_negation and (not self._subject or bool(self._subject & said))
