"""From the cursor to ghost text and menu items."""

from __future__ import annotations

import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, NamedTuple

from limner.engine.budget import Budget
from limner.engine.complete.blocks import further
from limner.engine.complete.cursor import Cursor, LineContext, Surroundings, cursor_at
from limner.engine.complete.edit.closers import fit_beginning, fit_inside_literal, fit_to_rest
from limner.engine.complete.edit.misfits import is_misfit
from limner.engine.complete.extent import Stop, chosen, is_promising
from limner.engine.complete.guesser import LineGuesser, Parts, Stops
from limner.engine.complete.index.project import ProjectIndex
from limner.engine.complete.ranker.predictor import split_line
from limner.engine.complete.ranker.weights import shipped_scorer
from limner.engine.decoding.hub import Progress
from limner.engine.java.imports import import_edits
from limner.engine.java.lexer import LEXEME, in_comment_or_literal, is_word
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit
from limner.engine.limits import MAX_COMPLETED_LINE_CHARACTERS, MAX_FILE_BYTES
from limner.engine.lm.slot import ModelSlot
from limner.engine.workspace import Workspace

# With more tokens than this still to read, as in a newly opened file, a keystroke does not wait for the model.
_COLD_TOKENS = 48
# From this probability the workspace answers a request alone: the model would seldom disagree.
CERTAIN = 0.8
_LEAST_ALTERNATIVE = 0.005
# The cursor's line, and those that a guess has gone on to: the next keystroke or line needs them again.
_KEPT_LINES = 4
_MOST_ITEMS, _LEAST_ITEM_PROBABILITY, _ITEM_SECONDS = 3, 0.08, 0.025


class Completion(NamedTuple):
    """`edit` starts at the cursor. If it covers any text, that is closers which its own text holds too."""

    edit: Edit
    imports: list[Edit]


class _Offer(NamedTuple):
    """The last suggestion, after the start of its `line`, and how much of that was typed when it last showed."""

    around: Surroundings
    index_version: int
    line: str
    typed: int
    is_confident: bool
    is_whole: bool  # it reaches the end of the line
    imports: list[str]


class Completer:
    """Thread-safe. Before `load` has finished, or without the model, it answers from what it has."""

    def __init__(self, workspace: Workspace, slot: ModelSlot) -> None:
        self.parts = Parts()
        self.slot = slot
        self._workspace = workspace
        self._index = ProjectIndex(workspace)
        self._lock = threading.Lock()
        self._guessers: deque[tuple[LineGuesser, int, Parts]] = deque(maxlen=_KEPT_LINES)
        self._offer: _Offer | None = None
        self._lister = ThreadPoolExecutor(1, "limner-items")
        self._listing: Future[list[Completion]] | None = None

    def load(self, budget: Budget, progress: Progress) -> None:
        self.slot.load(progress)
        self._index.load(budget, progress)

    def status(self) -> dict[str, Any]:
        slot = self.slot
        described = {"model": slot.name, "state": slot.state, "installed": slot.is_installed, "problem": slot.problem}
        return described | {"indexedLexemes": self._index.size, "modelRuns": slot.model.runs if slot.model else 0}

    def close(self) -> None:
        self._index.close()
        self._lister.shutdown(wait=False, cancel_futures=True)

    def inline(self, file: JavaFile, offset: int, budget: Budget, invoked: bool) -> Completion | None:
        """The best guess at the line if `invoked`. Otherwise as much as is likely: a part of it, or several lines."""
        cursor = self._cursor(file, offset)
        offer = self._typed_through(cursor, invoked)
        if offer is None:
            if _is_silent(file, cursor):
                return None
            if invoked:
                self.slot.wait(budget.within(budget.remaining * 0.7))
            guesser, version = self._guesser_at(cursor.around), self._index.version
            if guesser.context.is_in_comment:
                return None
            if not (text := self._best(guesser, cursor, budget) if invoked else self._likely(guesser, cursor, budget)):
                return None
            line, imports = cursor.typed + text, guesser.imports_for(cursor.typed, text)
            is_whole = invoked or "\n" in text or guesser.predictor.is_finished(split_line(line)[0])
            offer = _Offer(cursor.around, version, line, len(cursor.typed), not invoked, is_whole, imports)
        self._offer = offer._replace(typed=len(cursor.typed))
        return self._rest_of(offer, file, offset, cursor)

    def alternatives(self, file: JavaFile, offset: int, budget: Budget) -> list[Completion]:
        """The workspace's likeliest lines, for one who cycles through suggestions."""
        cursor = self._cursor(file, offset)
        return [] if _is_silent(file, cursor) else self._list(file, offset, cursor, budget, _LEAST_ALTERNATIVE)

    def items(self, file: JavaFile, offset: int) -> list[Completion]:
        """The last suggestion if it still fits, and what the workspace finds at once. Never waits for the model."""
        cursor = self._cursor(file, offset)
        if _is_silent(file, cursor):
            return []
        if self._listing:
            self._listing.cancel()
        self._listing = listing = self._lister.submit(
            lambda: self._list(file, offset, cursor, Budget(0.7 * _ITEM_SECONDS), _LEAST_ITEM_PROBABILITY)
        )
        found = []
        if (offer := self._fitting_offer(cursor)) and "\n" not in offer.line:
            found.append(self._rest_of(offer, file, offset, cursor))
        if wait([listing], _ITEM_SECONDS).done and not listing.cancelled():
            found += listing.result()
        # Single names are the other server's to offer.
        longer = {item.edit: item for item in found if item and len(LEXEME.findall(item.edit.text)) > 1}
        return list(longer.values())[:_MOST_ITEMS]

    def prefill(self, file: JavaFile, offset: int, budget: Budget) -> None:
        """Do now what the next keystroke on this line would wait for."""
        cursor = self._cursor(file, offset)
        if not _is_silent(file, cursor) and not (guesser := self._guesser_at(cursor.around)).context.is_in_comment:
            guesser.stops(cursor.typed, budget)
            if model := self.slot.model:
                self.slot.prefill(guesser.prompter(model).lasting, budget)

    def _best(self, guesser: LineGuesser, cursor: Cursor, budget: Budget) -> str:
        best = next(guesser.without_model(cursor.typed, budget), None)
        if best is None or best.probability < CERTAIN:
            with self.slot.borrow(budget) as model:
                best = (model and guesser.with_model(model, shipped_scorer("mixer"), cursor.typed, budget)) or best
        return best.text if best else ""

    def _likely(self, guesser: LineGuesser, cursor: Cursor, budget: Budget) -> str:
        """The model is asked only about a guess that is nearly worth showing. Elsewhere it adds little for its cost."""
        stop = self._chosen(alone := guesser.stops(cursor.typed, budget), cursor, budget)
        is_open = stop is None and (is_promising(alone.stops) or not self.parts.workspace)
        if is_open and (mixed := self._mixed(guesser, cursor.typed, budget)):
            stop = self._chosen(mixed, cursor, budget)
        return stop.text if stop else ""

    def _chosen(self, found: Stops, cursor: Cursor, budget: Budget) -> Stop | None:
        stops = found.stops
        if found.is_whole and not cursor.rest.strip():
            stops = [*stops, *further(stops[-1], cursor.typed, cursor.around, self._guesser_at, budget)]
        return chosen(stops, cursor.typed)

    def _mixed(self, guesser: LineGuesser, typed: str, budget: Budget) -> Stops | None:
        """None where the model is away, has too much to read, or runs out of time."""
        with self.slot.borrow(budget) as model:
            if model is None or len(lasting := guesser.prompter(model).lasting) - model.known(lasting) > _COLD_TOKENS:
                return None
            found = guesser.mixed_stops(model, shipped_scorer("mixer"), typed, budget)
        return None if budget.spent() else found

    def _list(self, file: JavaFile, offset: int, cursor: Cursor, budget: Budget, floor: float) -> list[Completion]:
        guesser = self._guesser_at(cursor.around)
        if guesser.context.is_in_comment:
            return []
        guesses = islice(guesser.predictor.guesses(cursor.typed, budget, floor=floor), _MOST_ITEMS)
        texts = [(guess.text, guesser.imports_for(cursor.typed, guess.text)) for guess in guesses]
        return [item for text in texts if (item := self._completion(file, offset, cursor, *text))]

    def _fitting_offer(self, cursor: Cursor) -> _Offer | None:
        offer = self._offer
        if offer is None or offer.index_version != self._index.version or self._index.has_news_for(cursor.around.path):
            return None
        fits = offer.line.startswith(cursor.typed) and offer.typed <= len(cursor.typed) < len(offer.line)
        return offer if fits and offer.around == cursor.around else None

    def _typed_through(self, cursor: Cursor, invoked: bool) -> _Offer | None:
        """An unsure guess stays only key by key: a paste or a menu item is a reason to think again."""
        offer = self._fitting_offer(cursor)
        if offer is None or invoked:
            return offer if offer and offer.is_confident and offer.is_whole and "\n" not in offer.line else None
        return offer if offer.is_confident or len(cursor.typed) == offer.typed + 1 else None

    def _guesser_at(self, around: Surroundings) -> LineGuesser:
        with self._lock:
            if self._index.has_news_for(around.path):
                self._guessers.clear()
            wanted = around, self._index.version, self.parts
            if kept := next((it for it in self._guessers if (it[0].context.around, *it[1:]) == wanted), None):
                self._guessers.remove(kept)
            else:
                earlier = self._guessers[-1][0].context.file if self._guessers else None
                context = LineContext(around, self._workspace.resolver, self._index.views(around.path), earlier)
                kept = LineGuesser(context, shipped_scorer("ranker"), self.parts), self._index.version, self.parts
            self._guessers.append(kept)
            return kept[0]

    def _rest_of(self, offer: _Offer, file: JavaFile, offset: int, cursor: Cursor) -> Completion | None:
        return self._completion(file, offset, cursor, offer.line[len(cursor.typed) :], offer.imports, offer.is_whole)

    def _completion(
        self, file: JavaFile, offset: int, cursor: Cursor, text: str, names: list[str], is_whole: bool = True
    ) -> Completion | None:
        first, _, others = text.rstrip().partition("\n")
        edit = _fitted(cursor, first, is_whole) if first or not others else Edit(0, 0, "")
        if edit is None or is_misfit(cursor.typed + first, cursor.around.before, cursor.around.after, is_whole):
            return None
        if others and edit.text == first and not cursor.rest.strip():
            edit = edit._replace(text=f"{first}\n{others}".replace("\n", file.source.newline))
        elif others and (not first or first.endswith("{")):
            return None
        used = set(LEXEME.findall(cursor.typed + edit.text))
        needed = [name for name in names if name.rpartition(".")[2] in used]
        return Completion(Edit(offset, offset + edit.end, edit.text), import_edits(file, needed) if needed else [])

    def _cursor(self, file: JavaFile, offset: int) -> Cursor:
        return cursor_at(file.text, offset, file.path and self._workspace.key(file.path))


def _is_silent(file: JavaFile, cursor: Cursor) -> bool:
    typed, rest = cursor.typed, cursor.rest
    if len(file.text) > MAX_FILE_BYTES or len(typed) + len(rest) > MAX_COMPLETED_LINE_CHARACTERS:
        return True
    # Its names are modules and packages, which neither the index nor the types know.
    if file.path and file.path.name == "module-info.java":
        return True
    is_over = typed.rstrip().endswith(("{", ";")) and not typed.startswith("for") and "]" not in typed[-4:]
    is_header = typed.lstrip("\ufeff").startswith(("import ", "package "))
    return is_over or is_header or is_word(rest) or rest[:1].isdigit() or in_comment_or_literal(typed, len(typed))


def _fitted(cursor: Cursor, text: str, is_whole: bool) -> Edit | None:
    at = len(cursor.typed)
    split = next((match for match in LEXEME.finditer(cursor.typed + text) if match.start() < at < match.end()), None)
    if split and split[0][0] in "\"'":
        return fit_inside_literal(text, cursor.rest, split.end() - 1 - at)
    return (fit_to_rest if is_whole else fit_beginning)(text, cursor.rest, cursor.around.after)
