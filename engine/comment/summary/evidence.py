"""Whether the code bears out a word: no name, number or opposite gets into a summary without it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from limner.engine.comment.name_sentence import reads_a_field
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import is_plain, key_of, leading_clauses, stems_of, tidy, words_of
from limner.engine.comment.summary.lexicon import RESERVED
from limner.engine.english.identifiers import FUNCTION_WORDS, PLAIN_VERBS, VERBS, word_set
from limner.engine.english.opposites import contrasts
from limner.engine.english.stems import rough_stem

_NUMBERS = dict(zip("zero two three four five six seven eight nine ten".split(), "0 2 3 4 5 6 7 8 9 10".split()))  # noqa: SIM905
_COMMONPLACE = stems_of(word_set("new value instance object number count name type all given current default string"))
_GUARANTEES = stems_of(
    word_set("private protected public static abstract deprecated synchronized unmodifiable immutable atomically")
)
_LITERALS = frozenset({"null", "true", "false", "this"})
_KEYWORDS = word_set("null true false case catch class break continue instanceof long boolean byte char double float")
_VERB_STEMS = stems_of(VERBS)
_GETTING, _SETTING = frozenset({"get", "return", "retrieve", "obtain", "fetch"}), frozenset({"set"})
_TESTING = stems_of(word_set("assert check ensure fail make test validate verify"))
_TELLING = word_set("determine find give indicate provide query report tell")
_NEVER_LAST = FUNCTION_WORDS - word_set("not it them this up on to from in with for of is be any all once only into")


class Support:
    def __init__(self, own: Profile, neighbours: Sequence[Neighbour], code: str) -> None:
        """`code` is the declaration's whole text; the profile has only the start of its body."""
        self._own, self._text = own, code
        self._names = frozenset(re.findall(r"[\w$]+", code)) | {own.declaration.owner} | _LITERALS
        self.stems = own.code | stems_of(self._names)
        self._borrowed: set[str] = set()  # words that a neighbour says because its own code has them
        self._foreign: set[str] = set()  # those of them that are its name, and the names that it quotes
        for neighbour in neighbours:
            other = Profile(neighbour.declaration)
            self._borrowed |= other.said & other.code
            subject = other.name[1:] if other.name and other.name[0] in _VERB_STEMS else other.name
            self._foreign |= other.said & (stems_of(filter(_is_word, other.body)) | frozenset(subject))
            self._foreign |= stems_of(token for token in other.tokens if token[0] == "`" and is_plain(key_of(token)))
        self._foreign -= _COMMONPLACE
        self._verdicts: dict[str, bool] = {}

    def allows(self, key: str, opening: bool = False) -> bool:
        """Of a token's key; `opening` if it is the first of the sentence."""
        if opening and not self._may_open(key):
            return False
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(key)
        return self._verdicts[key]

    def trimmed(self, tokens: Sequence[str]) -> list[str]:
        """The sentence, or its clauses before the first unsupported word, or nothing."""
        keys = [key_of(token) for token in tokens]
        fault = next((place for place, key in enumerate(keys) if not self.allows(key, place == 0)), None)
        if fault is None:
            return list(tokens)
        return leading_clauses(tokens, fault)

    def _may_open(self, key: str) -> bool:
        verb, own = PLAIN_VERBS.get(key, key), self._own.declaration
        if not key[0].isalpha():
            return False
        if own.is_test:
            return rough_stem(verb) in _TESTING or verb not in VERBS | self._own.name_set
        if rough_stem(verb) in self._own.name:
            return True
        if verb in _GETTING:
            return own.kind == "method" and own.returns != "void" and self._own.name[:1] != ("set",)
        if verb in VERBS and reads_a_field(own):
            return rough_stem(verb) in _TESTING or verb in _TELLING
        return verb not in _SETTING or self._own.name[:1] not in (("get",), ("is",), ("has",))

    def _judge(self, key: str) -> bool:
        if key in RESERVED:
            return False
        if key[0] in "\"'" and len(key) > 2:
            return key[1:-1] in self._text
        if key in _NUMBERS:
            counted = str(len(self._own.declaration.parameters)) == _NUMBERS[key] != "0"
            return counted or _NUMBERS[key] in self._names or rough_stem(key) in self.stems
        if not is_plain(key):
            names = re.findall(r"[\w$]+", key)
            return all(map(self._has_name, names)) if names else key in self._text
        return all(self._has_word(rough_stem(word)) for word in words_of(key))

    def _has_name(self, name: str) -> bool:
        """Quoted as it is, as the property behind a getter or setter, or as a part of this name or its owner's."""
        words = words_of(name)
        if name.isdigit():
            return name in self._names or name in words_of(self._own.declaration.name)
        own = self._own.declaration
        if name in self._names or any(_has_run(words_of(whole), words) for whole in (own.name, own.owner)):
            return True
        return bool(words) and stems_of(words) <= self._own.name_set and name[0].islower()

    def _has_word(self, word: str) -> bool:
        name = self._own.name_set
        if word in name:
            return True
        # Every predicate has `boolean` in its code, which says nothing of what it asks.
        supported = word in self.stems and word != "boolean"
        for mine, others in contrasts(word):
            if name & others and not name & mine:
                return False
            supported = supported or bool(self.stems & mine)
            if not supported and (self.stems & others or self._borrowed & mine):
                return False
        return supported or not (word in self._foreign or word in _GUARANTEES)


def _has_run(words: tuple[str, ...], run: tuple[str, ...]) -> bool:
    return len(run) > 1 and any(words[start : start + len(run)] == run for start in range(len(words)))


def _is_word(token: str) -> bool:
    """A one-word variable or method, which prose quotes without any mark."""
    return token.isalpha() and token.islower() and token not in VERBS | _KEYWORDS


def is_whole(keys: Sequence[str]) -> bool:
    """Whether a sentence could end here."""
    return len(keys) >= 2 and keys[-1] not in _NEVER_LAST and tidy(list(keys)) == list(keys)
