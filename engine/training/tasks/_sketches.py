"""Training the GED and the baselines that share its data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from itertools import chain

import numpy as np
import torch
from torch import nn

from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.models.ged import KINDS, EncoderGraph, Ged, GedConfig, Paths, StepGraph
from limner.engine.sketch import paths
from limner.engine.sketch.grammar import from_json
from limner.engine.training.soap import Soap
from limner.engine.training.task import Batch, Config, Example, GraphSpec, Loss, Preset, Record, Task, pad

_DATA = {
    "nodes": 8000,  # the vocabulary of calls and exceptions
    "keywords": 4000,  # from names and Javadoc, beside those of the calls
    "min_count": 2,
    "max_nodes": 40,
    "frequent": 4,  # a sketch that occurs n > 4 times is kept sqrt(4 n) times
    "recipe_weight": 8,  # at most this many copies of each phrasing of a recipe
}
_PRESETS = {
    "smoke": Preset(
        _DATA | {"nodes": 500, "keywords": 200, "min_count": 1, "embedding": 32, "latent": 32, "hidden": 64},
        batch_size=50,
        learning_rate=0.01,
        steps=60,
        warmup_steps=5,
        validations=3,
        validation_batches=2,
    ),
    "cpu": Preset(
        _DATA | {"embedding": 128, "latent": 128, "hidden": 256, "dropout": 0.0},
        batch_size=256,
        batch_tokens=2048,
        learning_rate=0.004,
        cpu_minutes=17,
        validation_batches=8,
        warmup_steps=50,
        weight_decay=0.05,
        cpu_bf16=True,
    ),
    "long": Preset(
        _DATA
        | {"nodes": 12000, "embedding": 128, "latent": 128, "hidden": 320, "dropout": 0.1}
        | {"parts": True, "history": True, "sampled": 0.15, "soap": True},
        batch_size=512,
        batch_tokens=4096,
        learning_rate=0.004,
        epochs=10,
        validations=20,
        patience=8,  # the loss levels off until the learning rate falls
        validation_batches=16,
        warmup_steps=50,
        weight_decay=0.05,
        cpu_bf16=True,
    ),
    "gpu": Preset(
        _DATA
        | {"nodes": 12000, "embedding": 160, "latent": 192, "hidden": 448, "dropout": 0.2}
        | {"parts": True, "history": True},
        batch_size=1024,
        batch_tokens=8192,
        learning_rate=0.003,
        minutes=3,
        weight_decay=0.1,
        average=2,
    ),
}
_KL_WEIGHT = 0.01  # a full weight invites the decoder to ignore Z, which is all that it knows of the labels
_MOST_LABELS = 32

# How often each view of an example's labels is drawn: for mined code without words of its own, with them, and for
# a recipe. Hints are mostly a few English words or one or two labels, which uniform dropping would rarely give.
_BARE, _WORDED, _RECIPE = range(3)
_ANY, _KEYWORDS, _FEW, _WORDS = range(4)
_VIEWS = np.cumsum([[0.7, 0.15, 0.15, 0.0], [0.6, 0.2, 0.12, 0.08], [0.1, 0.15, 0.15, 0.6]], axis=1)

_node_labels = lru_cache(maxsize=1 << 17)(paths.node_labels)


class SketchTask(Task):
    miner = "sketches"
    version = 3

    def __init__(
        self, name: str, summary: str, tree: str = "sketch", pointer: bool = False, gsnn: bool = False
    ) -> None:
        """`tree` is the field of a record to learn: "sketch" or "program"."""
        self.name, self.summary, self.tree = name, summary, tree
        variant = {"pointer": pointer, "gsnn": gsnn}
        self.presets = {key: replace(preset, config=preset.config | variant) for key, preset in _PRESETS.items()}

    def _trees(self, records: Iterable[Record], config: Config) -> Iterator[tuple[Record, tuple[str, ...]]]:
        for record in records:
            nodes = paths.to_nodes(from_json(record.get(self.tree) or record["sketch"]))
            if len(nodes) > 1 and (len(nodes) <= config["max_nodes"] or record["kind"] == "recipe"):
                yield record, tuple(nodes)

    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        node_counts: Counter[str] = Counter()
        word_counts: Counter[str] = Counter()
        recipe_nodes: set[str] = set()
        recipe_words: set[str] = set()
        for record, tree in self._trees(records, config):
            node_counts.update(set(tree))
            word_counts.update(set(record["keywords"]))
            if record["kind"] == "recipe":
                recipe_nodes.update(tree)
                recipe_words.update(record["keywords"])
        fixed = [*paths.STRUCTURE, paths.UNKNOWN, *sorted(recipe_nodes)]
        nodes = Vocabulary.of(node_counts, config["nodes"], config["min_count"], fixed)
        words = Vocabulary.of(word_counts, config["keywords"], config["min_count"], sorted(recipe_words))
        carried = chain.from_iterable(map(_node_labels, nodes.tokens))
        labels = Vocabulary(["<none>", *carried, *(f"keyword:{word}" for word in words.tokens)])
        return {"nodes": nodes, "labels": labels}

    def examples(
        self, records: Iterable[Record], vocabularies: Vocabularies, config: Config, training: bool
    ) -> Iterator[Example]:
        known_nodes, known_labels = vocabularies["nodes"], vocabularies["labels"]
        occurrences: dict[tuple[str, ...], tuple[list[list[int]], list[list[int]]]] = {}  # mined, and in recipes
        for record, tree in self._trees(records, config):
            words = known_labels.encode(f"keyword:{word}" for word in dict.fromkeys(record["keywords"]))
            occurrences.setdefault(tree, ([], []))[record["kind"] == "recipe"].append(words)
        random = np.random.default_rng(0)
        for mined, _ in occurrences.values():
            if training and len(mined) > config["frequent"]:
                kept = round((config["frequent"] * len(mined)) ** 0.5)
                mined[:] = [mined[position] for position in random.choice(len(mined), kept, replace=False)]
        # The cookbook must not drown a small project's own code.
        all_mined, all_recipes = (sum(len(found[side]) for found in occurrences.values()) for side in (0, 1))
        repeats = min(config["recipe_weight"], max(1, all_mined // (4 * max(1, all_recipes))))
        for tree, (mined, recipes) in occurrences.items():
            tokens = sorted({label for node in tree for label in _node_labels(node) if label in known_labels})
            places = paths.places(tree)
            depths: list[int] = []
            for place in places:
                depths.append(depths[place.parent] + 1 if place.parent >= 0 else 0)
            example = {
                "nodes": known_nodes.encode(tree, known_nodes.ids[paths.UNKNOWN]),
                "parents": [place.parent for place in places],
                "levels": [2 * depth + place.edge for depth, place in zip(depths, places)],
                "named": known_labels.encode(token for token in tokens if not token.startswith("keyword:")),
                "keywords": known_labels.encode(token for token in tokens if token.startswith("keyword:")),
            }
            yield from (example | {"words": words, "origin": [_WORDED if words else _BARE]} for words in mined)
            yield from (example | {"words": words, "origin": [_RECIPE]} for words in recipes * repeats)

    def length(self, example: Example) -> int:
        # Two coarse buckets: a batch of one exact length would teach the decoder where all sketches end.
        return 8 if len(example["nodes"]) <= 16 else 32

    def model(self, vocabularies: Vocabularies, config: Config) -> Ged:
        sizes = {field.name: config[field.name] for field in fields(GedConfig) if field.name in config}
        return Ged(GedConfig(**sizes), vocabularies["nodes"], vocabularies["labels"])

    def collate(self, examples: Sequence[Example], random: np.random.Generator, training: bool) -> Batch:
        nodes = pad([example["nodes"] for example in examples], -1)
        return {"labels": _shown_labels(examples, random), "nodes": nodes, **_by_level(examples, nodes.numpy())}

    def loss(self, model: Ged, batch: Batch) -> Loss:
        walk = Paths(*(batch[name] for name in Paths._fields))
        log_probabilities, evidence = model(batch["labels"], batch["nodes"], walk, noise=model.training)
        total = -log_probabilities.sum()
        if model.config.gsnn and model.training:
            divergence = (evidence.mean**2 + evidence.variance - evidence.variance.log() - 1).sum() / 2
            total = total + _KL_WEIGHT * divergence
        return Loss(total, len(walk.order))

    def optimiser(self, model: nn.Module, preset: Preset) -> torch.optim.Optimizer:
        if preset.config.get("soap"):
            return Soap(model.parameters(), preset.learning_rate, preset.weight_decay)
        return super().optimiser(model, preset)

    def finish(self, model: Ged) -> None:
        model.fold_parts()

    def graphs(self, model: Ged) -> dict[str, GraphSpec]:
        config = model.config
        encoder = GraphSpec(
            EncoderGraph(model),
            {"labels": torch.zeros(1, 5, dtype=torch.long), "noise": torch.zeros(1, config.latent)},
            ["latent", "state", "features", "kinds"],
            {"labels": {1: "labels"}},
        )
        inputs = {
            "state": torch.zeros(2, config.hidden),
            "previous": torch.zeros(2, dtype=torch.long),
            "edge": torch.zeros(2, dtype=torch.long),
            "latent": torch.zeros(1, config.latent),
            "features": torch.zeros(1, 5, config.latent),
            "kinds": torch.zeros(1, 5, KINDS),
            "used": torch.zeros(2, 5),
            "carriers": torch.zeros(5, len(model.node_bias)),
            "written": torch.zeros(2, 3, dtype=torch.long),
        }
        axes = {name: {0: "places"} for name in ("state", "previous", "edge")}
        axes |= {"features": {1: "labels"}, "kinds": {1: "labels"}, "carriers": {0: "labels"}}
        axes |= {"used": {0: "places", 1: "labels"}, "written": {0: "places", 1: "nodes"}}
        return {"encoder": encoder, "step": GraphSpec(StepGraph(model), inputs, ["next_state", "scores"], axes)}


def _shown_labels(examples: Sequence[Example], random: np.random.Generator) -> torch.Tensor:
    """[B, L]: a random part of each example's labels, padded with 0."""
    size = len(examples)
    origins = np.concatenate([example["origin"] for example in examples])
    view = (random.random((size, 1)) > _VIEWS[origins]).sum(1)
    rate = np.minimum(1.0, random.uniform(0.15, 1.1, size))
    # Prose has more words than a hint; a recipe's phrasing is a hint already.
    word_rate = np.where(origins == _RECIPE, random.uniform(0.7, 1.2, size), random.uniform(0.3, 0.9, size))
    rates = {
        "named": np.select([view == _ANY, view == _FEW], [rate, 1.0]),
        "keywords": np.select([view == _ANY, view == _KEYWORDS], [rate, rate * 0.7]),
        "words": word_rate * np.select([view == _ANY, view == _FEW], [random.random(size) < 0.2, 0.0], 1.0),
    }
    groups = [pad([example[name] for example in examples]).numpy() for name in rates]
    labels = np.concatenate(groups, 1)
    chance = np.repeat(np.stack(list(rates.values()), 1), [group.shape[1] for group in groups], 1)
    # A draw under 1 shows the label. The lowest draw is shown whatever it is, so that no example goes without.
    draws = np.where(labels > 0, random.random(labels.shape) / np.maximum(chance, 1e-9), np.inf)
    most = np.where(view == _FEW, random.integers(1, 4, size), _MOST_LABELS)
    counts = np.clip((draws < 1).sum(1), 1, most)
    shown = np.take_along_axis(labels, draws.argsort(1)[:, : counts.max()], 1)
    shown = np.sort(shown * (np.arange(shown.shape[1]) < counts[:, None]), 1)
    shown[:, 1:] *= shown[:, 1:] != shown[:, :-1]  # a word can be a keyword as well
    return torch.from_numpy(shown)


def _by_level(examples: Sequence[Example], nodes: np.ndarray) -> Batch:
    """The fields of `Paths`."""
    rows, columns = np.nonzero(nodes >= 0)
    levels = np.concatenate([example["levels"] for example in examples])
    parents = np.concatenate([example["parents"] for example in examples])
    by_level = np.argsort(levels, kind="stable")
    order = np.zeros_like(nodes)
    order[rows[by_level], columns[by_level]] = np.arange(len(levels))
    sizes = np.bincount(levels, minlength=levels.max() // 2 * 2 + 2).reshape(-1, 2)
    starts = np.cumsum(sizes.sum(1)) - sizes.sum(1)
    above = np.where(parents < 0, rows, order[rows, parents] - starts[levels // 2 - 1])
    previous = np.where(parents < 0, 0, nodes[rows, parents])
    arrays = {"previous": previous[by_level], "parents": above[by_level], "order": order[rows, columns]}
    return {"levels": sizes.tolist(), **{name: torch.from_numpy(array) for name, array in arrays.items()}}
