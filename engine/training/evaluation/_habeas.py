"""The review network's published benchmark: class comments of HabeasCorpus (Movshovitz-Attias and Cohen, 2013)."""

from __future__ import annotations

import gzip
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.comment.summary.lexicon import END, RESERVED, START, UNKNOWN
from limner.engine.comment.summary.network import Network
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.errors import LimnerError
from limner.engine.storage import cache_path
from limner.engine.training import pipeline
from limner.engine.training.reporting.results import Request, Table
from limner.engine.training.task import Config, Example, Preset, Record
from limner.engine.training.tasks._captioning import CaptioningTask

PASSES = 5
_MOST_CPU_MINUTES = 40.0
TOP = 5
_FILES = {"train": "train.tsv.gz", "validation": "dev.tsv.gz", "test": "test.tsv.gz"}
_LEAST_COUNT = 3
_PAPER = {"embedding": 50, "hidden": 256, "dropout": 0.1}
# The paper's weight of 10 drowns the likelihood's gradient in a run of a few hundred steps. Chosen on the dev split.
_REVIEW = {**_PAPER, "discriminative_weight": 1.0}


class Entrant(NamedTuple):
    title: str
    architecture: str
    config: Config
    published: tuple[float, ...] = ()  # log-likelihood, then CS-1 to CS-5


ENTRANTS = {
    "language-model": Entrant(
        "Language model",
        "encoder-decoder",
        {**_PAPER, "encoder": "none", "attention": 0},
        (-5.34, 0.2340, 0.2763, 0.3000, 0.3153, 0.3290),
    ),
    "plain": Entrant(
        "Encoder-decoder",
        "encoder-decoder",
        {**_PAPER, "encoder": "forward", "attention": 0},
        (-5.25, 0.2535, 0.2976, 0.3201, 0.3367, 0.3507),
    ),
    "bidirectional": Entrant(
        "Bidirectional", "encoder-decoder", {**_PAPER, "attention": 0}, (-5.19, 0.2632, 0.3068, 0.3290, 0.3442, 0.3570)
    ),
    "attentive": Entrant("Attentive", "encoder-decoder", _PAPER, (-5.14, 0.2716, 0.3152, 0.3364, 0.3523, 0.3651)),
    "review": Entrant("Review network", "review", _REVIEW, (-5.06, 0.2889, 0.3361, 0.3579, 0.3731, 0.3840)),
    "transformer": Entrant("Transformer", "transformer", {"embedding": 128, "hidden": 128, "feed_forward": 256}),
}
COMPARED = ("language-model", "attentive", "review")


def read_split(folder: Path, split: str) -> Iterator[Record]:
    path = folder / _FILES[split]
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                code, comment = line.split("\t")
                yield {"code": code.split() or [RESERVED[UNKNOWN]], "comment": comment.split()}
    except (OSError, EOFError, ValueError) as error:
        raise LimnerError(f"Cannot read {path} as gzipped `code<TAB>comment` lines ({error}).") from error


class HabeasTask(CaptioningTask):
    miner = ""
    summary = "Trained on HabeasCorpus, for comparison with published figures only."

    def __init__(self, name: str) -> None:
        self.name, self.architecture = f"habeas-{name}", ENTRANTS[name].architecture

    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        code: Counter[str] = Counter()
        comments: Counter[str] = Counter()
        for record in records:
            code.update(record["code"])
            comments.update(record["comment"])
        written = Vocabulary.of(comments, len(RESERVED) + len(comments), _LEAST_COUNT, RESERVED)
        return {"written": written, "words": written.grown(Vocabulary.of(code, len(code), _LEAST_COUNT))}

    def examples(
        self, records: Iterable[Record], vocabularies: Vocabularies, config: Config, training: bool
    ) -> Iterator[Example]:
        for record in records:
            source = vocabularies["words"].encode(record["code"], UNKNOWN)
            target = [*vocabularies["written"].encode(record["comment"], UNKNOWN), END]
            yield {"source": source, "features": [0] * len(source), "target": target}

    def length(self, example: Example) -> int:
        return len(example["target"])  # nearly every source has the full 300 tokens


def trained(name: str, folder: Path, request: Request) -> Network:
    """Trains the entrant, or takes it from its checkpoint. All get equal passes, or else the request's CPU minutes."""
    transformer = ENTRANTS[name].architecture == "transformer"
    validations = 12 if transformer else 3 if request.cpu_minutes else PASSES
    preset = Preset(
        ENTRANTS[name].config,
        batch_size=12 if transformer else 24,
        batch_tokens=2400,
        learning_rate=0.003 if transformer else 0.006,
        epochs=None if request.cpu_minutes else PASSES,
        cpu_minutes=request.cpu_minutes or _MOST_CPU_MINUTES,
        warmup_steps=120 if transformer else 15,
        validations=validations,
        validation_batches=6 if request.cpu_minutes else 40,
        patience=validations,  # so none stops before the others
        average=3 if transformer else 1,
        cpu_bf16=True,
        storage="float16",
    )
    job = pipeline.Job(HabeasTask(name), preset, seed=request.seed, exact_budget=True)
    data = pipeline.Data(partial(read_split, folder), "HabeasCorpus", str(folder.resolve()))
    return Network(pipeline.train_and_export(job, data, cache_path("papers"), request.progress), request.threads)


def characters_saved(word: str, rivals: np.ndarray) -> np.ndarray:
    """For k = 1 to TOP, the characters of `word` left to type once it is among the k best that fit what is typed.

    `rivals` holds the words that the model ranks above it, as rows of code points padded with zeros.
    """
    letters = np.array([ord(letter) for letter in word[: rivals.shape[1]]])
    shared = (rivals[:, : len(letters)] == letters).cumprod(1).sum(1)
    needed = np.concatenate([np.sort(shared)[::-1][:TOP] + 1, np.zeros(TOP, int)])[:TOP]
    return np.maximum(len(word) - needed, 0)


class Score(NamedTuple):
    """Of one comment: the log-likelihood of each word, and for each k the share of its characters that are saved."""

    likelihoods: list[float]
    saved: np.ndarray


def measure(network: Network, records: Iterable[Record]) -> Iterator[Score]:
    written = network.folder.vocabularies["written"]
    spellings = np.array(written.tokens[len(RESERVED) :])[:, None].view(np.uint32)
    for record in records:
        reading, comment = network.read(record["code"]), record["comment"]
        ids, state = np.array([[START, *written.encode(comment, UNKNOWN)]]), reading.start
        likelihoods, saved = [], np.zeros(TOP)
        for place, word in enumerate(comment, 1):
            scores, state = reading.step(ids[:, :place], state)
            likelihoods.append(own := scores[0, ids[0, place]])
            if word in written:
                saved += characters_saved(word, spellings[scores[0, len(RESERVED) : len(written)] > own])
        yield Score(likelihoods, saved / sum(map(len, comment)))


def _figures(scores: Sequence[Score]) -> list[float]:
    """The mean log-likelihood of a word, then CS-1 to CS-5."""
    words = np.concatenate([score.likelihoods for score in scores])
    return [float(words.mean()), *np.mean([score.saved for score in scores], 0).tolist()]


def compare(folder: Path, request: Request, names: Iterable[str]) -> Iterator[Table]:
    """All test comments, then those that no model could have learnt by heart."""
    seen = {tuple(record["comment"]) for record in read_split(folder, "train")}
    tests = [record for record in islice(read_split(folder, "test"), request.limit) if record["comment"]]
    is_new = [tuple(record["comment"]) not in seen for record in tests]
    rows: list[list[str | int | float]] = []
    new_rows: list[list[str | int | float]] = []
    for name in names:
        network, entrant = trained(name, folder, request), ENTRANTS[name]
        request.progress(f"HabeasCorpus: testing {name}", None)
        scores = list(measure(network, tests))
        rows.append([entrant.title, *_figures(scores), network.folder.manifest.card["training"]["Steps"]])
        if entrant.published:
            rows.append(["  published", *entrant.published, ""])
        if any(is_new):
            new_rows.append([entrant.title, *_figures(list(compress(scores, is_new)))])
    columns = ["Model", "Log-likelihood", *(f"CS-{k}" for k in range(1, TOP + 1))]
    budget = f"{request.cpu_minutes:g} CPU minutes" if request.cpu_minutes else f"{PASSES} passes"
    note = (
        f"{budget} of training for each model, whose weights that validate best are tested. A word seen under "
        f"{_LEAST_COUNT} times in training is scored as the unknown word and saves no characters."
    )
    yield Table("Class comments of HabeasCorpus", [*columns, "Steps"], rows, note)
    if new_rows:
        note = f"The same models on the {sum(is_new):,} of {len(tests):,} test comments that do not occur in training."
        yield Table("Class comments of HabeasCorpus that are new", columns, new_rows, note)
