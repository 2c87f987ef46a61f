"""The benchmarks of Ling et al. (2016): Hearthstone and Magic cards, and lines of Django."""

from __future__ import annotations

import gzip
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from limner.engine.decoding.lpn.lexicon import Example, Word
from limner.engine.errors import LimnerError

CARD_FIELDS = ("name", "attack", "defence", "cost", "durability", "type", "class or set", "race or number", "rarity")
_TEXT_FIELDS = {"hearthstone": {0, 9}, "magic": {0, 3, 5, 9}}
_FIELD_END = re.compile(r" ?\b(?:NAME|ATK|DEF|COST|DUR|TYPE|PLAYER_CLS|RACE|RARITY)_END\b ?")
_CARD_WORD = re.compile(r"\{ ?\w+ ?}|\w+|\S")
_MARKUP = re.compile(r"</?[bi]>")
_DESCRIPTION_WORD = re.compile(r"""(?<!\w)(['"])(.*?)\1(?!\w)|\w+(?:\.\w+)*|\S""")
_PYTHON_TOKEN = re.compile(r"""[rub]?(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|\S+""")
_MOST_WORDS = 100
_MAGIC_VALIDATION = 40
_QUOTED, _DOTTED = 1, 2


class Benchmark(NamedTuple):
    name: str
    fields: Sequence[str]
    train: list[Example]
    validation: list[Example]
    test: list[Example]


def load(papers: Path, name: str) -> Benchmark:
    folder = papers / name
    if name == "django":
        pairs = _pairs(folder / "all.anno", folder / "all.code")
        lines = [Example(_description(text), _python(code)) for text, code in pairs]
        train, validation = round(len(lines) * 16_000 / 18_805), round(len(lines) * 17_000 / 18_805)
        return Benchmark(name, ["description"], lines[:train], lines[train:validation], lines[validation:])

    def cards(split: str) -> list[Example]:
        pairs = _pairs(folder / f"{split}.in", folder / f"{split}.out")
        return [Example(_card(text, _TEXT_FIELDS[name]), code.replace("§", "\n").strip()) for text, code in pairs]

    fields, dev = [*CARD_FIELDS, "description"], cards("dev")
    if name == "magic":  # its training set is not at hand
        held = min(_MAGIC_VALIDATION, len(dev) // 4)
        return Benchmark(name, fields, dev[held:], dev[:held], cards("test"))
    return Benchmark(name, fields, cards("train"), dev, cards("test"))


def _pairs(inputs: Path, outputs: Path) -> list[tuple[str, str]]:
    texts, codes = _lines(inputs), _lines(outputs)
    if len(texts) != len(codes):
        raise LimnerError(f"{inputs}.gz has {len(texts)} lines, but {outputs}.gz has {len(codes)}.")
    return list(zip(texts, codes))


def _lines(path: Path) -> list[str]:
    path = path.with_name(path.name + ".gz")
    try:
        return gzip.decompress(path.read_bytes()).decode(errors="replace").removesuffix("\n").split("\n")
    except (OSError, EOFError, zlib.error) as error:
        raise LimnerError(f"Cannot read the benchmark file {path}: {error}") from error


def _card(line: str, text_fields: set[int]) -> list[Word]:
    words = []
    for field, text in enumerate(_FIELD_END.split(_MARKUP.sub("", line), len(CARD_FIELDS))):
        found = [word.replace(" ", "") for word in _CARD_WORD.findall(text)] if field in text_fields else [text.strip()]
        words += [Word(word or "NIL", field) for word in found or [""]]
    return words[:_MOST_WORDS]


def _description(line: str) -> list[Word]:
    words = [
        Word(match[2], 0, _QUOTED) if match[2] else Word(match[0], 0, _DOTTED * ("." in match[0][1:]))
        for match in _DESCRIPTION_WORD.finditer(line)
    ]
    return words[:_MOST_WORDS] or [Word("NIL", 0)]


def _python(line: str) -> str:
    """One space between tokens, and none around a dot, as the descriptions write names."""
    tokens = _PYTHON_TOKEN.findall(line)
    return "".join(token if "." in (before, token) else f" {token}" for before, token in zip([".", *tokens], tokens))


def retrieve(train: Sequence[Example], test: Sequence[Example], fields: int) -> list[str]:
    """The paper's retrieval baseline: the code of the training input with the least Levenshtein distance."""

    def column(examples: Sequence[Example], field: int) -> list[str]:
        return [" ".join(word.text for word in example.words if word.field == field) for example in examples]

    distances = np.zeros((len(test), len(train)), np.int32)
    for field in range(fields):
        distances += process.cdist(
            column(test, field), column(train, field), scorer=Levenshtein.distance, dtype=np.int32
        )
    return [train[nearest].code for nearest in distances.argmin(1)]


def bleu_tokens(code: str) -> list[str]:
    code = re.sub(r"([a-z])([A-Z])", r"\1 \2", re.sub(r"([^A-Za-z0-9_])", r" \1 ", code))
    return re.sub("[\"']", "`", code).split()


def corpus_bleu(written: Sequence[str], references: Sequence[str]) -> float:
    """BLEU-4 from 0 to 100, unsmoothed."""
    pairs = [(bleu_tokens(ours), bleu_tokens(theirs)) for ours, theirs in zip(written, references)]
    log_precision = 0.0
    for size in range(1, 5):
        grams = [[Counter(zip(*(tokens[at:] for at in range(size)))) for tokens in pair] for pair in pairs]
        matched = sum((ours & theirs).total() for ours, theirs in grams)
        if not matched:
            return 0.0
        log_precision += math.log(matched / sum(ours.total() for ours, _ in grams)) / 4
    length, wanted = (sum(map(len, side)) for side in zip(*pairs))
    return 100 * math.exp(log_precision + min(0, 1 - wanted / length))
