"""Whether each claim of a sentence is backed: its verb, the verb's object, and every phrase after that.

A sentence passes if it rewords a statement that is known to be true: the name's, or a fact's. It may change the verb
for one that means the same. To a verb with a bare object it may add phrases that name the declaration's own type and
parameters in a relation that the verb has to them. Of a longer fact it must keep every phrase, in its order.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.phrases import NOUNS_TOO, head_of, indefinite, is_plural, name_words, this
from limner.engine.comment.sentences import is_plain, key_of, stems_of, tokens_of, words_of
from limner.engine.english.identifiers import ARTICLES, FUNCTION_WORDS, PLAIN_VERBS, VERBS, word_set
from limner.engine.english.stems import rough_stem

Stems = tuple[str, ...]

# Verbs that mean the same, with the prepositions that tie the declaration's type, and a parameter, to the object.
_VERBS = {
    "return get retrieve obtain": ("of for", "for"),
    "set": ("of for on", "to"),
    "add": ("to", ""),
    "append": ("to", ""),
    "remove delete": ("from", "for"),
    "create construct instantiate": ("", "with from for using"),
    "build make": ("", "from for"),
    "calculate compute": ("of", "for"),
    "find locate": ("in", "for"),
    "check verify validate": ("", ""),
    "clear reset": ("of", ""),
}
_ASKING = re.compile(
    r"(?:returns? (?:whether(?: or not)?|true if)|(?:check|test|determine|indicate|tell)s? (?:whether(?: or not)?|if)) "
    r"(.*?)(?: [,;] false otherwise| [,;] otherwise false)?"
)
_DETERMINERS = ARTICLES | {"this"}
_GIVEN = word_set("given specified supplied provided")
_LINKS = word_set("of for on to from with using in")
_STYLE = _DETERMINERS | _GIVEN | _LINKS
_STYLE |= word_set(", ; whether or not true if false otherwise new instance current number object value")
_ASKING_VERBS = word_set("check test determine indicate tell")
_TO_A_FIELD = re.compile(r"((?:add|append|remove)s the given [\w ]+ (?:to|from)) the (?!given)(?:\w+ )?(\w+s|list|set)")


def stated(own: Declaration, facts: Facts) -> list[str]:
    """Sentences for a body that one fact sums up."""
    work = facts.of(Kind.CHANGES, Kind.CALLS, Kind.RETURNS, Kind.RETURNS_INSTEAD, Kind.TRUE_IF, Kind.SKIPS)
    if own.kind != "method" or not facts.whole or len(work) != 1 or work[0].condition != "":
        return []
    opening = {Kind.CHANGES: "", Kind.RETURNS: "returns ", Kind.TRUE_IF: "returns whether "}.get(work[0].kind)
    if opening is None:
        return []
    held = _TO_A_FIELD.fullmatch(work[0].text) if "static" not in own.modifiers else None
    return [opening + work[0].text, *([f"{held[1]} {this(own.owner)}"] if held else [])]


class Claims:
    """`statements` say the name, and `facts` what the body does."""

    def __init__(self, own: Declaration, statements: Iterable[str], facts: Iterable[str] = ()) -> None:
        self._own = own
        texts = [part for text in statements for part in (text, text.partition(" for the given ")[0]) if part]
        known = [[key_of(token) for token in tokens_of(text)] for text in facts]
        self._statements = [[key_of(token) for token in tokens_of(text)] for text in dict.fromkeys(texts)]
        self._statements += filter(_has_a_bare_object, known)
        owner = name_words(own.owner) if "static" not in own.modifiers and this(own.owner) != "this object" else ()
        self._owner = {_stems(owner[start:]) for start in range(len(owner)) if _opens_a_noun(owner[start:])}
        names = [words_of(text) for p in own.parameters for text in (p.name, head_of(p.type))]
        self._parameters = {_stems(words) for words in names if len("".join(words)) > 2}
        self._facts = {self._gist(keys) for keys in known}
        every = [*self._statements, *known]
        self._keys = {key for keys in every for key in keys}
        verbs = [verb for keys in every for verb in synonyms(keys[0])]
        self._words = stems_of([own.owner, *verbs, *_ASKING_VERBS, *self._keys])
        self._words |= {stem for term in self._parameters for stem in term}

    def may_hold(self, key: str) -> bool:
        """Whether any backed sentence could have this word. It keeps a search from wasting its beam."""
        return key in _STYLE or key in self._keys or (bool(words_of(key)) and stems_of([key]) <= self._words)

    def backs(self, keys: Sequence[str]) -> bool:
        if len(keys) < 2:
            return False
        return self._gist(keys) in self._facts or any(self._rewords(list(keys), known) for known in self._statements)

    def _gist(self, keys: Sequence[str]) -> tuple[str, ...]:
        """The sentence with one spelling for its verb, for "given" and for the declaration's type."""
        asked = _ASKING.fullmatch(" ".join(keys))
        gist, rest = (["whether"], asked[1].split()) if asked else (synonyms(keys[0])[:1], list(keys[1:]))
        while rest:
            gist.append("given" if (key := rest.pop(0)) in _GIVEN and gist[-1] == "the" else key)
            if key == "this":
                del rest[: max((n for n in range(1, len(rest) + 1) if _stems(rest[:n]) in self._owner), default=0)]
        return tuple(gist)

    def _rewords(self, keys: list[str], statement: list[str]) -> bool:
        if known := _ASKING.fullmatch(" ".join(statement)):
            asked = _ASKING.fullmatch(" ".join(keys))
            return bool(asked) and self._same_clause((asked or known)[1].split(), known[1].split())
        if PLAIN_VERBS.get(keys[0], keys[0]) not in synonyms(statement[0]):
            return False
        verb = PLAIN_VERBS.get(statement[0], statement[0])
        to_owner, to_parameter = next((links for verbs, links in _VERBS.items() if verb in verbs.split()), ("", ""))
        if verb not in ("return", "get", "set") and self._own.body:
            to_owner = ""  # `addVisit` may add to a pet and not to this owner, which only the facts can tell
        if verb in ("return", "get") and self._own.parameters and _GIVEN.isdisjoint(keys):
            to_owner = ""  # it may be the argument's value, and not this object's
        said = keys[1:]
        for _ in range(3):
            if self._same_object(said, statement[1:]):
                return True
            cut = max((place for place, key in enumerate(said) if key in _LINKS), default=0)
            link, phrase = said[cut], said[cut + 1 :]
            is_owner = (
                link in to_owner.split() and phrase[:1] in (["this"], ["the"]) and _stems(phrase[1:]) in self._owner
            )
            is_given = link in to_parameter.split() and phrase[:1] == ["the"] and not _GIVEN.isdisjoint(phrase[1:2])
            is_given = is_given and _stems(phrase[2:]) in self._parameters
            if not cut or not (is_owner or is_given) or _stems(phrase[1 + is_given :])[-1] in _stems(said[:cut]):
                return False
            said, to_owner, to_parameter = said[:cut], to_owner * is_given, to_parameter * is_owner
        return False

    def _same_clause(self, said: list[str], known: list[str]) -> bool:
        return said[0] in _DETERMINERS and self._content(said) == self._content(known)

    def _same_object(self, said: list[str], known: list[str]) -> bool:
        if not said or not known or (said[0] in _DETERMINERS) < (known[0] in _DETERMINERS):
            return False
        if any(key in _DETERMINERS | _GIVEN for key in said[2:]) and len(said) != len(known):
            return False
        if self._own.kind == "method" and _indefinites(said[1:]) > _indefinites(known[1:]):
            return False  # "to a list", for "to the given list"
        if said[0] in ("a", "an") and indefinite(said[-1]) == said[-1]:
            return False  # "a text"
        if known[0] in ("a", "an") and said[0] == "the" and _GIVEN.isdisjoint(said):
            return False
        is_given = not _GIVEN.isdisjoint(said)
        if is_given and _GIVEN.isdisjoint(known) and self._content(said) not in self._parameters:
            return False
        if known[0] in ("the", "this") and said[0] in ("a", "an") and (_GIVEN.isdisjoint(known) or is_plural(said[-1])):
            return False
        if (said[0] == "this") != (known[0] == "this") and not (said[0] == "the" and known[0] == "this"):
            return False
        mine, wanted = self._content(said), self._content(known)
        if self._own.kind == "constructor":
            bare = tuple(stem for stem in mine if stem not in _stems(["new", "instance", "object", "of"]))
            is_worded = re.fullmatch(
                r"an? (?:new )?(?:instance(?: of (?:an? )?\S+)?|\S+(?: instance| object)?)", " ".join(said)
            )
            return bool(is_worded) and bare in (wanted[1:], ()) and said[-1] != "new"
        counted = _stems(["number", "of", *known[1:-1]]) if known[-1] == "count" and is_plural(said[-1]) else None
        is_reading = not self._own.parameters and self._own.returns != "void" and said[1:2] == ["current"]
        agrees = is_plural(said[-1]) == is_plural(known[-1]) or not is_plain(said[-1])
        return mine == counted or (agrees and mine[is_reading:] == wanted)

    def _content(self, keys: Sequence[str]) -> Stems:
        stems = _stems(key for key in keys if key not in _DETERMINERS and key not in _GIVEN)
        longest = max((term for term in self._owner if stems[: len(term)] == term), key=len, default=())
        return stems[len(longest) - 1 :] if longest and self._own.kind == "method" and keys[0] == "this" else stems


def with_another_verb(sentence: str) -> list[str]:
    """The sentence with the other usual verb for its work, if there is one."""
    others = (("Returns the ", "Gets the "), ("Creates a new ", "Constructs a new "))
    return [sentence.replace(usual, other, 1) for usual, other in others if sentence.startswith(usual)]


def _has_a_bare_object(keys: Sequence[str]) -> bool:
    return keys[1:2] == ["the"] and bool(keys[2:]) and all(_is_noun(key) for key in keys[2:])


def _opens_a_noun(words: Sequence[str]) -> bool:
    """Not "this generate key", of a `GenerateKey`."""
    return len(words) == 1 or words[0] not in VERBS - NOUNS_TOO


def _indefinites(keys: Sequence[str]) -> int:
    return sum(key in ("a", "an") for key in keys)


def _is_noun(key: str) -> bool:
    return key.isalpha() and is_plain(key) and key not in FUNCTION_WORDS


def synonyms(verb: str) -> list[str]:
    verb = PLAIN_VERBS.get(verb, verb)
    return next((verbs.split() for verbs in _VERBS if verb in verbs.split()), [verb])


def _stems(keys: Iterable[str]) -> Stems:
    return tuple(rough_stem(word) for key in keys for word in words_of(key))
