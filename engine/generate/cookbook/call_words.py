"""Which words ask for which call, as the cookbook's phrases have it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

from limner.engine.english.stems import keywords_of
from limner.engine.sketch.cookbook import Recipe

_CALL = re.compile(r"\.(\w+)\(|::(\w+)")
_PLUMBING = frozenset({"new", "of", "get", "stream", "collect", "toList", "toString"})
_POINTS_TO = 0.4
_MOSTLY = 0.5


class CallWords:
    def __init__(self, recipes: Sequence[Recipe]) -> None:
        self._recipes_with: Counter[str] = Counter()
        self._together: dict[str, Counter[str]] = defaultdict(Counter)
        self._phrases: dict[str, list[frozenset[str]]] = defaultdict(list)
        self._asking: dict[str, tuple[frozenset[str], float]] = {}
        for recipe in recipes:
            phrases = [frozenset(keywords_of(hint)) for hint in recipe.hints]
            words = frozenset().union(*phrases)
            self._recipes_with.update(words)
            for call in {"".join(found) for found in _CALL.findall(recipe.body)} - _PLUMBING:
                self._together[call].update(words)
                self._phrases[call] += phrases

    def association(self, word: str, calls: Iterable[str]) -> float:
        """How surely a word points to one of these calls: the share of its recipes that make that call."""
        counts = (self._together[call][word] for call in calls if call in self._together)
        return max(counts, default=0) / (self._recipes_with[word] + 1)

    def unasked(self, calls: Iterable[str], said: Set[str]) -> float:
        """Counts the calls that people mostly have a word for, such as `toUpperCase`, and the hint has none for."""
        asked_by = (self._asked_by(call) for call in set(calls) if call in self._together)
        return sum(share for words, share in asked_by if share >= _MOSTLY and words.isdisjoint(said))

    def _asked_by(self, call: str) -> tuple[frozenset[str], float]:
        """The words that point to it, and the share of its phrases that have one."""
        if call not in self._asking:
            pointing = (word for word in self._together[call] if self.association(word, [call]) >= _POINTS_TO)
            words, phrases = frozenset([*pointing, *keywords_of(call)]), self._phrases[call]
            self._asking[call] = words, sum(not words.isdisjoint(phrase) for phrase in phrases) / (len(phrases) + 4)
        return self._asking[call]
