"""The review network: its summaries and its choice of facts on held-out code, its paper's benchmark, its attention."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from limner.engine.budget import Budget
from limner.engine.comment.sentences import stems_of
from limner.engine.comment.summary.lexicon import RESERVED
from limner.engine.comment.summary.mentions import is_mentioned
from limner.engine.comment.summary.network import Network
from limner.engine.decoding.folder import ModelFolder
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.storage import shipped
from limner.engine.training import plugins
from limner.engine.training.evaluation._summaries import compare, held_out_pairs, summary_for, writers_of
from limner.engine.training.reporting.results import Picture, Request, Section, Table

_TOP_WORDS = 5
_SHOWN_WORDS = 36


def evaluate(request: Request) -> Iterator[Section]:
    network = Network(ModelFolder.open("review", request.models), request.threads)
    writers = writers_of("Review network", network)
    if shipped("models", "review").exists() and not shipped("models", "review").samefile(network.folder.path):
        writers |= writers_of("Shipped review network", Network(ModelFolder.open("review"), request.threads))
    yield compare("Review network: Javadoc summaries", writers, request)
    if network.kinds and (table := _mentions(network, request)):
        yield table
    if request.pictures:
        yield _review_steps(network, request)
    if request.papers:
        habeas = plugins.import_with_extra("limner.engine.training.evaluation._habeas")
        names = habeas.ENTRANTS if request.cpu_minutes else habeas.COMPARED
        yield from habeas.compare(request.papers / "habeascorpus", request, names)


def _mentions(network: Network, request: Request) -> Table | None:
    """None if no author chose among several facts."""
    hits = []
    for pair in held_out_pairs(request):
        own, chances = pair.declaration, summary_for(pair, network).chances()
        said = {fact: is_mentioned(fact, own, own.summary) for fact in chances}
        if len(set(said.values())) == 2:
            named = {fact: len(stems_of([fact.text]) & stems_of([own.name])) for fact in said}
            picks = next(iter(said)), max(named, key=named.__getitem__), max(chances, key=chances.__getitem__)
            hits.append([sum(said.values()) / len(said), *(said[fact] for fact in picks)])
    if not hits:
        return None
    choosers = "Any fact", "The first in the code", "The one with most words of the name", "The discriminative head's"
    note = (
        f"On the {len(hits):,} of those declarations whose author's first sentence says some of the facts and not all. "
        "It says a fact if it has half of the fact's words, and half of those that are not in the signature."
    )
    rows = list(zip(choosers, np.mean(hits, 0).tolist()))
    return Table("Review network: which fact a person mentions", ["Choice", "The author says it"], rows, note)


def _review_steps(network: Network, request: Request) -> Picture:
    summaries = (summary_for(pair.alone(), network) for pair in held_out_pairs(request))
    summary = min(summaries, key=lambda each: (each.own.kind != "method", abs(len(each.source.words) - _SHOWN_WORDS)))
    own, source = summary.own, summary.source
    inputs = network.read(source.words, source.features).inputs
    attention, scores = (part[0] for part in network.folder.graph("explain")(**inputs))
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
        f'highest. Generated: "{summary.best(Budget())}". Its author wrote: "{own.summary}".'
    )
    return Picture("review-steps", "What the review steps attend to", figure, note)
