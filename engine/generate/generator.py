"""From a hint in a body to snippets that are likely to be right, and that javac has accepted."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.generate.hint.comment import HintComment, hint_at
from limner.engine.generate.hint.parse import HintError, parse_hint
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sources import all_sources
from limner.engine.java.javac.compiler import Compiler
from limner.engine.java.lexer import lex
from limner.engine.java.syntax import JavaFile
from limner.engine.java.types import CLASS
from limner.engine.snippet.checker import MOST_SUGGESTIONS, SnippetChecker, Suggestion, UncheckedError
from limner.engine.snippet.safety import is_drastic
from limner.engine.workspace import Workspace

__all__ = ["Answer", "Generator", "HintError", "Suggestion"]

#: Nothing less likely is offered.
LEAST_CHANCE = 0.5
#: Once a candidate this likely has compiled, the slower sources are not asked.
SURE_CHANCE = 0.85
_NEAR_CHANCE = 0.3
_MOST_CHECKED = 8
_MOST_NAMED_WORDS = 6


class Answer(NamedTuple):
    """Best first. Where there is none for a hint, `reason` is a sentence that says why."""

    suggestions: list[Suggestion]
    reason: str = ""


class Generator:
    def __init__(self, workspace: Workspace, compiler: Compiler, models: Path | None = None, threads: int = 1) -> None:
        self.checker = SnippetChecker(workspace, compiler)
        self.resources = Resources(workspace, models, threads)
        self.sources = all_sources()
        # Names of sources and of models: for measuring what each adds.
        self.without: Collection[str] = ()
        self._lock = threading.Lock()

    def load(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        self.resources.workspace.load_method_tables(budget, progress)
        progress("Loading the hint models", None)
        self.load_encoder()

    def load_encoder(self) -> None:
        """Also after `limner setup` has fetched it. The first time, encoding the cookbook takes some seconds."""
        self.resources.load_encoder()
        for source in self.sources:
            source.load(self.resources)

    def status(self) -> dict[str, Any]:
        return {"problem": "; ".join(dict.fromkeys(self.resources.problems)) or None}

    def suggest(self, file: JavaFile, offset: int, budget: Budget, invoked: bool = True) -> Answer:
        """Empty off a hint. Raises `HintError` for a hint that is too long or has an unknown label."""
        comment = hint_at(file, offset, invoked=invoked)
        return self.suggest_for(file, comment, budget) if comment else Answer([])

    def suggest_for(self, file: JavaFile, comment: HintComment, budget: Budget) -> Answer:
        request = self.request_for(file, comment)
        return self.answer(request, budget) if request else Answer([], "No statement can stand where this hint is.")

    def request_for(self, file: JavaFile, comment: HintComment) -> Request | None:
        hint, place = parse_hint(comment.text), self.checker.place(file, comment.start, comment.end)
        return Request(place, hint, self.resources, self.without) if place else None

    def answer(self, request: Request, budget: Budget, least: float = LEAST_CHANCE) -> Answer:
        found: list[Candidate] = []
        verdicts: dict[str, Suggestion | None] = {}
        unresolved = _unresolved(request)
        try:
            for source in self.sources:
                if source.name not in request.without and not budget.spent():
                    with self._lock:
                        proposed = source.propose(request, budget)
                        found += (one for one in proposed if not one.code or unresolved <= {*lex(one.code)})
                    if self._compiled(request, _likely(found, SURE_CHANCE), verdicts, budget, 1):
                        break
            passed = self._compiled(request, _likely(found, least), verdicts, budget, MOST_SUGGESTIONS)
        except UncheckedError as error:
            return Answer([], str(error))
        if unresolved and not passed:
            return Answer([], f"The type of \u201c{min(unresolved)}\u201d was not found. `limner doctor` may say why.")
        return Answer(passed, "" if passed else _why_not(found, budget))

    def _compiled(
        self, request: Request, codes: list[str], verdicts: dict[str, Suggestion | None], budget: Budget, most: int
    ) -> list[Suggestion]:
        passed: dict[str, Suggestion] = {}
        for code in codes:
            if len(passed) == most:
                break
            try:
                if code not in verdicts:
                    verdicts[code] = self.checker.check(request.place, code, request.hint.text, budget)
            except UncheckedError:
                if not any(verdicts.values()):
                    raise
            if made := verdicts.get(code):
                passed.setdefault(made.title, made)
        return list(passed.values())


def _unresolved(request: Request) -> set[str]:
    """The variables that the hint spells, but whose classes are missing. Code without them does something else."""
    place, words = request.place, set(re.findall(r"[\w$]+", request.hint.prose))
    named = (each for each in place.visible if each.name in words and each.name not in FUNCTION_WORDS)
    index = place.resolver.index
    return {name for name, type_, _ in named if not type_.is_known or (type_.kind == CLASS and type_.name not in index)}


def _likely(candidates: Iterable[Candidate], least: float) -> list[str]:
    """Likeliest first. Code that deletes, overwrites, exits or connects has to account for the whole hint."""
    kept = [one for one in candidates if one.chance >= least and not (one.unexplained and is_drastic(one.code))]
    return list(dict.fromkeys(one.code for one in sorted(kept, key=lambda one: -one.chance)))[:_MOST_CHECKED]


def _why_not(candidates: list[Candidate], budget: Budget) -> str:
    if budget.spent():
        return "Time ran out before any code was found for this hint. Ask again."
    if _likely(candidates, LEAST_CHANCE):
        return "There was code for this hint, but none that is safe and compiles here."
    near = [one for one in candidates if one.chance >= _NEAR_CHANCE] or [one for one in candidates if one.unexplained]
    nearest = min(near, key=lambda one: (len(one.unexplained), -one.chance), default=None)
    # The nearest recipe also leaves over words that the grammar knows well.
    foreign = next((one.unexplained for one in candidates if one.source == "compose" and not one.code), None)
    left = [word for word in (nearest.unexplained if nearest else ()) if foreign is None or word in foreign]
    if left := left or list(foreign or ()):
        words = ", ".join(f"\u201c{word}\u201d" for word in left[:_MOST_NAMED_WORDS])
        return f"No code is sure to do what this hint asks. Not understood: {words}."
    return "No code is sure to do what this hint asks. Name the variables that it is about, or split it into steps."
