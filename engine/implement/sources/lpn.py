"""What the Latent Predictor Network writes for the declaration."""

from __future__ import annotations

import math
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.lpn.methods import compact
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.sources import PROJECT, Candidate, Tools
from limner.engine.implement.stub import Stub

ROUND = PROJECT
_BEAM = 8


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    if model := tools.resources.model(CodeModel.open):
        for code, score in model.write(stub.fields, _BEAM, budget):
            yield Candidate(compact(code), math.exp(score / 4))
