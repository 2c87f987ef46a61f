"""A hint as the sources of sketches see it: labels that are known to exist, and words without typos."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from limner.engine.english.stems import keywords_of
from limner.engine.english.wording import Wording
from limner.engine.generate.hint.parse import Hint, HintError
from limner.engine.generate.sketching.api_names import ApiNames
from limner.engine.java.types import CONSTRUCTOR, Type
from limner.engine.sketch.labels import Labels
from limner.engine.snippet.place import Place

_NEAREST = 3
_MOST_JOINTS = 2
_JOINT = re.compile(r"[,;]? (?:and then|then|and) |[,;] ", re.IGNORECASE)


class Query(NamedTuple):
    hint: Hint
    prose: str
    labels: Labels

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.labels.keywords)


def query_for(hint: Hint, place: Place, wording: Wording, names: ApiNames, usual: Labels) -> Query:
    """Raises `HintError` for a label that names nothing. `usual` labels are preferred as corrections."""
    types = [name.rpartition(".")[2] for name in hint.types]
    calls = []
    for label in hint.calls:
        *qualifier, name = label.split(".")
        types += [part for part in qualifier[-1:] if part[0].isupper()]
        if name != CONSTRUCTOR:
            calls.append(name)
    index = place.resolver.index
    if calls:
        near = [place.resolver.this_type(place.scope), *(variable.type for variable in place.variables)]
        near += [Type(name) for simple in types for name in index.named(simple)]
        own = {method.name for type_ in near for method in index.methods_of(type_)}
        methods = {*usual.calls, *own, *names.methods()}
        # A constructor is called by its class's name.
        types += [name for name in calls if name not in methods and index.named(name)]
        calls = [_known("call", name, usual.calls, methods) for name in calls if name not in types]
    types = [name if index.named(name) else _known("type", name, usual.types, index.simple_names()) for name in types]
    in_scope = {word for variable in place.variables for word in keywords_of(f"{variable.name} {variable.type}")}
    prose = wording.corrected(hint.prose, lambda word: word in in_scope or names.has_word(word))
    keywords = tuple(dict.fromkeys(keywords_of(prose)))
    return Query(hint, prose, Labels(tuple(dict.fromkeys(calls)), tuple(dict.fromkeys(types)), keywords))


def clauses(query: Query) -> Iterator[tuple[Query, Query]]:
    """The ways to read an English hint as one step and then another."""

    def part(prose: str) -> Query:
        return Query(query.hint, prose.strip(), Labels(keywords=tuple(dict.fromkeys(keywords_of(prose)))))

    joints = [] if query.hint.has_labels else list(_JOINT.finditer(query.prose))
    for joint in joints[-_MOST_JOINTS:]:
        first, second = part(query.prose[: joint.start()]), part(query.prose[joint.end() :])
        if first.words and second.words:
            yield first, second


def _known(kind: str, name: str, usual: Collection[str], every: Collection[str]) -> str:
    if name in usual:
        return name
    for names in (usual, every):
        if alike := sorted(
            (other for other in names if other.lower() == name.lower()), key=lambda other: other != name
        ):
            return alike[0]

    def likeness(wanted: str, other: str, **_: object) -> float:
        return fuzz.ratio(wanted.lower(), other.lower()) + 4 * (other in favoured)

    favoured = set(usual)
    nearest = [found for found, _, _ in process.extract(name, sorted(every), scorer=likeness, limit=_NEAREST)]
    raise HintError(f"{kind}:{name} is not a known label; the nearest are {', '.join(nearest)}")
