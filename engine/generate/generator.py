"""From a hint in a body to ranked snippets that javac has accepted."""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice, repeat
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from limner.engine.budget import Budget
from limner.engine.english.encoder import SentenceEncoder, is_encoder_installed
from limner.engine.errors import LimnerError
from limner.engine.generate.hint.inputs import context_for
from limner.engine.generate.hint.parse import HintError, parse_hint
from limner.engine.generate.hint.request import Request, request_for
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.generate.ranking import Candidate, score, worth_offering
from limner.engine.generate.sources.api import ApiSearch
from limner.engine.generate.sources.api_names import ApiNames, WordTables
from limner.engine.generate.sources.candidates import Candidates, Proposal
from limner.engine.generate.sources.drafting import Draft, draft
from limner.engine.generate.sources.filling import Filler
from limner.engine.generate.sources.ged import SketchModel
from limner.engine.generate.sources.recipes import RecipeIndex
from limner.engine.generate.sources.safety import is_safe, with_charsets
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import find_jdk, jdk_classes
from limner.engine.java.javac.compiler import CompileOptions, Compiler
from limner.engine.java.repair import mend_other_lines
from limner.engine.java.syntax import JavaFile, name_of
from limner.engine.java.text import Edit
from limner.engine.java.types import VOID, Type
from limner.engine.sketch.concretise.context import Context
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.cookbook import shipped_recipes
from limner.engine.sketch.labels import Labels
from limner.engine.snippet.place import Place, hint_at, place_at
from limner.engine.workspace import Workspace

__all__ = ["Draft", "Generator", "HintError", "Suggestion"]

MOST_SUGGESTIONS = 3
_MOST_DRAFTS = 14
_GED_SKETCHES = 16
_SEARCH_SECONDS = 3.0
_CHARSET_OVERLOADS_SINCE = 11
_Model = TypeVar("_Model")


class Suggestion(NamedTuple):
    """`code` is the snippet without its indent. `edits` put it in place of the hint, with its imports."""

    title: str
    code: str
    edits: list[Edit]


class Generator:
    def __init__(self, workspace: Workspace, compiler: Compiler, models: Path | None = None, threads: int = 1) -> None:
        self.workspace = workspace
        # Any of "cookbook", "ged", "api" and "lpn": for measuring what each adds.
        self.without: Collection[str] = ()
        self._compiler = compiler
        self._models = models
        self._threads = threads
        self._word_tables = WordTables()
        self._problems: list[str] = []
        self._lock = threading.RLock()

    def load(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        progress("Loading the hint models", None)
        with self._lock:
            _ = self._recipes, self._conversions, self.sketch_model, self.code_model
        self.load_encoder()
        self.workspace.load_method_tables(budget, progress)
        with self._lock:
            self._word_tables.names(self.workspace.method_tables(None))

    def status(self) -> dict[str, Any]:
        return {"problem": "; ".join(self._problems) or None}

    def suggest(self, file: JavaFile, offset: int, budget: Budget, invoked: bool = True) -> list[Suggestion]:
        """Best first; none off a hint, or for one that matches nothing. Raises `HintError` for an unknown label."""
        if hint_at(file, offset, invoked=invoked) is None:
            return []
        mended = mend_other_lines(file, offset)
        comment = hint_at(mended, offset, invoked=invoked)
        site = comment and place_at(self.workspace.resolver(mended), comment.start, comment.end)
        if not comment or not site or not site.is_in_body:
            return []
        return self.checked(file, self.drafts(site, comment.text, budget), budget)

    def drafts(self, site: Place, text: str, budget: Budget) -> list[Draft]:
        """Best first, and different in substance."""
        budget = budget.within(_SEARCH_SECONDS)
        request = self.request(site, text)
        ranked = [
            (c.concrete.program, score(c.signals)) for c in worth_offering(self.candidates(site, request, budget))
        ]
        names: dict[Type, str | None] = {}
        if ranked and site.wanted == VOID != ranked[0][0].result and (filler := self._filler(site, request)):
            names[ranked[0][0].result] = filler.named(ranked[0][0], budget)
        made = (draft(site, program, points, names.get(program.result)) for program, points in ranked)
        return list(islice(_distinct(found for found in made if found), _MOST_DRAFTS))

    def request(self, site: Place, text: str) -> Request:
        with self._lock:
            usual = self.sketch_model.known if self.sketch_model else Labels()
            return request_for(parse_hint(text), site, self._recipes.wording, self._api_names(site), usual)

    def candidates(self, site: Place, request: Request, budget: Budget) -> list[Candidate]:
        if not any(request.labels):
            return []
        with self._lock:
            context = context_for(site, request.hint, request.words)
            maker = Candidates(request, context, self._recipes, self._conversions)
            found = [] if "cookbook" in self.without else list(maker.from_cookbook(budget))
            found += maker.from_sketches(self._proposals(site, request, context, budget), budget)
        filler = self._filler(site, request)
        return filler.refined(found, budget) if filler else found

    def checked(
        self, file: JavaFile, drafts: Iterable[Draft], budget: Budget, most: int = MOST_SUGGESTIONS
    ) -> list[Suggestion]:
        """The first `most` drafts that compile."""
        options = CompileOptions(*self.workspace.module_of(file.path))
        passed: list[Draft] = []
        for first in _distinct(drafts):
            if len(passed) == most or budget.spent():
                break
            for attempt in filter(None, (first, first.fallback)):
                if self._compiler.check(file, [attempt.edits], options, budget)[0].ok:
                    passed.append(attempt)
                    break
        titles = [found.title for found in passed]
        return [
            Suggestion(d.title if titles.count(d.title) == 1 else _as_title(d.code), d.code, d.edits) for d in passed
        ]

    def load_encoder(self) -> None:
        """Once `limner setup` has fetched it. The first time, encoding the cookbook's phrases takes some seconds."""
        if is_encoder_installed() and (encoder := self._opened(lambda _, threads: SentenceEncoder(threads))):
            self._recipes.use(encoder)

    def _proposals(self, site: Place, request: Request, context: Context, budget: Budget) -> list[Proposal]:
        model = None if "ged" in self.without else self.sketch_model
        predicted = dict(model.predict(request.labels, _GED_SKETCHES, budget)) if model else {}
        proposals = [Proposal(sketch, "ged", likelihood) for sketch, likelihood in predicted.items()]
        if "api" not in self.without:
            editing = name_of(site.scope.callable) if site.scope.callable else ""
            search = ApiSearch(context, self._api_names(site), self._recipes.wording, editing)
            found = [sketch for sketch in search.sketches(request) if sketch not in predicted]
            likelihoods = model.score(request.labels, found) if model and found else repeat(-math.inf)
            proposals[:0] = [Proposal(sketch, "api", likelihood) for sketch, likelihood in zip(found, likelihoods)]
        proposals = [proposal for proposal in proposals if is_safe(proposal.sketch, request)]
        if (self.workspace.module_of(site.file.path).release or math.inf) < _CHARSET_OVERLOADS_SINCE:
            return proposals
        return [proposal._replace(sketch=with_charsets(proposal.sketch, context.index)) for proposal in proposals]

    def _api_names(self, site: Place) -> ApiNames:
        return self._word_tables.names(self.workspace.method_tables(site.file.path))

    def _filler(self, site: Place, request: Request) -> Filler | None:
        return Filler(self.code_model, site, request) if "lpn" not in self.without and self.code_model else None

    @cached_property
    def sketch_model(self) -> SketchModel | None:
        return self._opened(SketchModel.open)

    @cached_property
    def code_model(self) -> CodeModel | None:
        return self._opened(CodeModel.open)

    def _opened(self, open_model: Callable[[Path | None, int], _Model]) -> _Model | None:
        """A model that does not load is reported, and the other sources answer without it."""
        try:
            return open_model(self._models, self._threads)
        except LimnerError as error:
            self._problems.append(str(error))
            return None

    @cached_property
    def _jdk(self) -> TypeIndex:
        return TypeIndex([jdk_classes(self.workspace.jdk or find_jdk())])

    @cached_property
    def _recipes(self) -> RecipeIndex:
        return RecipeIndex(shipped_recipes(), self._jdk)

    @cached_property
    def _conversions(self) -> Conversions:
        return Conversions(self._jdk)


def _distinct(drafts: Iterable[Draft]) -> Iterator[Draft]:
    seen: set[object] = set()
    for found in drafts:
        keys = {re.sub(r"\s", "", found.code), found.substance} - {None}
        if seen.isdisjoint(keys):
            seen.update(keys)
            yield found


def _as_title(code: str) -> str:
    """For snippets that make the same calls, only the code tells them apart."""
    text = " ".join(code.split())
    return text if len(text) <= 120 else text[:119] + "…"
