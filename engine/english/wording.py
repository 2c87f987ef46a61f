"""English as weighted words: how rare each is, what a mistyped one meant, and how well two texts agree."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from limner.engine.english.stems import STOP_WORDS, keywords_of, stem

_SHORTEST_TYPO = 4
_LONG_WORD = 8
# What people say around a request.
_CHATTER = re.compile(
    r"\b(?:how (?:do i|to|can i)|i (?:just )?(?:need|want|would like|'d like)(?: to)?|(?:can|could) you|give me|tell me"
    r"|let me|let's|figure out|work out|please|just|somehow|in java|for me|thanks)\b",
    re.IGNORECASE,
)
_CONTRACTION = re.compile(r"n['’]t\b|['’](?:s|re|ve|ll|m|d)\b")  # noqa: RUF001


class Wording:
    """Built from documents that each describe one piece of code."""

    def __init__(self, documents: Iterable[str]) -> None:
        texts = list(documents)
        counts = Counter(word for text in texts for word in set(keywords_of(text)))
        self._rarest = math.log(len(texts) + 1)
        self._weights = {word: math.log((len(texts) + 1) / (count + 1)) for word, count in counts.items()}
        spellings = Counter(word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
        self.spellings = [word for word, _ in spellings.most_common()]

    def __contains__(self, word: str) -> bool:
        return word in self._weights

    def weight(self, word: str) -> float:
        """A word that no document has is less often the point of a hint than a rare one that some have."""
        return self._weights.get(word, 0.7 * self._rarest)

    def corrected(self, prose: str, is_name: Callable[[str], bool]) -> str:
        """Without chatter and typos. A word that `is_name` in the user's code or libraries is never a typo."""

        def correct(match: re.Match[str]) -> str:
            word = match[0].lower()
            if len(word) < _SHORTEST_TYPO or word in STOP_WORDS or stem(word) in self or is_name(stem(word)):
                return match[0]
            distance = 2 if len(word) >= _LONG_WORD else 1
            nearest = process.extractOne(word, self.spellings, scorer=OSA.distance, score_cutoff=distance)
            return nearest[0] if nearest and nearest[0][0] == word[0] else match[0]

        plain = _CONTRACTION.sub(lambda match: " not" if match[0][0] == "n" else "", _CHATTER.sub(" ", prose))
        return " ".join(re.sub(r"\b[A-Za-z][a-z]+\b", correct, plain).split())

    def covered(self, words: Iterable[str], strengths: Mapping[str, float]) -> float:
        """The weighted share of `words` that `strengths` accounts for."""
        weights = [(self.weight(word), strengths.get(word, 0.0)) for word in words]
        total = sum(weight for weight, _ in weights)
        return sum(weight * strength for weight, strength in weights) / total if total else 0.0
