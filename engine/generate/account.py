"""The words of a hint, and how well a description of some code explains each of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from limner.engine.english.stems import STOP_WORDS, keywords_of, stem
from limner.engine.english.wording import Wording
from limner.engine.english.words import split_words
from limner.engine.generate.hint.parse import Hint
from limner.engine.sketch.labels import Labels

#: A word with less strength than this is unexplained.
EXPLAINED = 0.5
_LIGHT_WEIGHT = 0.3


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


# These say little about which code is meant.
_LIGHT = _stems(
    """get return give gimme back compute calculate find make create produce result value thing stuff them they me us
    all each every one ones check whether what how need want now up out over current own itself actual simple simply
    whole entire full object variable instance also too where who whose about got turn take grab like it's let way
    element item entry everything anything something inside true pull new must may might would could really"""
)
_NEGATIONS = _stems("not no non never without unless except nothing none neither nor cannot")
_REMOVALS = _stems(
    """remove drop delete skip strip discard exclude ignore omit erase purge kick rid filter trim prune distinct unique
    deduplicate dedupe missing absent minus difference regardless insensitive"""
)
# These narrow or branch what is asked for, so code that passes over one does something else.
_QUALIFIERS = _stems(
    """if only else otherwise when but instead apart until while than least most first last second third old older
    newer empty blank null hidden even odd negative positive above below before after between both either again"""
)
# Code that is described by one of these does one side of a thing only. The words of a group say the same.
_DETAILS = [
    _stems(group)
    for group in (
        "first leading start begin left prefix front head initial top earliest",
        "last trailing end right suffix tail back latest final",
        "descending decreasing reverse backward highest largest biggest longest max maximum most newest greatest top",
        "upper uppercase capital capitalize lower lowercase case insensitive",
        "not no non never without unless except",
        "null empty blank missing absent default fallback fall none nothing",
        "distinct unique duplicate deduplicate dedupe different once repeat",
        "recursive recursively tree nested deep subfolder subdirectory everything inside under",
        "even odd negative positive",
    )
]
_DESTROYING = _stems("delete erase purge wipe overwrite")
_PROHIBITION = re.compile(r"(?:do not|don'?t|never)\b", re.IGNORECASE)
_SHIFTS = _stems("previous next descending reverse distinct unique twice half recover undo restore invert")
_NUMBERS = dict(zip("zero two three four five six seven eight nine ten".split(), "0 2 3 4 5 6 7 8 9 10".split()))  # noqa: SIM905
_SAME = {stem(word): digits for word, digits in _NUMBERS.items()} | {d: stem(word) for word, d in _NUMBERS.items()}
_JOINT = re.compile(r"[,;] (?:and |then |but )*|\b(?:and then|and|then|but|or)\b", re.IGNORECASE)


class Description(NamedTuple):
    """The keywords of each phrase that describes some code, how surely each word does, and the phrases, a line each."""

    phrases: Sequence[Sequence[str]]
    strengths: Mapping[str, float]
    text: str = ""

    @property
    def joints(self) -> int:
        return max(map(joints_in, self.text.split("\n")))


class Word(NamedTuple):
    """`synonyms` has the stems that can stand for it, itself included, and how well."""

    stem: str
    typed: str
    weight: float
    synonyms: Mapping[str, float]
    is_known: bool

    @property
    def is_light(self) -> bool:
        return _is_light(self.typed)

    @property
    def is_qualifier(self) -> bool:
        return self.stem in _QUALIFIERS or self.stem in _SAME

    def strength(self, strengths: Mapping[str, float]) -> float:
        return max(likeness * strengths.get(other, 0.0) for other, likeness in self.synonyms.items())


def _is_light(word: str) -> bool:
    """A participle such as "returned" picks things out, though its verb says nothing."""
    return stem(word) in _LIGHT and (not word.endswith("ed") or word == "need")


def joints_in(text: str) -> int:
    return len(_JOINT.findall(text))


def polarity(words: Iterable[str]) -> tuple[bool, bool]:
    """Whether the words negate something, and whether they take something away."""
    said = set(words)
    return not _NEGATIONS.isdisjoint(said), not _REMOVALS.isdisjoint(said)


class Account:
    def __init__(
        self, prose: str, wording: Wording, similar: Callable[[list[str]], list[dict[str, float]]], members: Set[str]
    ) -> None:
        """`members` are the words of the methods and fields of the project's classes at hand."""
        typed = {stem(word): word for word in reversed(split_words(prose)) if word not in STOP_WORDS}
        stems = list(dict.fromkeys(keywords_of(prose)))
        fixed = _NEGATIONS | _QUALIFIERS | _LIGHT | _SAME.keys() | members
        loose = [word for word in stems if word not in fixed and word.isalpha()]
        synonyms = dict(zip(loose, similar([typed[word] for word in loose])))
        self.words = [
            Word(
                word,
                typed[word],
                wording.weight(word) * (_LIGHT_WEIGHT if _is_light(typed[word]) else 1.0),
                {**synonyms.get(word, {}), _SAME.get(word, word): 1.0, word: 1.0},
                word in wording,
            )
            for word in stems
        ]
        self.members = frozenset(word.stem for word in self.words if word.stem in members and not word.is_light)
        self.joints = joints_in(prose)
        clauses = ([word for word in keywords_of(clause) if word not in _LIGHT] for clause in _JOINT.split(prose))
        self._openers = {word for words in clauses for word in words[:1]}
        self._forbids = not self.joints and bool(_PROHIBITION.match(prose))
        self.negates, self.removes = polarity(stems)

    @property
    def is_plain(self) -> bool:
        """Whether it asks for calls alone: a bare sketch cannot hold a condition or a negation."""
        return not self.negates and not any(word.stem in ("if", "els", "otherwis", "onli") for word in self.words)

    def covered(self, strengths: Mapping[str, float]) -> float:
        """The share of the hint that is explained, by weight."""
        total = sum(word.weight for word in self.words)
        return sum(word.weight * word.strength(strengths) for word in self.words) / total if total else 1.0

    def unexplained(self, strengths: Mapping[str, float]) -> list[Word]:
        """A negation is judged by `contradicted`."""
        weighty = (word for word in self.words if not word.is_light and word.stem not in _NEGATIONS)
        return [word for word in weighty if word.strength(strengths) < EXPLAINED]

    def contradicted(self, description: Description) -> list[str]:
        """The hint's negations, if nothing in the description answers to them. "Keep what is not" may be "remove"."""
        sides = {polarity(phrase) for phrase in description.phrases}
        is_answered = any(negates or (removes and not self.removes) for negates, removes in sides)
        if not self.negates or (is_answered and not self._forbids):
            return []
        return [word.typed for word in self.words if word.stem in _NEGATIONS]

    def passed_over(self, description: Description, unexplained: list[Word]) -> list[str]:
        """The unexplained words that rule code out.

        Those are the names of the project's members, the verb of one of several clauses, a verb that destroys,
        and a word such as "previous".
        """
        has_more_clauses = self.joints > description.joints
        return [
            word.typed
            for word in unexplained
            if word.stem in self.members
            or word.stem in _SHIFTS
            or (word.stem in _DESTROYING and word is self.words[0])
            or (word.is_known and has_more_clauses and word.stem in self._openers)
        ]

    def flipped(self, description: Description) -> float:
        """The share of the description's phrases that keep what the hint takes away, or the other way round."""
        own = self.negates != self.removes
        sides = [polarity(phrase) for phrase in description.phrases]
        return sum((negates != removes) != own for negates, removes in sides) / len(sides)

    def narrower(self, description: Description) -> float:
        """The share of the description's phrases that have a kind of detail which the hint does not."""
        said = {word.stem for word in self.words}
        unsaid = [group for group in _DETAILS if group.isdisjoint(said)]
        counts = (sum(not group.isdisjoint(phrase) for phrase in description.phrases) for group in unsaid)
        return max(counts, default=0) / len(description.phrases)

    def unheeded(self, description: Description) -> list[str]:
        """Qualifiers that the description has at most as a verb: "empty files" is not "empty a folder"."""
        described = {word for phrase in description.phrases for word in phrase[1:]}
        return [word.typed for word in self.words[1:] if word.is_qualifier and word.stem not in described]


class Query(NamedTuple):
    """A hint with labels that are known to exist, and words without typos."""

    hint: Hint
    prose: str
    labels: Labels
    account: Account

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.labels.keywords)
