"""Whether some words of a hint mean a name in the code, and what has to be assumed for that."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from limner.engine.english.encoder import SentenceEncoder
from limner.engine.english.identifiers import ABBREVIATIONS, FUNCTION_WORDS, word_set
from limner.engine.english.opposites import opposed
from limner.engine.english.thesaurus import thesaurus
from limner.engine.english.words import split_words
from limner.engine.generate.hint.tokens import Span, is_word

Words = tuple[str, ...]
Assumptions = tuple[str, ...]

_LONGEST_NAME = 5
_NEAR = 0.62
# Words of a name that people leave out, and words that they add to one.
_MINOR = frozenset("is has at on in of by to the my m all list set map date time count num number value str".split())  # noqa: SIM905
_MINOR |= word_set("kg grams km metres meters cm mm litres liters ml cents millis ms seconds minutes")
ADDED = word_set("count number amount value field flag date time address list level code string text figure")
_NEVER_IN_A_NAME = FUNCTION_WORDS - {"up", "of", "at", "on", "in", "by", "to", "per", "until", "from", "since", "other"}
_SHORT = ABBREVIATIONS | {"qty": "quantity", "amt": "amount", "pct": "percent", "avg": "average", "no": "number"}
_SHORT |= {"txn": "transaction", "tx": "transaction", "tire": "tyre", "liter": "litre", "license": "licence"}
_SHORT |= {"kilo": "kg", "kilogram": "kg", "kilometre": "km", "kilometer": "km", "centimetre": "cm", "centimeter": "cm"}
_DENIALS = word_set("no not non un never without")
_ODD_PLURALS = word_set("people children staff skus menus cpus gpus taxis apis uris kpis emojis")
_KINDS = ("", "inflected", "shortened", "synonym")


@lru_cache(maxsize=1 << 14)
def words_in(name: str) -> Words:
    return tuple(split_words(name)) or (name.lower(),)


@lru_cache(maxsize=1 << 12)
def said_in(span: Span) -> Words:
    """The words of a span that could be one name; none if it is too long or holds anything else."""
    if len(span) > _LONGEST_NAME or not all(map(is_word, span)):
        return ()
    if len(span) > 1 and span != ("no", *span[1:2]) and not _NEVER_IN_A_NAME.isdisjoint(span):
        return ()
    return tuple(word for token in span for word in words_in(token))


def is_plural(word: str) -> bool:
    return (word.endswith("s") and not word.endswith(("ss", "us", "is"))) or word in _ODD_PLURALS


def singular(word: str) -> str:
    if not word.endswith("s") or not is_plural(word) or len(word) < 3:
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes", "tuses")) else word[:-1]


@lru_cache(maxsize=1 << 16)
def kinship(said: str, own: str) -> int | None:
    """An index into `_KINDS`, or None for words that have nothing to do with each other."""
    if said == own:
        return 0
    if said in FUNCTION_WORDS or own in FUNCTION_WORDS:
        return None
    words = thesaurus()
    if words.root(said) == words.root(own):
        return 2 if said.endswith("ly") != own.endswith("ly") else 1
    short, long = sorted((words.root(said), words.root(own)), key=len)
    is_derived = len(short) >= 4 and long.startswith(short) and len(long) - len(short) <= 2
    if is_derived or _SHORT.get(singular(said), singular(said)) == _SHORT.get(singular(own), singular(own)):
        return 2
    return 3 if words.are_synonyms(said, own) else None


@lru_cache(maxsize=1 << 16)
def by_spelling(said: Words, name: Words) -> Assumptions | None:
    """Each said word has to be one of the name's; the name may have more."""
    if not said or not name:
        return None
    if "".join(said) == "".join(name):
        return ()
    if len(said) == 1 and len(name) > 1 and said[0] == "".join(word[0] for word in name):
        return None if said[0] in FUNCTION_WORDS else ("synonym",)
    if said[0] in FUNCTION_WORDS and said[0] != name[0]:
        return None
    left, assumed, paired = list(name), [], []
    for place, word in enumerate(said):
        kinds = [(kind, own) for own in left if (kind := kinship(word, own)) is not None]
        if kinds:
            kind, own = min(kinds)
            left.remove(own)
            paired.append(word)
            assumed += [_KINDS[kind]] if kind else []
        elif singular(word) in ADDED and place:
            assumed.append("inflected" if word == "time" else "added word")
        elif word != "of" or place == len(said) - 1:
            return None
    if FUNCTION_WORDS.issuperset(paired) or not _DENIALS.isdisjoint(left):
        return None
    for word in left:
        assumed.append("minor word" if word in _MINOR else "half a name" if word == name[-1] else "part of a name")
    return tuple(assumed)


class Linker:
    """`is_foreign` tells the words that neither the grammar nor any name has. Only those are matched by meaning."""

    def __init__(self, encoder: SentenceEncoder | None, is_foreign: Callable[[str], bool]) -> None:
        self._encoder = encoder
        self._is_foreign = is_foreign

    def link(self, said: Words, name: Words) -> Assumptions | None:
        found = by_spelling(said, name)
        if found is None and 0 < len(said) <= 2 and all(map(self._is_foreign, said)):
            return ("meaning",) if self.nearness(said, name) >= _NEAR else None
        return found

    def is_english(self, word: str) -> bool:
        return self._encoder is not None and self._encoder.knows(word)

    def nearness(self, said: Words, name: Words) -> float:
        """A cosine; 0 without the sentence encoder, and for opposites, which it takes for near."""
        return _nearness(self._encoder, said, name) if self._encoder and said and name else 0.0


@lru_cache(maxsize=1 << 14)
def _nearness(encoder: SentenceEncoder, said: Words, name: Words) -> float:
    cosine = float(_vector(encoder, " ".join(said)) @ _vector(encoder, " ".join(name)))
    roots = ({thesaurus().root(word) for word in words} for words in (said, name))
    return 0.0 if cosine >= _NEAR and opposed(*roots) else cosine


@lru_cache(maxsize=2048)
def _vector(encoder: SentenceEncoder, phrase: str) -> np.ndarray:
    return np.asarray(encoder.encode([phrase])[0])
