"""From a hint to the query that the sources of sketches answer: its labels are checked, and its typos corrected."""

from __future__ import annotations

from collections.abc import Collection

from rapidfuzz import fuzz, process

from limner.engine.english.stems import keywords_of
from limner.engine.generate.account import Account, Query
from limner.engine.generate.cookbook.index import RecipeIndex
from limner.engine.generate.hint.members import member_names, variable_words
from limner.engine.generate.hint.parse import Hint, HintError
from limner.engine.generate.request import Request
from limner.engine.generate.sketching.api_names import api_names
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.java.types import CONSTRUCTOR, Type
from limner.engine.sketch.labels import Labels

_NEAREST = 3


def query_for(hint: Hint, request: Request, recipes: RecipeIndex) -> Query:
    """Raises `HintError` for a label that names nothing. The GED's labels are preferred as corrections."""
    place, wording = request.place, recipes.wording
    names, model = api_names(request.resources, place.file.path), request.resources.model(SketchModel.open)
    usual = model.known if model else Labels()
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
    prose = wording.corrected(
        hint.prose, lambda word: word in in_scope or names.has_word(word) or recipes.describes(word)
    )
    keywords = tuple(dict.fromkeys(keywords_of(prose)))
    labels = Labels(tuple(dict.fromkeys(calls)), tuple(dict.fromkeys(types)), keywords)
    return Query(hint, prose, labels, Account(prose, wording, recipes.similar, request.derived(_member_words)))


def _member_words(request: Request) -> frozenset[str]:
    return frozenset(keywords_of(" ".join(member_names(request.place)))) - variable_words(request.place)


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
