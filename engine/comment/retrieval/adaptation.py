"""A neighbour's sentence, with the neighbour's names replaced by this declaration's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.sentences import is_plain, key_of, tokens_of, words_of
from limner.engine.english.identifiers import ABBREVIATIONS, PLAIN_VERBS, VERBS, third_person
from limner.engine.english.stems import rough_stem

Words = tuple[str, ...]
_IDENTIFIER = re.compile(r"[\w$]+")
_NOT_SAID = frozenset({"is", "has", "to", "as", "of", "with", "on", "for", "new"})


def adapt(neighbour: Declaration, own: Declaration) -> list[str]:
    renamed = _renamings(neighbour, own)
    changes = list(_changes(words_of(neighbour.name), words_of(own.name)))
    tokens = [_rename(token, renamed, changes) for token in tokens_of(neighbour.summary)]
    if own.family == "method" and neighbour.owner != own.owner and len(words_of(neighbour.owner)) > 1:
        changes.append((words_of(neighbour.owner), words_of(own.owner)))
    for old, new in changes:
        tokens = _reword(tokens, old, new)
    return tokens


def is_made_up(token: str, neighbour: Declaration, own: Declaration) -> bool:
    """Whether `adapt` has built a type's name out of words, with nothing to show that there is such a type."""
    if is_plain(key_of(token)) and not token.startswith("`"):
        return False
    types = (own.returns, *own.supertypes, *(parameter.type for parameter in own.parameters))
    known = _IDENTIFIER.findall(" ".join((neighbour.summary, own.name, own.owner, *types, *own.body)))
    return any(name[0].isupper() and name not in known for name in _IDENTIFIER.findall(token))


def _renamings(neighbour: Declaration, own: Declaration) -> dict[str, str]:
    pairs = [(neighbour.name, own.name), (neighbour.owner, own.owner), (neighbour.returns, own.returns)]
    pairs += zip(neighbour.supertypes, own.supertypes)
    if len(neighbour.parameters) == len(own.parameters):
        for theirs, mine in zip(neighbour.parameters, own.parameters):
            pairs += [(theirs.name, mine.name), (theirs.type, mine.type)]
    heads = [(_head(old), _head(new)) for old, new in pairs]
    kept = {new for _, new in heads} | {_head(part) for p in own.parameters for part in (p.name, p.type)}
    return {old: new for old, new in reversed(heads) if old not in kept and len(new) > 1 and new != "void"}


def _head(text: str) -> str:
    found = _IDENTIFIER.match(text)
    return found[0] if found else ""


def _changes(old: Words, new: Words) -> Iterator[tuple[Words, Words]]:
    """The runs of words in which two names differ. The verb is a run of its own."""
    if old and new and old[0] != new[0] and {old[0], new[0]} <= VERBS | _NOT_SAID:
        if old[0] in VERBS and new[0] in VERBS:
            yield old[:1], new[:1]
        old, new = old[1:], new[1:]
    if old == new:
        return
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if change in ("replace", "delete"):
            yield old[start:end], new[new_start:new_end]
        elif change == "insert" and start < len(old):
            yield old[start : start + 1], new[new_start : new_end + 1]
        elif change == "insert" and start > 1:
            yield old[start - 1 :], new[new_start - 1 :]


def _rename(token: str, renamed: dict[str, str], changes: Sequence[tuple[Words, Words]]) -> str:
    if is_plain(key_of(token)) and not token.startswith("`"):
        return token

    def replacement(found: re.Match[str]) -> str:
        name = found[0]
        if name in renamed:
            return renamed[name]
        words = changed = list(words_of(name))
        for old, new in changes if name.isalpha() and not name.isupper() else ():
            changed = _reword(changed, old, new)
        if changed == words or not changed:
            return name
        camel = "".join(word.capitalize() for word in changed)
        return camel if name[0].isupper() else camel[0].lower() + camel[1:]

    return _IDENTIFIER.sub(replacement, token)


def _reword(tokens: list[str], old: Words, new: Words) -> list[str]:
    stems, wanted = [rough_stem(token.lower()) for token in tokens], [rough_stem(word) for word in old]
    result, place = [], 0
    while place < len(tokens):
        if stems[place : place + len(old)] == wanted and (place or new):
            result += _inflected(new, old, [token.lower() for token in tokens[place : place + len(old)]], place == 0)
            place += len(old)
        else:
            result.append(tokens[place])
            place += 1
    return result


def _inflected(new: Words, old: Words, said: list[str], opens: bool) -> list[str]:
    """`new`, in the manner in which the sentence said `old`."""
    words = list(new)
    if any(ABBREVIATIONS.get(short) == long for short, long in zip(old, said)):
        words = [ABBREVIATIONS.get(word, word) for word in words]
    if opens and PLAIN_VERBS.get(said[0]) == old[0] and words[0] in VERBS:
        words[0] = third_person(words[0])
    return words
