"""A declaration as the hints that a developer might have typed in its body."""

from __future__ import annotations

import re
from typing import NamedTuple

from limner.engine.english.identifiers import PLAIN_VERBS
from limner.engine.english.stems import rough_stem, stem
from limner.engine.english.words import split_words
from limner.engine.implement.stub import Stub
from limner.engine.java.types import ENUM, STATIC, VOID, Field, Type

# How far a name is trusted, alone and beside a Javadoc that was not understood and may say more.
_KNOWN_FORM = 0.9, 0.7
_BARE_WORDS = 0.75, 0.5
# In a larger class, a few bare words can be read as something, whatever they are.
_MOST_FIELDS, _MOST_METHODS = 12, 15
# Hints say what and not how. Accounting still asks the body for the means.
_MEANS = re.compile(r"(?i),? (?:by )?using (?:an? |the )?(?:lambda|regex|regular expression|stream)s?(?: function)?$")
_QUERY = re.compile(r"([a-z]+?)((?:[A-Z]\w*?)?)(?<!Order)(?<!Sorted)(?<!Grouped)By([A-Z]\w*?)(?:OrderBy([A-Z]\w*))?")
_QUERY_VERBS = {
    **dict.fromkeys(("find", "get", "list", "search", "select", "query", "filter", "fetch", "load"), "{}"),
    **dict.fromkeys(("delete", "remove"), "remove the {}"),
    **dict.fromkeys(("exists", "has", "contains"), "whether there are any {}"),
    "count": "count the {}",
}
# A property's suffix, and what it says of the property and the parameters that it takes.
_OPERATORS = {
    "GreaterThanEqual": "is at least {}",
    "LessThanEqual": "is at most {}",
    "GreaterThan": "is greater than {}",
    "LessThan": "is less than {}",
    "Above": "is greater than {}",
    "Below": "is less than {}",
    "Between": "is between {} and {}",
    "After": "is after {}",
    "Before": "is before {}",
    "Containing": "contains {}",
    "Contains": "contains {}",
    "StartingWith": "starts with {}",
    "EndingWith": "ends with {}",
    "IgnoreCase": "equals {} ignoring case",
    "NotNull": "is not null",
    "Null": "is null",
    "True": "is true",
    "False": "is false",
    "NotIn": "is not in {}",
    "In": "is in {}",
    "Not": "is not {}",
    "": "is {}",
}
_GIVING = frozenset({"get", "calculate", "calc", "compute", "find", "list", "fetch"})
_MEASURES = frozenset({"total", "sum", "average", "max", "min"})


class HintText(NamedTuple):
    """Code for `text` is right for the method with `trust` times its own chance. It rewords the name or the Javadoc."""

    text: str
    trust: float
    is_name: bool = False


def hint_texts(stub: Stub) -> list[HintText]:
    """The fullest first."""
    told = stub.description
    texts = []
    if summary := _as_request(told.summary):
        if stub.returns != VOID:
            texts += [f"{summary}, or throw {exception} {condition}" for exception, condition in told.throws[:1]]
        texts.append(_MEANS.sub("", summary))
    if told.result and not told.summary.endswith(told.result):
        texts.append(_as_request(f"Returns {told.result}"))
    found = [HintText(text, 1.0) for text in texts]
    if not stub.is_constructor:
        name = _Name(stub)
        found += [
            HintText(text, trust[bool(summary)], True)
            for text, trust in ((name.filled_in(), _KNOWN_FORM), (name.bare(), _BARE_WORDS))
        ]
    return list({one.text: one for one in reversed(found) if one.text}.values())[::-1]


def _as_request(sentence: str) -> str:
    """ "Tells whether it is paid" becomes "whether it is paid", and "Adds a line" "add a line"."""
    sentence = re.sub(
        r"(?i)^this (?:method|function) |[,;]? (?:and )?(?:false otherwise|otherwise false)$", "", sentence
    )
    sentence = re.sub(
        r"(?i)^(?:returns? true|tells?|tests?|indicates?|determines?) (?:if|whether|when) ", "whether ", sentence
    )
    sentence = re.sub(r"(?i)(?<=\w) or not$|[,;]? \(?(?:never|not) null\)?$", "", sentence)
    sentence = re.sub(
        r"(?i)\b(?:an?|the) (?:given|specified) (?=(?:list|array|map|set|string|text)s?\b)", "the ", sentence
    )
    first, space, rest = sentence.partition(" ")
    first = first.lower() if first[1:].islower() else first
    return PLAIN_VERBS.get(first, first) + space + rest


class _Name:
    """A name leaves out what the class makes plain: the collection that it is about, or the field with the state."""

    def __init__(self, stub: Stub) -> None:
        self._stub, self._index = stub, stub.resolver.index
        self._words = split_words(stub.name) or [stub.name]
        self._variables = {
            name: type_
            for name, type_, declared in stub.place.variables
            if not (isinstance(declared, Field) and declared.flags & STATIC and name.isupper())
        }
        self._fields = {name: type_ for name, type_ in self._variables.items() if name not in stub.parameters}

    def filled_in(self) -> str:
        """Empty for a name of no known form."""
        query = _QUERY.fullmatch(self._stub.name)
        if query and query[1] in _QUERY_VERBS:
            return self._query(*query.groups(""))
        return self._change(*self._words) if self._stub.returns == VOID else self._answer(self._without_verb)

    def bare(self) -> str:
        """Not a lone noun: that asks for a property, and never for a recipe that happens to have the word."""
        if len(self._fields) > _MOST_FIELDS or len(self._stub.siblings) > _MOST_METHODS:
            return ""
        text = " ".join(self._without_verb)
        is_property = any(_stems(name) == _stems(text) for name in self._fields) or self._words[0] == "set"
        is_plural = self._element(self._stub.returns).is_known and self._fields
        return text if not is_property and (self._stub.parameters or " " in text or is_plural) else ""

    @property
    def _without_verb(self) -> list[str]:
        return self._words[len(self._words) > 1 and self._words[0] in _GIVING :]

    def _query(self, verb: str, noun: str, conditions: str, order: str) -> str:
        """As Spring Data reads `findByAuthorAndPagesGreaterThanOrderByTitleDesc`."""
        left, said = list(self._stub.parameters), []
        for piece in re.split(r"(?<=[a-z])(And|Or)(?=[A-Z])", conditions):
            suffix = next(suffix for suffix in _OPERATORS if piece.endswith(suffix) and piece != suffix)
            count = _OPERATORS[suffix].count("{}")
            if piece in ("And", "Or"):
                said.append(f"{piece.lower()} whose")
            elif count > len(left):
                return ""
            else:
                named = " ".join(split_words(piece.removesuffix(suffix).removesuffix("Is")))
                said.append(f"{named} {_OPERATORS[suffix].format(*left[:count])}")
                del left[:count]
        words = [word for word in split_words(noun) if word not in ("all", "first", "one")]
        subject = self._subject(words, split_words(conditions)) or self._returned_kind()
        if left or not subject:
            return ""
        text = f"{subject} whose {' '.join(said)}"
        if order:
            keys = " ".join(split_words(order)).replace(" desc", " descending").replace(" asc", "")
            text += f", sorted by {keys}"
        is_single = _QUERY_VERBS[verb] == "{}" and not self._element(self._stub.returns).is_known
        return f"the first of the {text}" if is_single else _QUERY_VERBS[verb].format(text)

    def _answer(self, words: list[str]) -> str:
        verb, *rest = words
        given, holder = self._stub.parameters, self._container(rest)
        if verb in ("has", "contains") and len(given) == 1:
            return f"whether {holder} contains {given[0]}" if holder and not self._is_map(holder) else ""
        if given:
            return ""
        if verb == "has" and (holder or self._field(rest)):
            return f"whether {holder} is not empty" if holder else f"whether {self._field(rest)} is not null"
        if verb == "has":
            return (subject := self._subject(rest, rest)) and f"whether there are any {subject}"
        if verb == "is":
            field = self._state([word for word in rest if word != "not"])
            return field and f"whether {field} is {' '.join(rest)}"
        if "count" in (verb, words[-1]) or words[:2] == ["number", "of"]:
            counted = [word for word in words if word not in ("count", "number", "of")]
            return (subject := self._subject(counted, counted)) and f"count the {subject}"
        if verb in _MEASURES and rest and not holder:
            return (subject := self._subject([], rest)) and f"{' '.join(words)} of the {subject}"
        return ""

    def _change(self, verb: str, *named: str) -> str:
        given, rest = self._stub.parameters, [word for word in named if word != "all"]
        holder = self._container(rest)
        if verb in ("add", "remove") and holder and len(given) == 1 and not self._is_map(holder):
            many = "all of " * self._element(self._variables.get(given[0], VOID)).is_known
            return f"{verb} {many}{given[0]} {'to' if verb == 'add' else 'from'} {holder}"
        if given:
            return ""
        if verb in ("remove", "delete") and rest and not holder:
            return (subject := self._subject(rest, rest)) and f"remove the {subject}"
        state = [word for word in named if word != "as"] if verb == "mark" else self._words
        return (field := self._state(state)) and f"set {field} to {self._constant(self._fields[field], state)}"

    def _subject(self, words: list[str], properties: list[str]) -> str:
        """From `active users` or `active`, "active users": the collection whose elements have such `properties`."""
        for at in range(len(words)):
            if holder := self._container(words[at:]):
                return " ".join([*words[:at], holder])
        wanted = {rough_stem(word) for word in properties}
        holders = [name for name, type_ in self._fields.items() if self._element(type_).is_known]
        holders = [
            name for name in holders if not wanted or wanted & self._properties(self._element(self._fields[name]))
        ]
        return " ".join([*words, holders[0]]) if len(holders) == 1 else ""

    def _returned_kind(self) -> str:
        """For elements that no field holds, and a repository may."""
        returns = self._stub.returns
        kind = returns.args[0] if len(returns.args) == 1 else returns
        return (
            "" if kind.is_primitive or kind.name.startswith("java.") else f"{' '.join(split_words(kind.simple_name))}s"
        )

    def _container(self, words: list[str]) -> str:
        """The one collection or map that the words name, or whose elements they name."""
        wanted = [rough_stem(word) for word in words]
        holders = {name: element for name, type_ in self._fields.items() if (element := self._element(type_)).is_known}
        by_name = [name for name in holders if _stems(name) in (wanted, [*wanted, "list"], [*wanted, "map"])]
        found = by_name or [name for name, element in holders.items() if _stems(element.simple_name) == wanted]
        return found[0] if len(found) == 1 and words else ""

    def _field(self, words: list[str]) -> str:
        named = (name for name, type_ in self._fields.items() if split_words(name) == words and not type_.is_primitive)
        return next(named, "")

    def _state(self, words: list[str]) -> str:
        """The one field of an enum's type that has a constant for the words."""
        found = [name for name, type_ in self._fields.items() if self._constant(type_, words)]
        return found[0] if len(found) == 1 else ""

    def _constant(self, type_: Type, words: list[str]) -> str:
        info = None if type_.dims else self._index.find(type_.name)
        constants = [field.name for field in info.fields.values() if field.flags & ENUM] if info else []
        return next((name for name in constants if list(map(stem, split_words(name))) == list(map(stem, words))), "")

    def _properties(self, element: Type) -> set[str]:
        info = self._index.find(element.name)
        fields = list(info.fields.values()) if info and not element.name.startswith("java.") else []
        names = [*(info.methods if info and fields else ()), *(field.name for field in fields)]
        kinds = (self._index.find(field.type.name) for field in fields)
        names += [name for kind in kinds if kind and kind.flags & ENUM for name in kind.fields]
        return {word for name in names for word in _stems(name)}

    def _is_map(self, name: str) -> bool:
        return self._index.extends(self._variables[name], "java.util.Map")

    def _element(self, type_: Type) -> Type:
        """Of a map, its values."""
        mapping = self._index.supertypes(type_).get("java.util.Map")
        return mapping.args[1] if mapping and mapping.args else self._index.element_of(type_)


def _stems(name: str) -> list[str]:
    return [rough_stem(word) for word in split_words(name)]
