"""Cursor to the rest of the line."""

from __future__ import annotations

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, NamedTuple

from limner.engine.budget import Budget
from limner.engine.complete.cursor import Cursor, LineContext, Surroundings, cursor_at
from limner.engine.complete.edit.closers import fit_inside_literal, fit_to_rest, repeats_next_line
from limner.engine.complete.guesser import CERTAIN, LineGuesser, Parts
from limner.engine.complete.index.project import ProjectIndex
from limner.engine.complete.ranker.predictor import Guess
from limner.engine.complete.ranker.weights import shipped_scorer
from limner.engine.decoding.hub import Progress
from limner.engine.java.imports import import_edits
from limner.engine.java.lexer import LEXEME, in_comment_or_literal, is_word
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit
from limner.engine.limits import MAX_COMPLETED_LINE_CHARACTERS, MAX_FILE_BYTES
from limner.engine.lm.slot import ModelSlot
from limner.engine.workspace import Workspace

# With more tokens than this still to read, as in a newly opened file, a confident workspace does not wait either.
_COLD_TOKENS = 160
_MOST_ITEMS, _LEAST_ITEM_PROBABILITY, _ITEM_SECONDS = 3, 0.08, 0.025


class Completion(NamedTuple):
    """`edit` starts at the cursor. If it covers any text, that is closers which its own text holds too."""

    edit: Edit
    imports: list[Edit]


class _Offer(NamedTuple):
    """The last suggestion, as the whole `line` that it makes, and how much of that was typed when it last showed."""

    around: Surroundings
    index_version: int
    line: str
    typed: int
    is_confident: bool
    imports: list[str]


class Completer:
    """Thread-safe. Before `load` has finished, or without the model, it answers from what it has."""

    def __init__(self, workspace: Workspace, slot: ModelSlot) -> None:
        self.parts = Parts()
        self.slot = slot
        self._workspace = workspace
        self._index = ProjectIndex(workspace)
        self._lock = threading.Lock()
        self._guesser: tuple[LineGuesser, int, Parts] | None = None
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
        """The best guess if `invoked`, and otherwise only a confident one."""
        cursor = self._cursor(file, offset)
        offer = self._typed_through(cursor, invoked)
        if offer is None:
            if _is_silent(file, cursor):
                return None
            if invoked:
                self.slot.wait(budget.within(budget.remaining * 0.7))
            guesser, version = self._guesser_at(cursor.around), self._index.version
            guess, is_confident = self._guess(guesser, cursor.typed, budget, invoked)
            if guess is None or not (invoked or is_confident):
                return None
            imports = guesser.imports_for(cursor.typed, guess.text)
            offer = _Offer(cursor.around, version, cursor.typed + guess.text, len(cursor.typed), is_confident, imports)
        self._offer = offer._replace(typed=len(cursor.typed))
        return self._completion(file, offset, cursor, offer.line[len(cursor.typed) :], offer.imports)

    def items(self, file: JavaFile, offset: int) -> list[Completion]:
        """The last suggestion if it still fits, and what the workspace finds at once. Never waits for the model."""
        cursor = self._cursor(file, offset)
        if _is_silent(file, cursor):
            return []
        if self._listing:
            self._listing.cancel()
        self._listing = listing = self._lister.submit(self._list, file, offset, cursor)
        found = []
        if offer := self._fitting_offer(cursor):
            found.append(self._completion(file, offset, cursor, offer.line[len(cursor.typed) :], offer.imports))
        if wait([listing], _ITEM_SECONDS).done and not listing.cancelled():
            found += listing.result()
        # Single names are the other server's to offer.
        longer = {item.edit: item for item in found if item and len(LEXEME.findall(item.edit.text)) > 1}
        return list(longer.values())[:_MOST_ITEMS]

    def prefill(self, file: JavaFile, offset: int, budget: Budget) -> None:
        """Do now what the next keystroke on this line would wait for."""
        cursor = self._cursor(file, offset)
        if not _is_silent(file, cursor) and not (guesser := self._guesser_at(cursor.around)).context.is_in_comment:
            next(guesser.predictor.guesses(cursor.typed, budget, width=1), None)
            if model := self.slot.model:
                self.slot.prefill(guesser.prompter(model).lasting, budget)

    def _guess(self, guesser: LineGuesser, typed: str, budget: Budget, invoked: bool) -> tuple[Guess | None, bool]:
        """The best guess, and whether it is likely enough to show unasked."""
        if guesser.context.is_in_comment:
            return None, False
        ranker, mixer = shipped_scorer("ranker"), shipped_scorer("mixer")
        alone = guesser.without_model(typed, budget, invoked)
        is_confident = alone is not None and alone.probability >= ranker.threshold
        if alone and alone.probability >= CERTAIN:
            return alone, True
        with self.slot.borrow(budget) as model:
            if model is None:
                return alone, is_confident
            lasting = guesser.prompter(model).lasting
            if is_confident and not invoked and len(lasting) - model.known(lasting) > _COLD_TOKENS:
                return alone, True
            mixed = guesser.with_model(model, mixer, typed, budget, invoked)
        if mixed:
            return mixed, mixed.probability >= mixer.threshold
        # A search that ran to its end has weighed the workspace's guess too, and found it wanting.
        return alone, is_confident and budget.spent()

    def _list(self, file: JavaFile, offset: int, cursor: Cursor) -> list[Completion]:
        budget, guesser = Budget(0.7 * _ITEM_SECONDS), self._guesser_at(cursor.around)
        if guesser.context.is_in_comment:
            return []
        guesses = islice(guesser.predictor.guesses(cursor.typed, budget, floor=_LEAST_ITEM_PROBABILITY), _MOST_ITEMS)
        texts = [(guess.text, guesser.imports_for(cursor.typed, guess.text)) for guess in guesses]
        return [item for text in texts if (item := self._completion(file, offset, cursor, *text))]

    def _fitting_offer(self, cursor: Cursor) -> _Offer | None:
        offer = self._offer
        if offer is None or offer.index_version != self._index.version or self._index.has_news_for(cursor.around.path):
            return None
        fits = offer.line.startswith(cursor.typed) and len(cursor.typed) >= offer.typed
        return offer if fits and offer.around == cursor.around else None

    def _typed_through(self, cursor: Cursor, invoked: bool) -> _Offer | None:
        """An unsure guess stays only key by key: a paste or a menu item is a reason to think again."""
        offer = self._fitting_offer(cursor)
        return (
            offer if offer and (offer.is_confident or (not invoked and len(cursor.typed) == offer.typed + 1)) else None
        )

    def _guesser_at(self, around: Surroundings) -> LineGuesser:
        with self._lock:
            if self._guesser and not self._index.has_news_for(around.path):
                guesser, version, parts = self._guesser
                if (guesser.context.around, version, parts) == (around, self._index.version, self.parts):
                    return guesser
            context = LineContext(around, self._workspace.resolver, self._index.views(around.path))
            guesser = LineGuesser(context, shipped_scorer("ranker"), self.parts)
            self._guesser = (guesser, self._index.version, self.parts)
            return guesser

    def _completion(
        self, file: JavaFile, offset: int, cursor: Cursor, text: str, names: list[str]
    ) -> Completion | None:
        edit = _fitted(cursor, text)
        if edit is None or repeats_next_line(cursor.typed + text, cursor.around.after):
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


def _fitted(cursor: Cursor, text: str) -> Edit | None:
    at = len(cursor.typed)
    split = next((match for match in LEXEME.finditer(cursor.typed + text) if match.start() < at < match.end()), None)
    if split and split[0][0] in "\"'":
        return fit_inside_literal(text, cursor.rest, split.end() - 1 - at)
    return fit_to_rest(text, cursor.rest, cursor.around.after)
