"""How a hint's words differ from a precedent's, and which names and literals that swaps in the code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from limner.engine.english.identifiers import word_set
from limner.engine.english.opposites import opposed
from limner.engine.english.stems import STOP_WORDS, stem
from limner.engine.english.words import split_words
from limner.engine.generate.hint.parse import string_literal, unescape
from limner.engine.generate.hint.tokens import number_in
from limner.engine.java.lexer import KEYWORDS, LEXEME

_PIECE = re.compile(r"""("[^"]*"|(?<!\w)'[^']+'(?!\w))|((?:(?<!\w)-)?\d+(?:\.\d+)?)(?!\w)|([\w$]+|[<>!=]=?|[+*])""")
_CONTRACTION = re.compile(r"(?i)n['\u2019]t\b|(?<=\bcan)not\b|(?<=\bdo)nt\b|\bnon\b")
_IDLE = re.compile(r"(?i)['\u2019](?:s|re|ve|ll|d)\b|^(?:and |ok,? )?now\b")
_FILLER = (STOP_WORDS | word_set("also again just finally let us todo")) - {"or"}
# One of these turns a request into another, so both texts have it or neither has.
_DECISIVE = frozenset(
    map(stem, word_set("not no never without unless except only or if before after < > <= >= == != !"))
)
_LONGEST_SWAP = 3


class Term(NamedTuple):
    """`key` is a word's stem or a literal's Java text."""

    key: str
    word: str

    @property
    def is_literal(self) -> bool:
        return self.key[0] in '"-' or self.key[0].isdigit()


Terms = tuple[Term, ...]
Swap = tuple[Terms, Terms]


@lru_cache(maxsize=4096)
def terms_of(text: str) -> Terms:
    terms: list[Term] = []
    for quoted, number, name in _PIECE.findall(_IDLE.sub("", _CONTRACTION.sub(" not", text))):
        if quoted:
            terms.append(Term(string_literal(unescape(quoted[1:-1])), quoted))
        else:
            terms += [Term(number, number)] if number else _terms_of_name(name)
    return tuple(terms)


@lru_cache(maxsize=1 << 14)
def _terms_of_name(name: str) -> Terms:
    words = (word for word in split_words(name) or [name] if word not in _FILLER)
    return tuple(Term(stem(word) if (count := number_in(word)) is None else str(count), word) for word in words)


def keys_of(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset(term.key for term in terms)


def keys_in_code(code: str) -> frozenset[str]:
    """Its literals, and the words of its names and texts."""
    keys = set()
    for lexeme in set(LEXEME.findall(code)):
        if lexeme[0] in "\"'":
            keys |= {f'"{lexeme[1:-1]}"', *keys_of(terms_of(lexeme[1:-1]))}
        elif lexeme[0].isdigit():
            keys |= {number := lexeme.rstrip("LlFfDd"), f"-{number}"}
        elif lexeme[0].isalpha() or lexeme[0] in "_$":
            keys |= keys_of(_terms_of_name(lexeme))
    return frozenset(keys)


def likeness(one: Set[str], other: Set[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


class Agreement(NamedTuple):
    """`added` are the hint's keys that the precedent's words lack, and `dropped` the reverse, swaps aside."""

    likeness: float
    swaps: tuple[Swap, ...]
    added: frozenset[str]
    dropped: frozenset[str]


def agreement(hint: str, said: str, code: str) -> Agreement | None:
    """None where the hint may ask for something other than `code`, of which `said` was said."""
    ours, theirs, in_code = terms_of(hint), terms_of(said), keys_in_code(code)
    asked, known = keys_of(ours), keys_of(theirs)
    swaps = tuple(swap for swap in _differences(theirs, ours) if _can_swap(swap, asked, in_code, code))
    added = asked - known - keys_of(term for _, new in swaps for term in new)
    dropped = known - asked - keys_of(term for old, _ in swaps for term in old)
    is_turned = {_direction(hint), _direction(said)} == {"to", "from"} or opposed(added, dropped)
    if is_turned or not _DECISIVE.isdisjoint(asked ^ known) or any(Term(key, "").is_literal for key in dropped):
        return None
    # "Copy the source to the target" has the words of its reverse.
    shared = asked & known & in_code
    orders = {tuple(dict.fromkeys(term.key for term in terms if term.key in shared)) for terms in (ours, theirs)}
    return Agreement(likeness(asked, known), swaps, added, dropped) if len(orders) == 1 else None


def _direction(text: str) -> str:
    words = split_words(text)
    return "to" * ("to" in words or "into" in words) + "from" * ("from" in words)


def _differences(old: Terms, new: Terms) -> Iterable[Swap]:
    matcher = SequenceMatcher(None, [term.key for term in old], [term.key for term in new], autojunk=False)
    for operation, *ends in matcher.get_opcodes():
        before, after = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        if operation == "replace" and len(before) == len(after) and any(term.is_literal for term in before):
            yield from (((one,), (other,)) for one, other in zip(before, after))
        elif operation == "replace":
            yield before, after


def _can_swap(swap: Swap, asked: Set[str], in_code: Set[str], code: str) -> bool:
    old, new = swap
    if max(len(old), len(new)) > _LONGEST_SWAP or not keys_of(old) <= in_code - asked or keys_of(new) <= in_code:
        return False
    changed = [lexeme for lexeme in LEXEME.findall(code) if swapped(lexeme, [swap]) != lexeme]
    if any(term.is_literal for term in old + new):
        is_like_for_like = len(old + new) == 2 and old[0].is_literal and new[0].is_literal
        # A number that stands twice may mean two things.
        is_text = [term.key[0] == '"' for term in old + new]
        return is_like_for_like and (all(is_text) or (not any(is_text) and len(changed) == 1)) and bool(changed)
    return bool(changed)


def swapped(lexeme: str, swaps: Sequence[Swap]) -> str:
    """A literal or a name of the precedent, as the hint would have it."""
    for old, new in swaps:
        if old[0].is_literal:
            if lexeme == old[0].key or (lexeme[0].isdigit() and lexeme[:-1] == old[0].key and lexeme[-1] in "LlFfDd"):
                return new[0].key + lexeme[len(old[0].key) :]
        elif lexeme not in KEYWORDS and (changed := _with_words(lexeme, old, new)) != lexeme:
            return changed
    return lexeme


def _with_words(lexeme: str, old: Terms, new: Terms) -> str:
    def respell(found: re.Match[str]) -> str:
        before, after = lexeme[: found.start()][-1:], lexeme[found.end() :][:1]
        if after.islower() or (before.isalpha() and (found[0][0].islower() or before.isupper())):
            return found[0]
        words = [term.word for term in new]
        if found[0].isupper() and lexeme.isupper():
            return "_".join(words).upper()
        joined = " ".join(words) if lexeme[0] == '"' else words[0] + "".join(map(str.capitalize, words[1:]))
        return joined[0].upper() + joined[1:] if found[0][0].isupper() else joined

    return re.sub("[_ ]?".join(re.escape(term.word) for term in old), respell, lexeme, flags=re.IGNORECASE)
