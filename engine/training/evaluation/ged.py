"""The GED on held-out code: M1 to M5 by the share of labels shown, beside its baselines and the published figures."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from limner.engine.errors import LimnerError
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.java.classes.index import TypeIndex
from limner.engine.sketch.grammar import Sketch, calls_of, from_json
from limner.engine.sketch.labels import Labels, is_jdk_class, labels_of
from limner.engine.sketch.paths import from_label_tokens, label_tokens
from limner.engine.storage import cache_path, shipped
from limner.engine.training import plugins
from limner.engine.training.corpus.manifest import read_manifest
from limner.engine.training.corpus.records import Record, read_contents, read_records, record_files
from limner.engine.training.evaluation._sketch_metrics import NearestNeighbours, score
from limner.engine.training.reporting.results import Picture, Request, Section, Table

MINER = "sketches"
SHARES = (1.0, 0.75, 0.5, 0.25)
PREDICTIONS = 10
CASES = 1000
_MEASURES = ["M1", "M2", "M3", "M4", "M5"]
_KEY = (
    "Best of ten predictions. M1: the expected tree is among them (higher is better). M2, M3: Jaccard distance of "
    "call sequences and of call sets. M4, M5: relative difference in statements and in control structures."
)
# Murali et al., on 150,000 Android methods split at random.
_PUBLISHED = {
    1.0: [0.59, 0.34, 0.11, 0.05, 0.03],
    0.75: [0.51, 0.43, 0.17, 0.06, 0.03],
    0.5: [0.44, 0.50, 0.22, 0.06, 0.03],
    0.25: [0.21, 0.76, 0.50, 0.09, 0.04],
}
_PUBLISHED_UNSEEN = [0.23, 0.70, 0.30, 0.08, 0.04]
_COMPARED: dict[str, tuple[str, str | float]] = {  # task: its name in the table, and its published M1 on unseen data
    "ged": ("GED with pointer, sketches", ""),
    "ged_plain": ("GED, sketches", 0.23),
    "gsnn": ("GSNN, sketches", 0.20),
    "ged_programs": ("GED, programs", 0.02),
    "gsnn_programs": ("GSNN, programs", ""),
}

Predictor = Callable[[Labels], list[Sketch]]


class Case(NamedTuple):
    sketch: Sketch
    program: Sketch
    is_method: bool
    labels: list[str]  # shuffled, so that each share holds the smaller ones

    def shown(self, share: float) -> Labels:
        return from_label_tokens(self.labels[: max(1, math.floor(share * len(self.labels) + 0.5))])


def held_out_cases(request: Request, split: str = "test", libraries: bool = False) -> list[Case]:
    """Sketches with `libraries` are apart from the others, which stay comparable between releases."""
    chance, is_own = random.Random(request.seed), _is_own(request)

    def is_wanted(record: Record) -> bool:
        calls = calls_of(from_json(record["sketch"]))
        return len(calls) >= 2 and libraries == (not is_own and not all(is_jdk_class(call.owner) for call in calls))

    records = list(filter(is_wanted, read_records(request.corpus, MINER, split, _projects(request, split, libraries))))
    chance.shuffle(records)
    cases = []
    for record in records[: request.limit or CASES]:
        sketch = from_json(record["sketch"])
        labels = label_tokens(labels_of(sketch))
        chance.shuffle(labels)
        cases.append(Case(sketch, from_json(record["program"]), record["kind"] == "method", labels))
    return cases


def _is_own(request: Request) -> bool:
    return any(member.own for member in read_contents(request.corpus).values())


def _projects(request: Request, split: str, libraries: bool) -> list[str]:
    for_libraries = {package.name for package in read_manifest().packages if package.miners}
    found = record_files(request.corpus, MINER, split)
    return [name for name in found if libraries or _is_own(request) or name not in for_libraries]


def evaluate(request: Request) -> Iterator[Section]:
    if not (cases := held_out_cases(request)):
        raise LimnerError(f"The corpus in {request.corpus} has no held-out sketches. Run `limner corpus` first.")
    model = SketchModel.open(request.models, request.threads)
    request.progress("ged: reading the training sketches", None)
    neighbours = NearestNeighbours(from_json(r["sketch"]) for r in read_records(request.corpus, MINER, "train"))
    models = {"GED": model}
    if shipped("models", "ged").exists() and not shipped("models", "ged").samefile(model.folder.path):
        models["Shipped GED"] = SketchModel.open(None, request.threads)
    # The JDK's sketches are asked for as in a project that has no library.
    predictors: dict[str, Predictor] = {
        name: partial(_predict, each if _is_own(request) else each.within(TypeIndex([])))
        for name, each in models.items()
    }
    if neighbours.counts:
        predictors["Nearest neighbour"] = partial(neighbours.predict, count=PREDICTIONS)
    scores = {
        (share, name): _measure(name, predict, cases, share, request)
        for share in SHARES
        for name, predict in predictors.items()
    }

    rows: list[list[str | float]] = []
    for share in SHARES:
        rows += [[f"{share:.0%}", name, *_mean(scores[share, name])] for name in predictors]
        rows.append([f"{share:.0%}", "Published (random split)", *_PUBLISHED[share]])
    projects = ", ".join(_projects(request, "test", False))
    sample = f"{len(cases):,} held-out sketches of two calls or more, from {projects}."
    yield Table("GED: sketches from labels", ["Labels", "Model", *_MEASURES], rows, f"{sample} {_KEY}")

    unseen = np.array([case.sketch not in neighbours.counts for case in cases])
    methods = np.array([case.is_method for case in cases])
    groups = {"Seen": ~unseen, "Unseen": unseen, "Whole methods": methods, "Chains": ~methods}
    rows = [
        [group, int(chosen.sum()), name, *_mean(scores[0.5, name][chosen])]
        for group, chosen in groups.items()
        for name in predictors
        if chosen.any()
    ]
    rows.append(["Unseen", "", "Published", *_PUBLISHED_UNSEEN])
    note = f"{1 - unseen.mean():.0%} of these sketches also occur in the corpus's training part; the rest are unseen."
    yield Table("GED at 50% of the labels, by kind of sketch", ["Sketches", "Cases", "Model", *_MEASURES], rows, note)

    if with_libraries := held_out_cases(request, libraries=True):
        predictors |= {name: partial(_predict, each) for name, each in models.items()}
        yield _on_libraries(request, with_libraries, predictors, neighbours)
    if request.cpu_minutes:
        yield _comparison(request, cases, unseen)
    if request.pictures:
        yield _latent_space(model, cases, request.seed)


def _on_libraries(
    request: Request, cases: Sequence[Case], predictors: dict[str, Predictor], neighbours: NearestNeighbours
) -> Table:
    unseen = np.array([case.sketch not in neighbours.counts for case in cases])
    scores = {name: _measure(name, predict, cases, 0.5, request) for name, predict in predictors.items()}
    rows: list[list[str | float]] = [
        [group, int(chosen.sum()), name, *_mean(found[chosen])]
        for group, chosen in {"Seen": ~unseen, "Unseen": unseen}.items()
        for name, found in scores.items()
        if chosen.any()
    ]
    note = (
        f"Sketches that call a library, from {', '.join(_projects(request, 'test', True))}, with every library at hand."
    )
    return Table("GED at 50% of the labels, on libraries", ["Sketches", "Cases", "Model", *_MEASURES], rows, note)


def _predict(model: SketchModel, labels: Labels) -> list[Sketch]:
    return [sketch for sketch, _ in model.predict(labels, PREDICTIONS)]


def _measure(
    name: str, predict: Predictor, cases: Sequence[Case], share: float, request: Request, tree: str = "sketch"
) -> np.ndarray:
    """[cases, 5]"""
    scores = []
    for done, case in enumerate(cases):
        request.progress(f"{name} at {share:.0%} of the labels", done / len(cases))
        scores.append(score(getattr(case, tree), predict(case.shown(share))))
    return np.array(scores)


def _mean(scores: np.ndarray) -> list[float]:
    return list(scores.mean(0).round(3).tolist())


def _comparison(request: Request, cases: Sequence[Case], unseen: np.ndarray) -> Table:
    pipeline = plugins.import_with_extra("limner.engine.training.pipeline")
    plugins.import_with_extra("torch").set_num_threads(request.threads)
    data = pipeline.corpus_data(request.corpus, MINER)
    rows: list[list[str | float]] = []
    for name, (title, published) in _COMPARED.items():
        task = plugins.load("tasks", name).TASK
        preset = pipeline.with_budget(task.presets["cpu"], cpu_minutes=request.cpu_minutes)
        job = pipeline.Job(task, preset, seed=request.seed, exact_budget=True)
        folder = pipeline.train_and_export(job, data, cache_path("baselines"), request.progress)
        scores = _measure(
            title, partial(_predict, SketchModel(folder, request.threads)), cases, 0.5, request, task.tree
        )
        found_unseen: str | float = _mean(scores[unseen])[0] if unseen.any() else ""
        rows.append([title, folder.manifest.card["curve"][-1][0], *_mean(scores), found_unseen, published])
    note = (
        f"Each was trained for {request.cpu_minutes:g} CPU minutes with the `cpu` preset, and sees 50% of the labels "
        f"of {len(cases):,} sketches. On programs, M1 also needs the right variables and constants, as in the paper."
    )
    columns = ["Model", "Steps", *_MEASURES, "M1 unseen", "Published M1 unseen"]
    return Table("The GED and its baselines at an equal budget", columns, rows, note)


def _latent_space(model: SketchModel, cases: Sequence[Case], seed: int) -> Picture:
    figure = plugins.import_with_extra("matplotlib.figure").Figure(figsize=(8, 5.5), layout="constrained")
    packages = np.array([_main_package(case.sketch) for case in cases])
    latents = np.array([model.latent(case.shown(1.0)) for case in cases])
    points = latents[:, :2]
    if len(cases) > 3:
        tsne = plugins.import_with_extra("sklearn.manifold").TSNE
        points = tsne(perplexity=min(30, len(cases) / 3), metric="cosine", random_state=seed).fit_transform(latents)
    axes = figure.subplots()
    common = [package for package, _ in Counter(packages.tolist()).most_common(10)]
    axes.scatter(*points[~np.isin(packages, common)].T, s=10, color="lightgrey", label="other")
    for package in common:
        axes.scatter(*points[packages == package].T, s=12, label=package)
    axes.set_axis_off()
    figure.legend(loc="outside right center", frameon=False, markerscale=2)
    note = "t-SNE of the mean of P(Z | labels) for held-out sketches, coloured by the package of most of their calls."
    return Picture("ged-latent-space", "The GED's latent space", figure, note)


def _main_package(sketch: Sketch) -> str:
    packages = (".".join(part for part in call.owner.split(".") if part[:1].islower()) for call in calls_of(sketch))
    return Counter(packages).most_common(1)[0][0]
