"""A hint in the plain wording that the composer reads, as the LPN writes it, if nothing of the hint is lost."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.identifiers import word_set
from limner.engine.generate.hint.tokens import tokenise
from limner.engine.generate.learnt.models import pointer_model
from limner.engine.generate.learnt.slots import SIGN_OF, SLOTS, Abstract
from limner.engine.generate.learnt.surprise import abstracter_of
from limner.engine.generate.request import Request

_SHORTEST = 4  # of fewer words, a rewording keeps too little to be checked
_LONGEST = 24  # it learnt from no longer hints
_NEGATIONS = word_set("not no never none nor neither without unless except")


class Rewording(NamedTuple):
    text: str
    probability: float


def rewording(request: Request, budget: Budget) -> Rewording | None:
    """Words that the model does not know are slots to it, so it has to hand them on for the composer to account for."""
    if not (model := pointer_model(request)):
        return None
    abstracter = request.derived(abstracter_of)
    span = abstracter.tokens(request.hint.text)
    hint = abstracter.abstract(span, model.known)
    if not _SHORTEST <= len(span) <= _LONGEST:
        return None
    for words, score in model.rewordings(hint, budget)[:1]:
        if carries_over(hint, words, model.dropped) and words != [piece.text for piece in hint.pieces]:
            return Rewording(_spelled(hint, words, tokenise(request.hint.text).capitalised), math.exp(score))
    return None


def carries_over(hint: Abstract, words: Sequence[str], droppable: Container[str]) -> bool:
    """Whether `words` have the hint's slots and no others, its properties, negations and undroppable words."""
    texts = [piece.text for piece in hint.pieces]
    needed = {piece.text for piece in hint.pieces if piece.kind.endswith("property") or piece.text not in droppable}
    is_as_negative = _negations(texts) in (0, _negations(words))
    return needed.issubset(words) and set(texts) & set(SLOTS) == set(words) & set(SLOTS) and is_as_negative


def _negations(words: Iterable[str]) -> int:
    return sum(word in _NEGATIONS for word in words)


def _spelled(hint: Abstract, words: Sequence[str], capitalised: dict[str, str]) -> str:
    said = {piece.text: " ".join(capitalised.get(token, token) for token in piece.said) for piece in hint.pieces}
    tokens = [said.get(word) or SIGN_OF.get(word, word) for word in words]
    return "".join(token if token == "'s" else f" {token}" for token in tokens).strip()
