"""The members of the project's classes that a place's variables lead to, and those that a hint names."""

from __future__ import annotations

from limner.engine.english.stems import keywords_of
from limner.engine.java.generics import components
from limner.engine.snippet.place import Place

_PLATFORM = ("java.", "javax.", "org.w3c.", "android.")
_STEPS = 2
_ACCESSING = frozenset(keywords_of("get is has"))


def member_names(place: Place) -> list[str]:
    """Of accessors, fields and constants, nearest first."""
    index, types = place.resolver.index, [variable.type for variable in place.variables]
    seen, names = set[str](), list[str]()
    for _ in range(_STEPS):
        own = {part.name for type_ in types for part in components(type_) if not part.name.startswith(_PLATFORM)}
        infos = [info for info in map(index.find, sorted(own - seen)) if info]
        methods = [method for info in infos for group in info.methods.values() for method in group]
        fields = [field for info in infos for field in info.fields.values()]
        names += [*(method.name for method in methods if not method.params), *(field.name for field in fields)]
        types, seen = [*(method.returns for method in methods), *(field.type for field in fields)], seen | own
    return list(dict.fromkeys(names))


def variable_words(place: Place) -> set[str]:
    return {word for variable in place.variables for word in keywords_of(variable.name)}


def named_members(place: Place, text: str) -> dict[frozenset[str], str]:
    """By their words, the members all of whose words the text says. A variable's own words name the variable.

    Constants are left out: an `else` covers one without naming it.
    """
    said, named = set(keywords_of(text)) - variable_words(place), dict[frozenset[str], str]()
    for name in member_names(place):
        if (words := frozenset(keywords_of(name)) - _ACCESSING) and words <= said and not name.isupper():
            named.setdefault(words, name)
    return named
