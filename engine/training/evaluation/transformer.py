"""The Transformer's summaries of held-out code. `limner eval review --papers` has it on HabeasCorpus."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.comment.summary.network import Network
from limner.engine.decoding.folder import ModelFolder
from limner.engine.training.evaluation._summaries import compare, writers_of
from limner.engine.training.reporting.results import Request, Section


def evaluate(request: Request) -> Iterator[Section]:
    network = Network(ModelFolder.open("transformer", request.models), request.threads)
    yield compare("Transformer: Javadoc summaries", writers_of("Transformer", network), request)
