"""Code that is like what was asked for: a recipe, and a method of the project."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from textwrap import dedent

from limner.engine.english.stems import keywords_of
from limner.engine.errors import LimnerError
from limner.engine.generate.cookbook.index import recipes_of
from limner.engine.generate.lpn.methods import body_of, is_stub
from limner.engine.generate.request import Request
from limner.engine.generate.sketching.query import query_for
from limner.engine.java.generics import components
from limner.engine.java.lexer import with_line_feeds, without_comments
from limner.engine.java.secrets import code_holds_secret
from limner.engine.java.syntax import JavaFile, name_of, text_of, walk
from limner.engine.snippet.statements import INDENT
from limner.engine.writer.outlines import reached

# An example that is only a little like the request misleads, and takes time to read.
_NEAR = 0.7
_COVERED = 0.6
_SHORTEST, _LONGEST = 40, 420
_MOST_FILES = 12
_LARGEST_FILE = 60_000
_MOST_RECIPES = 5


def examples_for(request: Request) -> list[str]:
    words = set(keywords_of(request.hint.prose))
    return [*islice(_recipes(request, words), 1), *islice(_methods(request, words), 1)] if words else []


def _recipes(request: Request, words: set[str]) -> Iterator[str]:
    recipes = request.resources.shared(recipes_of)
    at_hand = {part.simple_name for type_ in reached(request.place) for part in components(type_)}
    query = query_for(request.hint, request, recipes)
    for entry, nearness in recipes.likeliest(query, {}, at_hand, _MOST_RECIPES):
        recipe, covered = entry.recipe, len(words & entry.description.strengths.keys()) / len(words)
        is_near = nearness >= _NEAR if recipes.has_encoder else covered == 1
        if is_near and len(recipe.body) <= _LONGEST:
            given = recipe.signature.partition("run(")[2].partition(")")[0]
            yield f"// {recipe.hints[0]}{f', given {given}' * bool(given)}\n{recipe.body.strip()}"


def _methods(request: Request, words: set[str]) -> list[str]:
    """Best first. One that holds a secret is left out whole."""
    found = []
    own = request.place.method
    for file in _nearby(request):
        for node in walk(file.root, ("method_declaration",)):
            if node.type == "method_declaration" and node != own and len(text := text_of(node)) <= _LONGEST:
                covered = len(words.intersection(keywords_of(text))) / len(words)
                if (
                    covered >= _COVERED
                    and _is_worth_showing(body_of(node))
                    and not code_holds_secret(text, name_of(node))
                ):
                    lines = with_line_feeds(file.source.indent_at(file.start(node)) + without_comments(text))
                    found.append((-covered, len(text), dedent(lines.expandtabs(len(INDENT)))))
    return [text for _, _, text in sorted(found)]


def _is_worth_showing(body: str) -> bool:
    return len(body) >= _SHORTEST and not is_stub(body)


def _nearby(request: Request) -> Iterator[JavaFile]:
    """This file, those of the types at hand, and the others of its folder."""
    place, workspace = request.place, request.resources.workspace
    yield place.file
    own = place.file.path and workspace.key(place.file.path)
    declaring = [workspace.source_of(part.name) for type_ in reached(place) for part in components(type_)]
    beside = [path for path in workspace.files() if own and path.parent == own.parent]
    for path in islice(dict.fromkeys(path for path in (*declaring, *beside) if path and path != own), _MOST_FILES):
        with suppress(LimnerError):
            if len(text := workspace.read(path)) <= _LARGEST_FILE:
                yield JavaFile(text, path)
