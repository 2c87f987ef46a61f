"""Build the abstracted pairs, and train `hint_ged` and `hint_lpn` on them.

    python -m limner.engine.training.hints --out data/models

Comments that `limner corpus --only hints` has mined are added. The pairs are kept in the cache, and the same command
resumes a run that was stopped.
"""

from __future__ import annotations

import argparse
import gc
import sys
from pathlib import Path

import torch

from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.storage import cache_path, shipped
from limner.engine.training import pipeline
from limner.engine.training.corpus.origins import digest
from limner.engine.training.corpus.records import read_records, record_files, records_folder, write_records
from limner.engine.training.hints.pairs import Pairs
from limner.engine.training.hints.tasks import HintGedTask, HintLpnTask
from limner.engine.training.task import Record

_MINER = "hints"
_SPLITS = {"train": 1, "validation": 10}  # what divides the numbers of pairs


def generated(folder: Path, meanings: int, rewordings: int) -> None:
    pairs = Pairs(find_jdk(None))
    gc.freeze()  # the composer makes many small objects, and each collection would walk the JDK's classes
    for split, divisor in _SPLITS.items():
        unseen = split == "validation"
        records = list(pairs.coded(meanings // divisor, unseen))
        print(f"{split}: {len(records):,} pairs with code; {len(pairs.unread)} meanings unread so far", flush=True)
        records += pairs.reworded(rewordings // divisor**2 * (1 + unseen), unseen)
        write_records(folder, _MINER, split, "wordings", records)
    (folder / "unread.txt").write_text("\n".join(pairs.unread), "utf-8")


def data(folder: Path, corpus: Path) -> pipeline.Data:
    """A validation hint with a word that training never saw is left out: no model could learn it."""
    train = list(read_records(folder, _MINER, "train"))
    words = {text for record in train for text, _ in record["pieces"]}
    validation = [each for each in read_records(folder, _MINER, "validation") if words.issuperset(dict(each["pieces"]))]
    mined: list[Record] = list(read_records(corpus, _MINER, "train"))
    source = "the wordings"
    if mined:
        source += f", and {len(mined):,} comments of {', '.join(record_files(corpus, _MINER, 'train'))}"
    splits = {"train": train + mined, "validation": validation}
    return pipeline.Data(splits.__getitem__, source, digest(splits))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="writes DIR/hint_ged and DIR/hint_lpn")
    parser.add_argument("--corpus", type=Path, default=records_folder(), metavar="DIR", help="the mined comments")
    parser.add_argument("--meanings", type=int, default=700, metavar="N", help="how many the composer gives code for")
    parser.add_argument("--rewordings", type=int, default=36_000, metavar="N", help="pairs of two wordings")
    parser.add_argument("--preset", choices=("smoke", "cpu"), default="cpu")
    parser.add_argument("--restart", action="store_true", help="build the pairs again, and train from the start")
    args = parser.parse_args()
    wordings = [path.read_bytes() for path in sorted(shipped("wordings").glob("*.toml"))]
    folder = cache_path("corpus", "wordings", digest(wordings, args.meanings, args.rewordings))
    if args.restart or not record_files(folder, _MINER, "validation"):
        generated(folder, args.meanings, args.rewordings)
    pairs = data(folder, args.corpus)
    torch.set_num_threads(1)  # the matrices are too small to share
    for task in (HintGedTask(), HintLpnTask()):
        job = pipeline.Job(task, task.presets[args.preset], restart=args.restart)
        card = pipeline.train_and_export(job, pairs, args.out).manifest.card
        print(
            f"{task.name}: {card['training']['Steps']}; validation loss {card['training']['Validation loss']}",
            flush=True,
        )


if __name__ == "__main__":
    try:
        main()
    except LimnerError as error:
        sys.exit(str(error))
