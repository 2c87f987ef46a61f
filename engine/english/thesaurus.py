"""Synonyms, paraphrases, opposite states, and what adjectives measure, from `data/words.toml`."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from limner.engine.english.stems import stem
from limner.engine.storage import shipped


class Adjective(NamedTuple):
    """More of it is a higher number if `sign` is 1, and a later time if `time` is. A `time` of 0 measures none."""

    measures: tuple[str, ...]
    sign: int
    time: int
    takes_any_number: bool

    def reversed(self) -> Adjective:
        return self._replace(sign=-self.sign, time=-self.time)


class Thesaurus:
    def __init__(self) -> None:
        content = tomllib.loads(shipped("words.toml").read_text(encoding="utf-8"))
        self._irregular: dict[str, str] = content["irregular"]
        self.paraphrases: dict[str, str] = content["paraphrases"]
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        self._opposites: dict[str, list[str]] = defaultdict(list)
        for line in content["synonyms"]:
            for word in (group := set(map(self.root, line.split()))):
                self._synonyms[word] |= group
        for line in content["opposites"]:
            left, right = (side.split() for side in line.split("/"))
            for words, others in ((left, right), (right, left)):
                for word in words:
                    self._opposites[word] += others
        self.adjectives: dict[str, Adjective] = {}
        self.comparatives: dict[str, Adjective] = {}
        self.superlatives: dict[str, Adjective] = {}
        for entry in content["adjective"]:
            measures = tuple(entry.get("measures", "").split())
            adjective = Adjective(measures, entry["sign"], entry.get("time", 0), entry.get("any", False))
            for forms in map(str.split, entry["forms"]):
                is_noun = forms[0] in ("max", "min")
                tables = [self.superlatives] * 3 if is_noun else [self.adjectives, self.comparatives, self.superlatives]
                for table, form in zip(tables, forms):
                    table[form] = adjective
        self.words = frozenset(" ".join(content["synonyms"] + content["opposites"]).split())

    def root(self, word: str) -> str:
        return stem(self._irregular.get(word, word))

    def are_synonyms(self, one: str, other: str) -> bool:
        return self.root(other) in self._synonyms.get(self.root(one), ())

    def opposites(self, word: str) -> list[str]:
        """The states that hold just when this one does not: `unpaid` gives `paid`."""
        unprefixed = [word.removeprefix(prefix) for prefix in ("un", "in", "non", "de", "dis", "im")]
        return [*(rest for rest in unprefixed if 3 <= len(rest) < len(word)), *self._opposites.get(word, ())]


@cache
def thesaurus() -> Thesaurus:
    return Thesaurus()
