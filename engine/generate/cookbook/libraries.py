"""Whether a library's recipes may be offered at a place, and how readily."""

from __future__ import annotations

from collections.abc import Iterable

from limner.engine.generate.request import Request
from limner.engine.java.classes.index import TypeIndex
from limner.engine.sketch.cookbook import Recipe
from limner.engine.sketch.program import Program, invokes

# Added to the cost of binding a recipe. A jar that no file imports may be only another library's dependency.
_ASKED_FOR, _IN_THE_PROJECT, _UNUSED = -1.0, 0.0, 0.8


def is_on_classpath(recipe: Recipe, names: Iterable[str], index: TypeIndex) -> bool:
    """`names` are those in the recipe's code."""
    classes = (found for name in names if name[0].isupper() for found in index.named(name))
    return any(name.startswith(recipe.library) for name in classes)


def has_every_member(program: Program) -> bool:
    """An older version of the library may lack one."""
    return all(call.method for call in invokes(program.body))


def reluctance(recipe: Recipe, request: Request) -> float:
    is_named = recipe.called[0].lower() in request.hint.prose.lower()
    if is_named or any(entry.name.startswith(recipe.library) for entry in request.place.resolver.outline.imports):
        return _ASKED_FOR
    return _IN_THE_PROJECT if request.resources.workspace.imports(recipe.library) else _UNUSED
