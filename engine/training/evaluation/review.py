"""The review network: its summaries of held-out code, its paper's benchmark, and what its review steps attend to."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from limner.engine.budget import Budget
from limner.engine.comment.summary.inputs import source_of
from limner.engine.comment.summary.lexicon import RESERVED
from limner.engine.comment.summary.network import Network
from limner.engine.decoding.folder import ModelFolder
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.storage import shipped
from limner.engine.training import plugins
from limner.engine.training.evaluation._summaries import compare, held_out_pairs, summary_for, writers_of
from limner.engine.training.reporting.results import Picture, Request, Section

_TOP_WORDS = 5
_SHOWN_WORDS = 36


def evaluate(request: Request) -> Iterator[Section]:
    network = Network(ModelFolder.open("review", request.models), request.threads)
    writers = writers_of("Review network", network)
    if shipped("models", "review").exists() and not shipped("models", "review").samefile(network.folder.path):
        writers |= writers_of("Shipped review network", Network(ModelFolder.open("review"), request.threads))
    yield compare("Review network: Javadoc summaries", writers, request)
    if request.pictures:
        yield _review_steps(network, request)
    if request.papers:
        habeas = plugins.import_with_extra("limner.engine.training.evaluation._habeas")
        names = habeas.ENTRANTS if request.cpu_minutes else habeas.COMPARED
        yield habeas.compare(request.papers / "habeascorpus", request, names)


def _review_steps(network: Network, request: Request) -> Picture:
    declarations = [pair.declaration for pair in held_out_pairs(request)]
    own = min(declarations, key=lambda d: (d.kind != "method", abs(len(source_of(d, []).words) - _SHOWN_WORDS)))
    source = source_of(own, [])
    attention, scores = (part[0] for part in network.folder.graph("explain")(**network.read(*source).inputs))
    labels = []
    for step, row in enumerate(scores, 1):
        ranked = (word for word in network.vocabulary.decode(np.argsort(-row).tolist()) if word not in RESERVED)
        words = [word for word in ranked if word.isalpha() and word not in FUNCTION_WORDS][:_TOP_WORDS]
        labels.append(f"step {step}: {', '.join(words)}")

    figure = plugins.import_with_extra("matplotlib.figure").Figure((11, 2 + len(labels) / 3), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(attention, cmap="Blues", aspect="auto", vmin=0), label="attention")
    axes.set_xticks(range(len(source.words)), source.words, rotation=60, ha="right", parse_math=False)
    axes.set_yticks(range(len(labels)), labels)
    note = (
        f"Each step's attention over the held-out {own.owner}.{own.name}, and the words that its thought vector scores "
        f'highest. Generated: "{summary_for(own, [], network).best(Budget())}". Its author wrote: "{own.summary}".'
    )
    return Picture("review-steps", "What the review steps attend to", figure, note)
