"""From a hint to the documented methods that the place can call."""

from __future__ import annotations

from collections.abc import Iterable

from limner.engine.generate.account import Query
from limner.engine.generate.documented.manual import Manual
from limner.engine.generate.documented.summaries import Documented
from limner.engine.java.types import DEPRECATED, Method, Type
from limner.engine.snippet.place import Place


def methods_for(query: Query, place: Place, manuals: Iterable[Manual], most: int) -> list[tuple[Method, Documented]]:
    """At most so many summaries of each manual, each with its overloads."""
    words, resolver = [word.synonyms for word in query.account.words if not word.is_light], place.resolver
    return [
        (method, found)
        for manual in manuals
        for found in manual.search(words, most)
        if found.owner in resolver.index
        for method in resolver.index.methods_of(Type(found.owner), found.name)
        if len(method.params) == found.parameters and not method.flags & DEPRECATED
        if resolver.accessible(method, place.scope)
    ]
