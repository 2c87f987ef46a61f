"""Abstracted pairs from the wordings: a hint with its plain wording, and with the code that the composer gives that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.generate.compose.composer import compose
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.learnt.slots import SLOTS, Abstracter, in_slots_of
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import Jdk
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.snippet.place import Place
from limner.engine.snippet.style import style_of
from limner.engine.training.hints.wordings import Meaning, Wordings
from limner.engine.training.miners.hints import pair
from limner.engine.training.task import Record
from limner.engine.workspace import Workspace

_LONGEST = 24  # tokens
_LONGEST_PLAIN, _LONGEST_COMPOSED = 20, 14  # words; the composer's time grows steeply with them
_WORDINGS_OF_A_CODE = 12
_HIDING = 0.25  # the share of pairs in which a word that is carried over is made unknown
_IMPORTS = "import java.time.*;\nimport java.util.*;\n"


class Setting(NamedTuple):
    """A method over one of the classes, which has to give the `goal`. `head` is its type and name."""

    goal: str
    names: dict[str, list[str]]
    head: str
    parameters: list[str]
    types: TypeIndex
    release: int

    def place(self, plain: str = "") -> Place:
        """With the parameters that `plain` names, or all. Each further variable slows the composer."""
        plain = plain.replace(self.names["item"][0], self.names["items"][0]) if self.goal == "one" else plain
        named = [each for each in self.parameters if f" {' '.join(words_in(each.split()[-1]))} " in f" {plain} "]
        text = f"{_IMPORTS}class Work {{ static {self.head}({', '.join(named or self.parameters)}) {{\n//\n}} }}"
        file, start = JavaFile(text), text.index("//")
        return Place(Resolver(file, self.types), start, start + len("//"), self.release, style_of(file))


class _AllBut(NamedTuple):
    word: str

    def __contains__(self, word: object) -> bool:
        return word != self.word


class Pairs:
    def __init__(self, jdk: Jdk) -> None:
        self.wordings = Wordings()
        self.settings = list(self._settings(jdk))
        self.unread: list[str] = []  # the plain wordings that the composer had no reading for

    def reworded(self, count: int, unseen: bool) -> Iterator[Record]:
        """With `unseen`, each hint has a wording that no hint without it has."""
        random = Random(f"wordings {unseen}")
        abstracters = {(each.goal, each.types): Abstracter(Reach(each.place())) for each in self.settings}
        while count:
            setting, meaning = self._draw(random, _LONGEST_PLAIN)
            abstracter = abstracters[setting.goal, setting.types]
            text, is_new = meaning.said(random, unseen)
            if is_new == unseen and (record := _reworded(abstracter, text, meaning.plain(), random)):
                count -= 1
                yield record

    def coded(self, meanings: int, unseen: bool) -> Iterator[Record]:
        random = Random(f"codes {unseen}")
        for _ in range(meanings):
            setting, meaning = self._draw(random, _LONGEST_COMPOSED)
            place = setting.place(meaning.plain())
            programs = compose(place, meaning.plain(), None, Budget()).programs
            if not programs:
                self.unread.append(meaning.plain())
                continue
            said = dict.fromkeys(meaning.said(random, unseen) for _ in range(_WORDINGS_OF_A_CODE))
            abstracter = Abstracter(Reach(place))
            yield from (pair(abstracter, text, programs[0].code) for text, is_new in said if is_new == unseen)

    def _draw(self, random: Random, longest: int) -> tuple[Setting, Meaning]:
        (setting,) = random.choices(self.settings, [self.wordings.goals[each.goal][1] for each in self.settings])
        while True:
            meaning = self.wordings.draw(setting.goal, setting.names, random)
            if len(meaning.plain().split()) <= longest:
                return setting, meaning

    def _settings(self, jdk: Jdk) -> Iterator[Setting]:
        for each in self.wordings.classes:
            with TemporaryDirectory() as folder:
                (path := Path(folder, f"{each['name']}.java")).write_text(_IMPORTS + each["source"], "utf-8")
                workspace = Workspace([path.parent], jdk)
                workspace.load()
                index = workspace.types(path)
            parameters = re.split(r",\s(?![^<>]*>)", each["parameters"])
            for goal, (returns, _) in self.wordings.goals.items():
                head = f"{returns.replace('ELEMENT', each['name'])} run"
                yield Setting(goal, each["names"], head, parameters, index, jdk.version)


def _reworded(abstracter: Abstracter, text: str, plain: str, random: Random) -> Record | None:
    """None where a word of the wording happens to be a name too, so that the two differ in their slots."""
    span, target = abstracter.tokens(text), abstracter.tokens(plain)
    shared = [word for word in span if len(word) > 3 and span.count(word) == target.count(word)]
    hidden = random.choice(shared) if shared and random.random() < _HIDING else ""
    hint = abstracter.abstract(span, _AllBut(hidden))
    wording = in_slots_of(hint, target)
    slots = {piece.text for piece in hint.pieces if piece.text in SLOTS}
    if len(span) > _LONGEST or not all(wording) or not slots.issubset(wording):
        return None
    return {"pieces": [piece[:2] for piece in hint.pieces], "goal": hint.goal, "wording": wording}
