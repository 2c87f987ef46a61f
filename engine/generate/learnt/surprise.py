"""How unlikely the two models find some code for a hint."""

from __future__ import annotations

from collections.abc import Sequence

from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.learnt.models import pointer_model, structure_model
from limner.engine.generate.learnt.shapes import outline, parsed, structure
from limner.engine.generate.learnt.slots import Abstracter
from limner.engine.generate.request import Request


def abstracter_of(request: Request) -> Abstracter:
    return Abstracter(Reach(request.place))


def surprises(request: Request, codes: Sequence[str]) -> list[tuple[float, float]]:
    """The GED's and the LPN's negative log probability of each code; zero from a model that is left out or missing."""
    ged, lpn = structure_model(request), pointer_model(request)
    zeros = [0.0] * len(codes)
    if not (codes and (ged or lpn)):
        return list(zip(zeros, zeros))
    abstracter = request.derived(abstracter_of)
    hint, own = abstracter.abstract(abstracter.tokens(request.hint.text)), abstracter.identifiers
    trees = [parsed(code) for code in codes]
    of_structures = ged.surprises(hint, [structure(tree, own) for tree in trees]) if ged else zeros
    of_outlines = lpn.surprises(hint, [outline(tree, hint, own) for tree in trees]) if lpn else zeros
    return list(zip(of_structures, of_outlines))
