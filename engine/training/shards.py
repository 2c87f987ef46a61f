"""Examples on disk: shuffled, compressed shards of ragged integer arrays, read one shard at a time."""

from __future__ import annotations

import io
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from limner.engine.decoding.folder import VOCABULARIES, checksum, decode_vocabularies, encode_vocabularies
from limner.engine.decoding.vocabulary import Vocabularies
from limner.engine.errors import LimnerError
from limner.engine.training.safe_writes import replaced_folder
from limner.engine.training.task import Config, Example, Records, Task

FORMAT = 1
INDEX = "shards.json"
SHARD_EXAMPLES = 20_000
_LENGTH = "@length"
_BUCKET_BATCHES = 50  # examples are sorted by length within pools of this many batches


class Index(msgspec.Struct):
    format: int
    task: str
    task_version: int
    config: Config
    source: str  # where the records came from, for the model card
    examples: dict[str, int]
    files: dict[str, list[str]]
    checksums: dict[str, str]


@dataclass(frozen=True)
class Position:
    """The next batch to read."""

    epoch: int = 0
    shard: int = 0
    batch: int = 0


class _Column:
    def __init__(self, values: np.ndarray, lengths: np.ndarray) -> None:
        self.values = values
        self.lengths = lengths.astype(np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths

    def take(self, rows: np.ndarray) -> _Column:
        lengths = self.lengths[rows]
        shifts = np.repeat(self.starts[rows] - (np.cumsum(lengths) - lengths), lengths)
        return _Column(self.values[np.arange(len(shifts)) + shifts], lengths)

    def rows(self, rows: np.ndarray) -> list[np.ndarray]:
        spans = zip(self.starts[rows].tolist(), self.lengths[rows].tolist())
        return [self.values[start : start + length] for start, length in spans]


def write_shards(
    folder: Path, task: Task, config: Config, records: Records, source: str, base: Vocabularies | None = None
) -> Shards:
    """`base` holds the vocabularies of the model that training will start from."""
    if folder.exists() and not (folder / INDEX).exists() and (folder.is_file() or any(folder.iterdir())):
        raise LimnerError(f"{folder} holds something other than shards. Name a new or empty folder.")
    vocabularies = task.vocabularies(records("train"), config)
    if base is not None:
        vocabularies = {name: base[name].grown(known) for name, known in vocabularies.items() if name in base}
    train, size = _gather(task, task.examples(records("train"), vocabularies, config, True))
    if size < 2:
        raise LimnerError(
            f"{source} gives too few examples to train {task.name} ({size}). Run `limner corpus FOLDER` on more Java."
        )
    validation, held = _gather(task, task.examples(records("validation"), vocabularies, config, False))
    random = np.random.default_rng(0)
    order = random.permutation(size)
    splits = {"train": (train, order), "validation": (validation, random.permutation(held))}
    if not held:
        held = max(1, size // 20)
        splits = {"train": (train, order[held:]), "validation": (train, order[:held])}

    index = Index(FORMAT, task.name, task.version, config, source, {}, {}, {})
    with replaced_folder(folder) as target:

        def write(name: str, content: bytes) -> str:
            (target / name).write_bytes(content)
            index.checksums[name] = checksum(content)
            return name

        write(VOCABULARIES, encode_vocabularies(vocabularies))
        for split, (columns, rows) in splits.items():
            parts = enumerate(np.array_split(rows, -(-len(rows) // SHARD_EXAMPLES)))
            index.files[split] = [write(f"{split}-{number:04}.npz", _pack(columns, part)) for number, part in parts]
            index.examples[split] = len(rows)
        (target / INDEX).write_bytes(msgspec.json.encode(index))
    return Shards(folder)


def _gather(task: Task, examples: Iterable[Example]) -> tuple[dict[str, _Column], int]:
    values: dict[str, array] = defaultdict(partial(array, "i"))
    lengths: dict[str, array] = defaultdict(partial(array, "i"))
    for example in examples:
        for name, row in {**example, _LENGTH: [task.length(example)]}.items():
            values[name].extend(row)
            lengths[name].append(len(row))
    columns = {name: _Column(np.asarray(values[name]), np.asarray(lengths[name])) for name in values}
    return columns, len(lengths[_LENGTH])


def _pack(columns: dict[str, _Column], rows: np.ndarray) -> bytes:
    def narrow(numbers: np.ndarray) -> np.ndarray:
        ends = (numbers.min(initial=0), numbers.max(initial=0))
        return numbers.astype(np.result_type(*map(np.min_scalar_type, ends)))

    arrays: dict[str, np.ndarray] = {}
    for name, column in columns.items():
        part = column.take(rows)
        arrays |= {f"{name}.values": narrow(part.values), f"{name}.lengths": narrow(part.lengths)}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


class Shards:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            content = (folder / INDEX).read_bytes()
            self.index = msgspec.json.decode(content, type=Index)
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise self._unreadable(str(error)) from error
        if self.index.format != FORMAT:
            raise self._unreadable(f"they have format {self.index.format}, and this Limner reads {FORMAT}")
        self.identity = checksum(content)
        self.vocabularies = decode_vocabularies(self._read(VOCABULARIES))

    def batches(
        self, split: str, size: int, tokens: int | None, seed: int, start: Position
    ) -> Iterator[tuple[list[Example], Position]]:
        """Length-bucketed batches from `start` to the end of its epoch, each with the position after it."""
        files = self.index.files[split]
        order = np.random.default_rng([seed, start.epoch]).permutation(len(files))
        for shard in range(start.shard, len(files)):
            columns = self._load(files[order[shard]])
            random = np.random.default_rng([seed, start.epoch, shard + 1])
            plan = _bucket(columns.pop(_LENGTH).values, size, tokens, random)
            for batch in range(start.batch if shard == start.shard else 0, len(plan)):
                fields = (column.rows(plan[batch]) for column in columns.values())
                yield [dict(zip(columns, row)) for row in zip(*fields)], Position(start.epoch, shard, batch + 1)

    def _load(self, name: str) -> dict[str, _Column]:
        with np.load(io.BytesIO(self._read(name)), allow_pickle=False) as stored:
            fields = [key.removesuffix(".values") for key in stored if key.endswith(".values")]
            return {f: _Column(stored[f"{f}.values"].astype(np.int64), stored[f"{f}.lengths"]) for f in fields}

    def _read(self, name: str) -> bytes:
        try:
            content = (self.folder / name).read_bytes()
        except OSError as error:
            raise self._unreadable(f"{name}: {error.strerror}") from error
        if checksum(content) != self.index.checksums.get(name):
            raise self._unreadable(f"{name} is damaged")
        return content

    def _unreadable(self, cause: str) -> LimnerError:
        return LimnerError(f"Cannot read the shards in {self.folder} ({cause}). Remove them and train again.")


def _bucket(lengths: np.ndarray, size: int, tokens: int | None, random: np.random.Generator) -> list[np.ndarray]:
    batches = []
    order = random.permutation(len(lengths))
    for start in range(0, len(order), size * _BUCKET_BATCHES):
        pool = order[start : start + size * _BUCKET_BATCHES]
        pool = pool[np.argsort(-lengths[pool], kind="stable")]
        while len(pool):
            count = size if tokens is None else max(1, min(size, tokens // max(1, int(lengths[pool[0]]))))
            batches.append(pool[:count])
            pool = pool[count:]
    return [batches[position] for position in random.permutation(len(batches))]
