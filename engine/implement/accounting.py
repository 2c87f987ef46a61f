"""Whether a body accounts for what its declaration says, and does nothing more."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from limner.engine.english.stems import STOP_WORDS, rough_stem
from limner.engine.english.words import split_words
from limner.engine.implement.stub import Stub
from limner.engine.java.generics import components
from limner.engine.java.lexer import TOKEN

_FILLER = STOP_WORDS | frozenset(
    """get gets return returns returned method whether if true false otherwise value values current currently object
    instance getter setter accessor property attribute field inherit doc used all any new compute computes calculate
    calculates obtain obtains retrieve retrieves tell tells check checks test tests indicate indicates determine
    determines provide provides provided convenience simple simply null find finds convert converts change changes form
    perform performs consist consists function""".split()  # noqa: SIM905
)
# In a name, a participle picks things out: `deleteReturnedParcels`.
_FILLER_OF_NAMES = frozenset(word for word in _FILLER if not word.endswith("ed"))
# Words that code says without spelling them.
_IMPLIED = [
    (re.compile(code), frozenset(map(rough_stem, words.split())))
    for code, words in {
        r"[\w\]]=(?!=)": "set with assign store specify define update change",
        r"=true;": "enable mark on",
        r"=false;": "disable reset clear off",
        r"=(?:null|0);": "reset clear",
        r"\bnew |\b(?:this|super)\(": "create make build construct constructor of from to as",
        r"\.(?:size\(|length\b|count\()": "count number size length many",
        r"\.contains|!=null|!.*\.isEmpty\(|>0": "has have contain exist set present",
        r"\.(?:add|put|push|append)\w*\(": "add append register put insert with",
        r"\.(?:remove|delete)\w*\(": "remove delete unregister",
        r"\.clear\(": "reset remove delete",
        r"\.(?:get|find)\w*\(": "find get lookup load fetch",
        r"->|::": "lambda",
        r"\.(?:matches|replaceAll|replaceFirst|split|matcher)\(": "regex regular expression pattern",
        r"\.max\(": "greatest largest biggest highest maximum",
        r"\.min\(": "least smallest lowest minimum",
        r"\+": "add plus sum total increment",
        r"[\w)]-": "minus subtract difference decrement",
    }.items()
]
# What a Javadoc says of the values that may occur, and not of what the body does.
_ASIDES = re.compile(
    r"(?i)\((?:[^()]*)\)|\b(?:by )?defaults?\b(?! to an? (?:empty|new))[^.;]*|\b(?:e\.g|i\.e|for example|such as)\b.*"
    r"|\b(?:whether )?or not\b|\b(?:never|not|non-?|cannot be|(?:must|may|should|will) not be) ?null\b"
    r"|\b(?:or )?null (?:if|when|for|to)\b[^.;]*|\b(?:since|deprecated)\b[^.;]*|\bfalse (?:if|when|otherwise)\b[^.;]*"
)
_NEGATIONS = frozenset({"not", "no", "never", "without", "non", "none", "unless", "except", "neither", "nor"})
_NEGATES = re.compile(r"!|\bfalse\b|==(?:null|0)|isEmpty|noneMatch|(?<![a-z])[Nn]o[nt]?(?![a-z])|negate|[a-z]No")
_NUMBER = re.compile(r"(?<![\w.-])\d+(?!\w|\.\d)")
_NUMBER_WORDS = {"two": "2", "three": "3", "four": "4", "five": "5", "ten": "10", "twice": "2", "half": "2"}
# Each of these changes what a body has to do, wherever in the description it stands.
_DEMANDS = frozenset(
    map(
        rough_stem,
        """copy clone snapshot unmodifiable immutable sorted reversed distinct trimmed stripped rounded capped clamped
        uppercase lowercase upper lower capitalized normalized escaped encoded lazily recursively""".split(),  # noqa: SIM905
    )
)
_CONDITIONAL = re.compile(
    r"(?i)\b(?:only if|only when|unless|or (?:else )?(?:an? |the )?[\w\"]+(?: \w+)? (?:if|when))\b"
)
_CONDITIONAL_CHANGE = re.compile(r"(?i)\b(?:if|unless|only when|provided)\b")
_OF_THE_RESULT = re.compile(r"(?i)\b(?:copy|unmodifiable|immutable|snapshot)\b")
_BRANCHES = re.compile(r"\?|\bif\(|orElse|OrDefault|requireNonNullElse|IfAbsent")
_REMOVAL = re.compile(r"\b(?:remove|clear|delete|drop|purge|destroy|truncate|evict)(?![a-z])\w*\(")
_WIPING = re.compile(r"\b(?:delete|remove)All\(\)")
_ASKS_REMOVAL = frozenset(
    map(
        rough_stem,
        """remove clear delete drop purge destroy truncate evict reset unregister deregister discard clean cleanup close
        dispose pop take empty unset release erase forget cancel without detach keep retain invalidate""".split(),  # noqa: SIM905
    )
)
_ACCESSOR = re.compile(r"return (?:this\.)?[\w$]+;|(?:[\w$]+\.)?[\w$]+=[\w$]+;(?:return this;)?")
_SHORTEST_PREFIX = 3


class Account(NamedTuple):
    """The words of substance that a body leaves unexplained. Nothing with `faults` is offered."""

    name_left: tuple[str, ...]
    summary_left: tuple[str, ...]
    faults: tuple[str, ...]


class Accountant:
    def __init__(self, stub: Stub) -> None:
        self._stub = stub
        self._summary = _ASIDES.sub(" ", stub.description.summary)
        self.name_words = [] if stub.is_constructor else _substance(stub.name, _FILLER_OF_NAMES)
        self.summary_words = _substance(self._summary)

    def account(self, body: str, explains: str = "") -> Account:
        """`body` is compacted. Either the name or the summary has to be explained whole, and all that qualifies it."""
        said = self._said_by(body, explains)
        name_left, summary_left = (_left(words, said) for words in (self.name_words, self.summary_words))
        is_told = not name_left or (self.summary_words and not summary_left)
        faults = [*(() if is_told else summary_left or name_left), *self._unmet(body, explains, said)]
        if (removal := _REMOVAL.search(body)) and _ASKS_REMOVAL.isdisjoint(_stems(self._stub.asked)):
            faults += [] if _REMOVAL.search(explains + "(") or "new " in body else [removal[0]]
        faults += name_left if _WIPING.search(body) else ()
        return Account(name_left, summary_left, tuple(dict.fromkeys(faults)))

    def _said_by(self, body: str, explains: str) -> set[str]:
        stub, tokens = self._stub, set(TOKEN.findall(body))
        types = [*(type_ for name, type_ in stub.field_types.items() if name in tokens), stub.fields.returns]
        types += [one for one, name in zip(stub.fields.parameters, stub.parameters) if name in tokens]
        implied = (words for code, words in _IMPLIED if code.search(body))
        negated = [f"{prefix}{word}" for word in split_words(body) for prefix in ("un", "in")] if "!" in body else []
        return _stems(" ".join([body, explains, stub.owner, *types, *negated])).union(*implied)

    def _unmet(self, body: str, explains: str, said: set[str]) -> list[str]:
        """Numbers, negations, conditions and the like."""
        stub, summary = self._stub, self._summary
        words = split_words(f"{'' if stub.is_constructor else stub.name} {summary}")
        demanded = [word for word in split_words(summary) if rough_stem(word) in _DEMANDS | self._element_words]
        # Of a flag's accessors, the Javadoc says what the flag means.
        is_flag = "boolean" in f"{stub.fields.returns} {stub.fields.parameters}".lower()
        if is_flag and _ACCESSOR.fullmatch(body):
            words, demanded, summary = split_words(stub.name), [], ""
        else:
            rest = " ".join(_ASIDES.sub(" ", text) for text in (*stub.description.details[:1], stub.description.result))
            demanded += _OF_THE_RESULT.findall(rest) if stub.fields.returns != "void" else []
        unmet = list(_left(demanded, said))
        numbers = [*_NUMBER.findall(summary), *(word for word in words if word in _NUMBER_WORDS)]
        unmet += [one for one in numbers if rough_stem(one) not in said and _NUMBER_WORDS.get(one) not in said]
        if not _NEGATES.search(body) and _NEGATIONS.isdisjoint(split_words(explains)):
            unmet += [word for word in words if word in _NEGATIONS and rough_stem(word) not in said]
        conditional = _CONDITIONAL if stub.fields.returns != "void" else _CONDITIONAL_CHANGE
        if (condition := conditional.search(summary)) and not _BRANCHES.search(body):
            unmet += [] if conditional.search(explains) or rough_stem(condition[0]) in _stems(body) else [condition[0]]
        return unmet

    @cached_property
    def _element_words(self) -> frozenset[str]:
        """The properties and constants by which a Javadoc may pick some elements of a collection that is returned."""
        index, returns = self._stub.resolver.index, self._stub.returns
        element = index.element_of(returns)
        info = index.find(element.name) if not element.name.startswith("java.") else None
        fields = list(info.fields.values()) if info else []
        kinds = (index.find(part.name) for field in fields for part in components(field.type))
        constants = [name for kind in kinds if kind and "values" in kind.methods for name in kind.fields]
        whole = [name for name in (*(field.name for field in fields), *constants) if len(split_words(name)) == 1]
        return frozenset(_stems(" ".join(_substance(" ".join(whole)))))


def _substance(text: str, filler: frozenset[str] = _FILLER) -> list[str]:
    return list(dict.fromkeys(word for word in split_words(text) if word not in filler and word not in _NEGATIONS))


def _stems(text: str) -> set[str]:
    return {rough_stem(word) for word in split_words(text)}


def _left(words: Iterable[str], said: set[str]) -> tuple[str, ...]:
    """`dir` explains "directory", and `filename` both "file" and "name"."""

    def is_said(stem: str) -> bool:
        longer = (one for one in said if min(len(one), len(stem)) >= _SHORTEST_PREFIX)
        return stem in said or any(one.startswith(stem) or one.endswith(stem) or stem.startswith(one) for one in longer)

    return tuple(word for word in words if not is_said(rough_stem(word.lower())))
