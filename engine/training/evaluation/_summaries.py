"""Generated summaries against what the authors of held-out projects wrote."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import mean, pstdev

import msgspec

from limner.engine.budget import Budget
from limner.engine.comment.name_sentence import plain_summary
from limner.engine.comment.sentences import tokens_of
from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.network import Network
from limner.engine.comment.summary.writer import Summary
from limner.engine.errors import LimnerError
from limner.engine.training.corpus.records import read_records
from limner.engine.training.miners.comments import Pair
from limner.engine.training.reporting.results import Request, Table

CASES = 1000

Writer = Callable[[Pair], Sequence[str]]  # -> the tokens of a sentence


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


def summary_for(pair: Pair, network: Network | None) -> Summary:
    """A record keeps a declaration's tokens, not its text."""
    own = pair.declaration
    signature = [own.name, own.returns, *own.supertypes, *(f"{p.type} {p.name}" for p in own.parameters)]
    return Summary(own, pair.neighbours, " ".join([*own.modifiers, *signature, *own.body]), network, pair.facts)


def _served(network: Network | None, pair: Pair) -> list[str]:
    summary = summary_for(pair, network)
    return tokens_of(summary.finish(summary.best(Budget()))[0])


def _searched(network: Network, width: int, pair: Pair) -> Sequence[str]:
    return next(iter(summary_for(pair, network).search((), Budget(), width, length_penalty=0.6)), ())


def _checked(pair: Pair) -> list[str]:
    support = summary_for(pair, None).support
    trimmed = (support.trimmed(near.tokens) for near in pair.neighbours)
    return next(filter(None, trimmed), tokens_of(plain_summary(pair.declaration)))


BASELINES: dict[str, Writer] = {
    "The name, as a sentence": lambda pair: tokens_of(plain_summary(pair.declaration)),
    "Nearest neighbour": lambda pair: tokens_of(pair.neighbours[0].declaration.summary) if pair.neighbours else [],
    "Nearest neighbour, names substituted": lambda pair: pair.neighbours[0].tokens if pair.neighbours else [],
    "The same, cut at a word that the code contradicts": _checked,
}
_WITHOUT_A_NETWORK = "The facts, and neighbours checked against them"
_PLAIN: dict[str, Writer] = {
    "The facts' plain wording": lambda pair: _served(None, pair.alone()),
    _WITHOUT_A_NETWORK: partial(_served, None),
}


def writers_of(title: str, network: Network) -> dict[str, Writer]:
    return {
        f"{title}, with no check of claims, best of a beam of 4": partial(_searched, network, 4),
        f"{title}, as served": partial(_served, network),
    }


def compare(title: str, writers: Mapping[str, Writer], request: Request) -> Table:
    pairs = held_out_pairs(request)
    wanted = [Grams(tokens_of(pair.declaration.summary)) for pair in pairs]
    settings = pairs, [pair.alone() for pair in pairs]
    everyone, scores = {**BASELINES, **_PLAIN, **writers}, {}
    for done, (name, write) in enumerate(everyone.items()):
        request.progress(name, done / len(everyone))
        scores[name] = [[Grams(write(pair)).bleu(grams) for pair, grams in zip(cases, wanted)] for cases in settings]
    rows: list[list[str | int | float]] = []
    for name, columns in scores.items():
        rows.append([name, *map(mean, columns)])
        if name.endswith("as served"):
            rows.append(["  gain over the facts and neighbours", *map(_gain, columns, scores[_WITHOUT_A_NETWORK])])
    note = (
        f"Smoothed sentence BLEU-4 on {len(pairs):,} methods, constructors and types of "
        f"{', '.join(sorted({pair.project for pair in pairs}))}. Alone: as if no other declaration had a comment. "
        "A gain has its 95% interval. BLEU rewards the author's words, whether or not the code bears them out."
    )
    return Table(title, ["Writer", "With neighbours", "Alone"], rows, note)


def _gain(ours: Sequence[float], theirs: Sequence[float]) -> str:
    differences = [mine - other for mine, other in zip(ours, theirs)]
    return f"{mean(differences):+.2f} ± {1.96 * pstdev(differences) / len(differences) ** 0.5:.2f}"
