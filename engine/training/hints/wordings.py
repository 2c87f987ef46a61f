"""The model-written wordings in `data/wordings`: drawing a meaning, and the ways to say it."""

from __future__ import annotations

import re
import tomllib
import zlib
from collections.abc import Mapping, Sequence
from itertools import product
from random import Random
from typing import Any, NamedTuple

from limner.engine.storage import shipped

_BLANK = re.compile(r"\{([a-z]+)(\d?)\}")
_CHOICE = re.compile(r"\(([^()]*)\)")
_WEIGHT = re.compile(r"\*(\d+) ")
_HELD_OUT = 10  # one wording in so many is kept for validation
_PLAINLY = 0.3  # the share of phrases that are said in their plain wording
_ASKED = 0.25


class Phrase(NamedTuple):
    """`seen` has, for each pattern, the wordings that training may see, and `unseen` the others of all patterns."""

    plain: str
    weight: int
    seen: list[list[str]]
    unseen: list[str]


class Meaning(NamedTuple):
    phrase: Phrase
    parts: dict[str, Meaning | str]

    def plain(self) -> str:
        return _filled(self.phrase.plain, {blank: _plain(part) for blank, part in self.parts.items()})

    def said(self, random: Random, unseen: bool = False) -> tuple[str, bool]:
        """One way to say it, and whether that holds a wording that is kept for validation. Only `unseen` allows it."""
        phrase, draw = self.phrase, random.random()
        is_new = unseen and bool(phrase.unseen) and draw > 0.6
        if is_new:
            wording = random.choice(phrase.unseen)
        else:
            wording = random.choice(random.choice(phrase.seen)) if phrase.seen and draw > _PLAINLY else phrase.plain
        parts = {b: (p, False) if isinstance(p, str) else p.said(random, unseen) for b, p in self.parts.items()}
        text = _filled(wording, {blank: text for blank, (text, _) in parts.items()})
        return text, is_new or any(new for _, new in parts.values())


class Wordings:
    def __init__(self) -> None:
        files = {
            path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(shipped("wordings").glob("*.toml"))
        }
        setting = files.pop("classes")
        self.classes: list[dict[str, Any]] = setting["class"]
        self.goals: dict[str, tuple[str, int]] = setting["goals"]
        self._everywhere = setting["everywhere"]
        tables = {kind: table for file in files.values() for kind, table in file.items() if kind != "format"}
        self.phrases = {kind: [_phrase(*entry) for entry in table.items()] for kind, table in tables.items()}

    def draw(self, goal: str, names: Mapping[str, Sequence[str]], random: Random) -> Meaning:
        meaning = self._meaning(goal, {**self._everywhere, **names}, random)
        is_asked = goal not in ("action", "question") and random.random() < _ASKED
        return Meaning(self.phrases["asking"][0], {"{it}": meaning}) if is_asked else meaning

    def _meaning(self, kind: str, names: Mapping[str, Sequence[str]], random: Random) -> Meaning:
        phrases = self.phrases[kind]
        (phrase,) = random.choices(phrases, [each.weight for each in phrases])
        parts: dict[str, Meaning | str] = {}
        for blank in _BLANK.finditer(phrase.plain):
            for _ in range(0 if blank[0] in parts else 5):  # two blanks of a kind should differ
                part = random.choice(names[blank[1]]) if blank[1] in names else self._meaning(blank[1], names, random)
                others = [_plain(other) for name, other in parts.items() if name != blank[0]]
                parts[blank[0]] = part
                if _plain(part) not in others:
                    break
        return Meaning(phrase, parts)


def _plain(part: Meaning | str) -> str:
    return part if isinstance(part, str) else part.plain()


def _filled(wording: str, texts: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda blank: texts[blank[0]], wording)


def _phrase(key: str, patterns: str) -> Phrase:
    weight = _WEIGHT.match(key)
    spelled = [_spelled_out(pattern) for pattern in patterns.split("|") if pattern.strip()]
    unseen = [each for wordings in spelled for each in wordings if zlib.crc32(each.encode()) % _HELD_OUT == 0]
    seen = [kept for wordings in spelled if (kept := [each for each in wordings if each not in unseen])]
    return Phrase(key[weight.end() :] if weight else key, int(weight[1]) if weight else 1, seen, unseen)


def _spelled_out(pattern: str) -> list[str]:
    pieces = [piece.split("/") if at % 2 else [piece] for at, piece in enumerate(_CHOICE.split(pattern))]
    return [" ".join("".join(chosen).split()) for chosen in product(*pieces)]
