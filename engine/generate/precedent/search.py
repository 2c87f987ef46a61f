"""From a hint to the precedents that account for all its words, each with what speaks for and against it."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.generate.precedent.chance import Signals
from limner.engine.generate.precedent.index import LEAST_LIKENESS, NoteIndex
from limner.engine.generate.precedent.notes import Note, notes_in
from limner.engine.generate.precedent.paragraphs import Paragraph, laid_out, paragraph_of
from limner.engine.generate.precedent.rebinding import Origin, Rebound, rebound
from limner.engine.generate.precedent.wording import Agreement, agreement, keys_in_code, keys_of, likeness, terms_of
from limner.engine.java.lexer import TOKEN, code_only, without_comments
from limner.engine.java.syntax import JavaFile, name_of, parts, text_of
from limner.engine.sketch.emit.naming import unused_name
from limner.engine.snippet.place import Place
from limner.engine.snippet.safety import is_drastic
from limner.engine.workspace import Workspace

_MOST_FILES = 6
_MOST_NOTES = 12
_SURROUNDING = 160  # characters on either side
_GLIMPSE = 900  # characters after a note, which are read before its file is parsed
_NAME = re.compile(r"\w+")
_RETURN = re.compile(r"(?s)return\b\s*(.*);")


class Found(NamedTuple):
    code: str
    signals: Signals


class _Noted(NamedTuple):
    likeness: float
    file: JavaFile
    note: Note


def precedents(place: Place, hint: str, workspace: Workspace, index: NoteIndex, budget: Budget) -> list[Found]:
    """A code may come more than once."""
    asked = keys_of(terms_of(hint))
    notes = sorted(_notes(place, asked, workspace, index), key=lambda noted: -noted.likeness) if asked else []
    notes = [noted for noted in notes if _may_account(hint, noted, place)][:_MOST_NOTES]
    resolver = cache(lambda file: place.resolver if file is place.file else workspace.resolver(file))
    found: list[tuple[_Noted, Found]] = []
    for noted in notes:
        if not budget.spent() and (paragraph := paragraph_of(noted.file, noted.note)):
            origin = Origin(partial(resolver, noted.file), noted.file.start(paragraph.statements[0]))
            found += [(noted, one) for one in _adapted(place, hint, noted, paragraph, origin)]
    return list(_with_votes(found, notes))


def _notes(place: Place, asked: frozenset[str], workspace: Workspace, index: NoteIndex) -> Iterator[_Noted]:
    """The method that is being written is no precedent for itself."""
    files = [place.file]
    for _, path in index.files_like(asked, place.file.path)[:_MOST_FILES]:
        with suppress(LimnerError):
            files.append(JavaFile(workspace.read(path), path))
    own = place.method or place.around[-1]
    written = range(place.file.start(own), place.file.end(own))
    for file in files:
        for note in notes_in(file.text):
            share = likeness(asked, keys_of(terms_of(note.text)))
            if share >= LEAST_LIKENESS and not (file is place.file and note.at in written):
                yield _Noted(share, file, note)


def _may_account(hint: str, noted: _Noted, place: Place) -> bool:
    glimpse = noted.file.text[noted.note.at : noted.note.at + _GLIMPSE]
    agreed = agreement(hint, noted.note.text, glimpse)
    if agreed is None or not agreed.added:
        return agreed is not None
    return agreed.added <= keys_in_code(" ".join([*(one.name for one in place.variables), glimpse]))


def _adapted(place: Place, hint: str, noted: _Noted, paragraph: Paragraph, origin: Origin) -> Iterator[Found]:
    """The paragraph up to what follows the place already, and each beginning that spells as much of the hint."""
    asked, codes = keys_of(terms_of(hint)), list(map(laid_out, paragraph.statements))
    if noted.note.kind == "method" and paragraph.method:
        codes = _without_return(codes, paragraph.method, place)
    following = _following(place)
    size = next((at for at, code in enumerate(codes) if _tokens(code) == following), len(codes))
    spelled = asked & keys_in_code("\n".join(codes[:size]))
    for count in range(size, 0, -1)[: 1 if noted.note.kind == "method" else None]:
        agreed = agreement(hint, noted.note.text, "\n".join(codes[:count]))
        new = agreed and rebound(codes[:count], origin, place, agreed.swaps, asked)
        if agreed and new and _accounts(spelled, agreed, new) and _fits(new.code, place, following):
            part = Paragraph(paragraph.statements[:count], paragraph.method, count < size or paragraph.is_cut)
            yield Found(new.code, _signals(place, hint, noted, part, agreed, new))


def _signals(place: Place, hint: str, noted: _Noted, part: Paragraph, agreed: Agreement, new: Rebound) -> Signals:
    asked, (_, file, note) = keys_of(terms_of(hint)), noted
    start = file.text.rfind("//", 0, note.at) if note.kind == "comment" else note.at
    root = ".".join(place.resolver.outline.package.split(".")[:2])
    return Signals(
        likeness=agreed.likeness,
        words=math.log(len(asked)),
        swaps=len(agreed.swaps),
        swaps_verb=any(terms_of(hint)[0] in terms for _, terms in agreed.swaps),
        dropped=len(agreed.dropped),
        spelled=len(asked & keys_in_code(new.code)) / len(asked),
        is_method=note.kind == "method",
        like_method=likeness(_method_keys(place.method), _method_keys(part.method)),
        like_before=likeness(_names_before(place.file, place.start), _names_before(file, start)),
        like_after=likeness(_names_after(place.file, place.end), _names_after(file, file.end(part.statements[-1]))),
        renamed=new.renamed,
        guessed=new.guessed,
        unread=new.unread,
        is_part=part.is_cut,
        size=math.log(len(_tokens(new.code))),
        gives_goal=place.goal.kind != "none",
        is_far=bool(root) and f"{root}." in code_only(new.code),
    )


def _without_return(codes: list[str], method: Node, place: Place) -> list[str]:
    """A method's result goes to a local, unless the place returns it too."""
    if place.goal.kind != "return" and (result := _RETURN.fullmatch(codes[-1])):
        name = unused_name("result", set(_NAME.findall(" ".join(codes))))
        codes = [*codes[:-1], f"{text_of(method.child_by_field_name('type'))} {name} = {result[1]};"]
    leaves_early = place.goal.kind != "return" and re.search(r"\breturn\b", code_only(" ".join(codes)))
    return [] if leaves_early else codes


def _accounts(spelled: frozenset[str], agreed: Agreement, new: Rebound) -> bool:
    """What the hint adds is in the code, and what the precedent's code `spelled` of the hint still is."""
    if is_drastic(new.code) and (agreed.dropped or agreed.swaps or new.renamed):
        return False
    # "Count the orders" does not ask for `countPaidOrders`.
    if not agreed.dropped.isdisjoint(keys_in_code(new.code)):
        return False
    needed = spelled | agreed.added | keys_of(term for _, terms in agreed.swaps for term in terms)
    return needed <= keys_in_code(new.code) | new.type_keys


def _fits(code: str, place: Place, following: list[str]) -> bool:
    goal, names = place.goal, _NAME.findall(code_only(code))
    repeats = bool(following) and f" {' '.join(following)} " in f" {' '.join(_tokens(code))} "
    return not repeats and (goal.kind == "none" or goal.name.removeprefix("this.") in names or "throw" in names)


def _following(place: Place) -> list[str]:
    end = place.file.source.byte(place.end)
    return next((_tokens(text_of(node)) for node in parts(place.around[0]) if node.start_byte >= end), [])


def _tokens(code: str) -> list[str]:
    return [token for token in TOKEN.findall(without_comments(code)) if token != "final"]


def _method_keys(method: Node | None) -> frozenset[str]:
    return keys_in_code(name_of(method)) if method else frozenset()


def _names_before(file: JavaFile, offset: int) -> set[str]:
    return set(_NAME.findall(" ".join(file.text[max(0, offset - 3 * _SURROUNDING) : offset].split())[-_SURROUNDING:]))


def _names_after(file: JavaFile, offset: int) -> set[str]:
    return set(_NAME.findall(" ".join(file.text[offset : offset + 3 * _SURROUNDING].split())[:_SURROUNDING]))


def _with_votes(found: list[tuple[_Noted, Found]], notes: list[_Noted]) -> Iterator[Found]:
    """A note that is as like the hint, and gives other code or none, votes against."""
    voters = defaultdict(set)
    for noted, one in found:
        voters[tuple(_tokens(one.code))].add((noted.file, noted.note.at))
    for noted, one in found:
        backers = voters[tuple(_tokens(one.code))]
        rivals = {(other.file, other.note.at) for other in notes if other.likeness >= noted.likeness} - backers
        signals = one.signals._replace(backers=math.log(len(backers)), rivals=math.log1p(len(rivals)))
        yield Found(one.code, signals)
