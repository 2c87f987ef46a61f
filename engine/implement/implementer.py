"""Bodies for a method that has none yet: those that are likely to be right, and that javac has accepted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.guards import Guards
from limner.engine.implement.ranking import Ranked, Ranking
from limner.engine.implement.sources import HINTS, SECOND_OPINION, Source, Tools, all_sources
from limner.engine.implement.stub import Stub
from limner.engine.java.syntax import JavaFile
from limner.engine.snippet.checker import MOST_SUGGESTIONS, Suggestion, UncheckedError

#: Nothing less likely is offered.
LEAST_CHANCE = 0.5
_SURE = 0.75
DOUBTFUL = 0.2  # below this, a second opinion would change nothing
_MOST_CHECKED = 6
_MOST_NAMED_WORDS = 6
_OUT_OF_TIME = "Time ran out before Limner found a body for this method. Ask again."


class Bodies(NamedTuple):
    """Best first, with the `ranked` bodies behind them. Where there is none for a stub, `reason` says why."""

    suggestions: list[Suggestion]
    ranked: Sequence[Ranked] = ()
    reason: str = ""


def is_sure(body: Ranked) -> bool:
    """No further round is held after such a body, and it may show unasked."""
    return body.chance >= _SURE or body.is_whole


class Implementer:
    def __init__(self, tools: Tools) -> None:
        self.tools = tools
        self.sources = all_sources()

    def suggest(self, file: JavaFile, offset: int, budget: Budget, *, unasked: bool = False) -> Bodies:
        """Empty unless `offset` is in a method whose body is empty or a stub. `unasked`, a sure body or none.

        Raises `UncheckedError` where the deadline or a fault of the compiler left it with nothing.
        """
        stub = Stub.at(file, offset, self.tools.checker)
        if stub is None:
            return Bodies([])
        attempt = _Attempt(self, stub, budget)
        return attempt.sure_body() if unasked else attempt.bodies()


class _Attempt:
    def __init__(self, implementer: Implementer, stub: Stub, budget: Budget) -> None:
        self._sources, self._tools, self._stub, self._budget = implementer.sources, implementer.tools, stub, budget
        self._ranking = Ranking(stub, self._tools.resources.model(CodeModel.open))
        self._guards = Guards(stub, self._tools, budget)
        self._verdicts: dict[str, Suggestion | None] = {}

    def bodies(self) -> Bodies:
        passed: list[tuple[Suggestion, Ranked]] = []
        ranked: list[Ranked] = []
        try:
            for round_, sources in groupby(self._sources, lambda source: source.round):
                if round_ == SECOND_OPINION and (passed or not self._is_in_doubt(ranked)):
                    break
                ranked = self._ranked_with(sources)
                passed = self._compiled([one for one in ranked if one.chance >= LEAST_CHANCE], MOST_SUGGESTIONS)
                if passed and is_sure(passed[0][1]):
                    break
        except UncheckedError:
            if not passed:
                raise
        reason = "" if passed else self._why_not(ranked)
        return Bodies([made for made, _ in passed], [one for _, one in passed], reason)

    def sure_body(self) -> Bodies:
        """Without the language model, which the keystrokes need. Only what could show goes to javac."""
        for _, sources in groupby((one for one in self._sources if one.round <= HINTS), lambda source: source.round):
            likely = (one for one in self._ranked_with(sources) if one.chance >= LEAST_CHANCE)
            for made, one in self._compiled(list(takewhile(is_sure, likely)), 1):
                return Bodies([made], [one])
        return Bodies([])

    def _ranked_with(self, sources: Iterable[Source]) -> list[Ranked]:
        for source in sources:
            self._ranking.add(source.name, source.propose(self._stub, self._tools, self._budget))
        if self._budget.spent():
            raise UncheckedError(_OUT_OF_TIME)  # a round that was cut short would answer by chance
        return self._ranking.ranked()

    def _is_in_doubt(self, ranked: list[Ranked]) -> bool:
        return bool(self._compiled([one for one in ranked if one.signals and one.chance >= DOUBTFUL], 1))

    def _compiled(self, ranked: list[Ranked], most: int) -> list[tuple[Suggestion, Ranked]]:
        passed: dict[str, tuple[Suggestion, Ranked]] = {}
        for one in ranked[:_MOST_CHECKED]:
            try:
                if len(passed) < most and (made := self._checked(one.code)):
                    passed.setdefault(made.title, (made, one))
            except UncheckedError:
                if not passed:
                    raise
        return list(passed.values())

    def _checked(self, code: str) -> Suggestion | None:
        if code not in self._verdicts:
            stub, guarded = self._stub, self._guards.around(code)
            if guarded is None and self._budget.spent():
                raise UncheckedError(_OUT_OF_TIME)
            made = guarded and self._tools.checker.check(
                stub.place, stub.with_comments(guarded), stub.asked, self._budget
            )
            self._verdicts[code] = made or None
        return self._verdicts[code]

    def _why_not(self, ranked: list[Ranked]) -> str:
        if self._guards.unmet:
            return f"Limner did not understand when this method throws {self._guards.unmet}."
        if ranked and ranked[0].chance >= LEAST_CHANCE:
            return "Limner had a body for this method, but none that is safe and compiles here."
        asked = set(split_words(f"{self._stub.asked} {self._stub.description.result}"))
        own = ([word for word in words if asked.issuperset(split_words(word))] for words in self._ranking.refusals)
        if words := next(filter(None, own), []):
            quoted = ", ".join(f"\u201c{word}\u201d" for word in words[:_MOST_NAMED_WORDS])
            return f"Limner is not sure what this method should do. It did not understand {quoted}."
        return "Limner is not sure what this method should do. Say it in the Javadoc, or as a hint in the body."
