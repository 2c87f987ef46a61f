"""From a hint to the documented methods that the place can call."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from limner.engine.english.stems import keywords_of
from limner.engine.generate.account import Query
from limner.engine.generate.documented.manual import Manual, is_everyday
from limner.engine.generate.documented.summaries import Documented
from limner.engine.generate.sketching.api_search import is_off_limits
from limner.engine.java.types import DEPRECATED, OBJECT, Method, Type
from limner.engine.snippet.place import Place

_CLASS_NAME = re.compile(r"(?<!^)\b[A-Z]\w+|\b[A-Z]\w*[A-Z]\w*")


def classes_named(query: Query, place: Place) -> dict[str, str]:
    """The classes that the hint spells as Java does, and their supertypes, each with the name as it was typed."""
    index = place.resolver.index
    named = [(name, typed) for typed in _CLASS_NAME.findall(query.hint.prose) for name in index.named(typed)]
    return {owner: typed for name, typed in named for owner in index.supertypes(Type(name)) if owner != OBJECT.name}


def methods_for(
    query: Query, place: Place, manuals: Iterable[Manual], most: int, owners: Mapping[str, str] | None = None
) -> list[tuple[Method, Documented]]:
    """At most so many summaries of each manual, each with its overloads. `owners` are from `classes_named`."""
    resolver, spent = place.resolver, set(keywords_of(" ".join(owners.values()))) if owners else set()
    words = [word.synonyms for word in query.account.words if not word.is_light and word.stem not in spent]
    return [
        (method, found)
        for manual in manuals
        for found in manual.search(words, most, owners)
        if found.owner in resolver.index and not is_off_limits(found.owner)
        for method in resolver.index.methods_of(Type(found.owner), found.name)
        if len(method.params) == found.parameters and not method.flags & DEPRECATED
        if resolver.accessible(method, place.scope)
    ]


def is_within_reach(method: Method, query: Query, place: Place) -> bool:
    """Whether the hint names its class, or it is called on a variable, or it is a plain function."""
    if query.words.issuperset(keywords_of(method.owner.rpartition(".")[2])):
        return True
    if method.needs_receiver:
        return any(place.resolver.index.extends(variable.type, method.owner) for variable in place.variables)
    return is_everyday(method.owner) or not method.owner.startswith(("java.", "javax.", "org.w3c.", "com.sun."))
