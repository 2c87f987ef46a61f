"""Generated summaries against what the authors of held-out projects wrote."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import mean

import msgspec

from limner.engine.budget import Budget
from limner.engine.comment.declarations import Declaration
from limner.engine.comment.name_sentence import plain_summary
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.sentences import tokens_of
from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.network import Network
from limner.engine.comment.summary.writer import Summary
from limner.engine.errors import LimnerError
from limner.engine.training.corpus.records import read_records
from limner.engine.training.miners.comments import Pair
from limner.engine.training.reporting.results import Request, Table

CASES = 500

Writer = Callable[[Declaration, Sequence[Neighbour]], Sequence[str]]  # -> the tokens of a sentence


def held_out_pairs(request: Request, split: str = "test") -> list[Pair]:
    """Files take turns, so that a class with a hundred similar methods does not decide the figure."""
    chance = random.Random(request.seed)
    files: dict[tuple[str, int], list[Pair]] = defaultdict(list)
    for record in read_records(request.corpus, "comments", split):
        pair = msgspec.convert(record, Pair)
        files[pair.project, pair.file].append(pair)
    if not files:
        raise LimnerError(f"The corpus in {request.corpus} has no held-out comments. Run `limner corpus` first.")
    turns = [entry for pairs in files.values() for entry in enumerate(chance.sample(pairs, len(pairs)))]
    turns.sort(key=lambda entry: (entry[0], chance.random()))
    return [pair for _, pair in turns[: request.limit or CASES]]


def summary_for(own: Declaration, neighbours: Sequence[Neighbour], network: Network | None) -> Summary:
    """A record keeps a declaration's tokens, not its text."""
    signature = [own.name, own.returns, *own.supertypes, *(f"{p.type} {p.name}" for p in own.parameters)]
    return Summary(own, neighbours, " ".join([*own.modifiers, *signature, *own.body]), network)


def _served(network: Network, own: Declaration, neighbours: Sequence[Neighbour]) -> list[str]:
    return tokens_of(summary_for(own, neighbours, network).best(Budget()))


def _searched(network: Network, width: int, own: Declaration, neighbours: Sequence[Neighbour]) -> Sequence[str]:
    return next(iter(summary_for(own, neighbours, network).search((), Budget(), width, length_penalty=0.6)), ())


def _checked(own: Declaration, neighbours: Sequence[Neighbour]) -> list[str]:
    support = summary_for(own, neighbours, None).support
    return next(filter(None, (support.trimmed(near.tokens) for near in neighbours)), tokens_of(plain_summary(own)))


BASELINES: dict[str, Writer] = {
    "The name, as a sentence": lambda own, _: tokens_of(plain_summary(own)),
    "Nearest neighbour": lambda _, near: tokens_of(near[0].declaration.summary) if near else [],
    "Nearest neighbour, names substituted": lambda _, near: near[0].tokens if near else [],
    "Nearest neighbour, substituted and checked": _checked,
}


def writers_of(title: str, network: Network) -> dict[str, Writer]:
    return {
        f"{title}, best of a beam of 4": partial(_searched, network, 4),
        f"{title}, as served": partial(_served, network),
    }


def compare(title: str, writers: Mapping[str, Writer], request: Request) -> Table:
    pairs = held_out_pairs(request)
    wanted = [Grams(tokens_of(pair.declaration.summary)) for pair in pairs]
    rows: list[list[str | int | float]] = []
    everyone = {**BASELINES, **writers}
    for done, (name, write) in enumerate(everyone.items()):
        request.progress(name, done / len(everyone))
        rows.append([name])
        for alone in (False, True):
            written = (write(pair.declaration, [] if alone else pair.neighbours) for pair in pairs)
            rows[-1].append(mean(Grams(tokens).bleu(reference) for tokens, reference in zip(written, wanted)))
    note = (
        f"Smoothed sentence BLEU-4 on {len(pairs):,} methods, constructors and types of "
        f"{', '.join(sorted({pair.project for pair in pairs}))}. Alone: as if no other declaration had a comment."
    )
    return Table(title, ["Writer", "With neighbours", "Alone"], rows, note)
