"""The Latent Predictor Network against the paper's baselines, each trained for the same CPU time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.decoding.folder import ModelFolder, checksum
from limner.engine.decoding.lpn.lexicon import Example
from limner.engine.decoding.lpn.network import Network
from limner.engine.storage import cache_path
from limner.engine.training import pipeline
from limner.engine.training.evaluation._card2code import Benchmark, corpus_bleu, load, retrieve
from limner.engine.training.evaluation._lpn_colours import coloured, predictor_markup
from limner.engine.training.reporting.results import Progress, Request, Section, Table
from limner.engine.training.task import Config, Preset, Record
from limner.engine.training.tasks.lpn import PredictorTask

BEAM = 4
_BONUS_CASES = 30
_VARIANTS: dict[str, Config] = {
    "LPN": {},
    "Attentive sequence model": {"copies": False},
    "LPN without compression": {"units": 0},
}


class Setting(NamedTuple):
    cpu_minutes: float
    units: int
    dropout: float
    batch_size: int
    learning_rate: float
    published: str


SETTINGS = {
    "hearthstone": Setting(1.5, 300, 0.3, 16, 0.005, "Published for the LPN: BLEU 67.1, exact 4.5 to 6.1%."),
    "django": Setting(5, 500, 0.15, 48, 0.005, "Published for the LPN: exact 62.3%."),
    "magic": Setting(5, 700, 0.2, 8, 0.005, "Trained on the dev set, so no published figure is comparable."),
}


def compare(papers: Path, name: str, request: Request) -> Iterator[Section]:
    benchmark, setting = load(papers, name), SETTINGS[name]
    minutes = request.cpu_minutes or setting.cpu_minutes
    test = benchmark.test[: request.limit]
    rows, shown = [], []
    for variant in list(_VARIANTS)[: 3 if name == "hearthstone" else 2]:
        network = train(benchmark, preset_for(benchmark, variant, minutes), request)
        written = write_all(network, benchmark, test, request.progress)
        rows.append([variant, *figures(written, test)])
        if variant == "LPN" and name == "magic":
            longer = write_all(network, benchmark, test, request.progress, _loss_of_a_symbol(network, benchmark))
            rows.append(["LPN with a length bonus", *figures(longer, test)])
        if variant == "LPN" and request.pictures:
            shown = [
                coloured(network.explain(case.words, code), benchmark.fields) for case, code in zip(test[:3], written)
            ]
    rows.append(["Retrieval", *figures(retrieve(benchmark.train, test, len(benchmark.fields)), test)])
    note = f"{len(test)} test cases, {minutes:g} CPU minutes for each network, beam of {BEAM}. {setting.published}"
    yield Table(f"LPN on {name}", ["Model", "BLEU", "Exact %"], rows, note)
    if shown:
        yield predictor_markup(f"Which predictor wrote what on {name}", shown, benchmark.fields)


def preset_for(benchmark: Benchmark, variant: str, minutes: float) -> Preset:
    setting = SETTINGS[benchmark.name]
    config = {
        "fields": len(benchmark.fields),
        "words": 2000,
        "units": setting.units,
        "size": 128,
        "decoder_size": 192,
        "dropout": setting.dropout,
        "cpu_minutes": minutes,  # so that a run is resumed only under the budget that it began with
        **_VARIANTS[variant],
    }
    return Preset(
        config,
        setting.batch_size,
        setting.learning_rate,
        cpu_minutes=minutes,
        batch_tokens=1500,
        warmup_steps=40,
        weight_decay=0.05,
        validations=5,
        patience=5,
        cpu_bf16=True,
        storage="float16",
    )


def train(benchmark: Benchmark, preset: Preset, request: Request) -> Network:
    """A network that was trained before on the same data and settings is taken from the cache."""

    def records(split: str) -> list[Record]:
        return [example._asdict() for example in (benchmark.train if split == "train" else benchmark.validation)]

    data = pipeline.Data(records, benchmark.name, checksum(repr(benchmark.train).encode()))
    key = (PredictorTask.version, data.version, preset.config, preset.batch_size, preset.learning_rate, request.seed)
    models = cache_path("benchmarks", f"{benchmark.name}-{checksum(repr(key).encode())[:12]}")
    if not (models / "lpn").exists():
        pipeline.train_and_export(
            pipeline.Job(PredictorTask(), preset, seed=request.seed), data, models, request.progress
        )
    return Network(ModelFolder.open("lpn", models), request.threads)


def _loss_of_a_symbol(network: Network, benchmark: Benchmark) -> float:
    """On the validation cases. With this bonus, code as likely as real code neither gains nor loses by length."""
    cases = benchmark.validation[:_BONUS_CASES]
    loss = -sum(network.score(case.words, [case.code])[0] for case in cases)
    return loss / sum(len(network.lexicon.compression.encode(case.code)) for case in cases)


def write_all(
    network: Network, benchmark: Benchmark, cases: Sequence[Example], progress: Progress, bonus: float = 0.0
) -> list[str]:
    # An output that never ends is cut, not lost.
    longest = int(np.percentile([len(example.code) for example in benchmark.train], 99))
    written: list[str] = []
    for case in cases:
        progress(f"lpn: writing {benchmark.name}", len(written) / len(cases))
        found = network.write(
            case.words, BEAM, longest, Budget(), complete=lambda code: len(code) >= longest, bonus=bonus
        )
        written.append(found[0][0] if found else "")
    return written


def figures(written: Sequence[str], cases: Sequence[Example]) -> tuple[str, str]:
    references = [case.code for case in cases]
    exact = sum(ours == theirs for ours, theirs in zip(written, references))
    return f"{corpus_bleu(written, references):.1f}", f"{100 * exact / len(cases):.1f}"
