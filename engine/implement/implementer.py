"""Bodies for a method that has none yet: many sources, one ranking, one compiler check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.generator import Generator, HintError, Suggestion
from limner.engine.generate.hint.parse import parse_hint
from limner.engine.generate.lpn.layout import laid_out
from limner.engine.generate.lpn.methods import compact
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.generate.request import Request
from limner.engine.implement.ranking import Ranked, rank
from limner.engine.implement.sources.gathering import from_lpn, from_project, usable
from limner.engine.implement.stub import Candidate, Stub
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.snippet.place import Place

_MOST_CHECKED = 40
_CERTAIN = -1.0  # log-odds at which the slow sources are not asked
_LEAST = -7.0  # log-odds below which a body is not offered, even if it compiles
_CHECK_SHARE = 0.35  # of the time, kept for the compiler
_BY_NAME_ALONE = 0.4  # a name says less than a sentence, so its sketches are trusted less
_UNFINISHED = "// TODO"
_LONGEST_TITLE = 80


class LanguageModel(Protocol):
    def bodies(self, file: JavaFile, offset: int, budget: Budget) -> list[str]: ...


class Proposals(NamedTuple):
    stub: Stub
    resolver: Resolver
    candidates: list[Candidate]
    place: Place


class Implementer:
    def __init__(self, generator: Generator, language_model: LanguageModel | None) -> None:
        self._generator = generator
        self._language_model = language_model

    def suggest(self, file: JavaFile, offset: int, budget: Budget) -> list[Suggestion]:
        """Compiled bodies, best first; none unless `offset` is in a method whose body is empty or a stub."""
        proposals = self.propose(file, offset, budget.within(budget.remaining * (1 - _CHECK_SHARE)))
        return self.choose(proposals, budget) if proposals else []

    def propose(self, file: JavaFile, offset: int, budget: Budget) -> Proposals | None:
        stub = Stub.at(file, offset)
        place = self._generator.checker.place(file, stub.inside, file.end(stub.block) - 1) if stub else None
        if stub is None or place is None or budget.spent():
            return None
        workspace, model = self._generator.resources.workspace, self._generator.resources.model(CodeModel.open)
        resolver = workspace.resolver(file)
        quick = [*(from_lpn(stub, model, budget) if model else ()), *from_project(stub, resolver, workspace, budget)]
        proposals = Proposals(stub, resolver, usable(stub, resolver, quick), place)
        certain = [one for one in rank(stub, proposals.candidates, model)[:1] if one.signals.score() >= _CERTAIN]
        if not (certain and self._checked(proposals, certain, budget)):
            slow = [*self._from_sketches(proposals, budget), *self._from_language_model(stub, budget)]
            proposals.candidates.extend(usable(stub, resolver, slow))
        return proposals

    def choose(self, proposals: Proposals, budget: Budget) -> list[Suggestion]:
        ranked = rank(proposals.stub, proposals.candidates, self._generator.resources.model(CodeModel.open))
        likely = [one for one in ranked[:_MOST_CHECKED] if one.signals.score() >= _LEAST]
        return self._checked(proposals, likely, budget)

    def _checked(self, proposals: Proposals, ranked: Sequence[Ranked], budget: Budget) -> list[Suggestion]:
        stub = proposals.stub
        codes = (stub.with_comments(code) for body, _ in ranked if (code := laid_out(body)) is not None)
        found = self._generator.checker.checked(proposals.place, codes, f"{stub.fields.name} {stub.fields.doc}", budget)
        return [one._replace(title=_title(one.code)) for one in found]

    def _from_sketches(self, proposals: Proposals, budget: Budget) -> Iterator[Candidate]:
        stub = proposals.stub
        hint = stub.fields.doc or " ".join(split_words(stub.fields.name))
        with suppress(HintError):  # prose that happens to look like a label
            request = Request(proposals.place, parse_hint(hint), self._generator.resources)
            for place, found in enumerate(self._generator.answer(request, budget).suggestions):
                if _UNFINISHED not in found.code:
                    trust = 1 if stub.fields.doc else _BY_NAME_ALONE
                    yield Candidate(compact(found.given), "sketch", trust / (1 + place))

    def _from_language_model(self, stub: Stub, budget: Budget) -> Iterator[Candidate]:
        if self._language_model and not budget.spent():
            for place, code in enumerate(self._language_model.bodies(stub.file, stub.inside, budget)):
                yield Candidate(compact(code), "language_model", 1 / (1 + place))


def _title(code: str) -> str:
    line = " ".join(code.split())
    return f"Implement: {line if len(line) <= _LONGEST_TITLE else line[: _LONGEST_TITLE - 1] + '…'}"
