"""Measure the `precedent` source on real projects, and fit its weights.

    python -m benchmarks.hints.precedents PROJECT... --keep cases.json

A case is a comment with the statements under it, or a short method with its Javadoc's summary. The statements are cut
out, and the words are the hint. Code is right if it is the author's, up to the names of its locals, or shares four
fifths of its names and literals with it. Each project is judged by weights that were fitted on the others.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.generate.generator import LEAST_CHANCE, Generator
from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.precedent.chance import Signals
from limner.engine.generate.precedent.notes import Note, notes_in
from limner.engine.generate.precedent.paragraphs import paragraph_of
from limner.engine.generate.precedent.wording import likeness
from limner.engine.generate.sources import precedent
from limner.engine.java.lexer import TOKEN, without_comments
from limner.engine.java.syntax import JavaFile
from limner.engine.snippet.statements import Statements
from limner.server.commands._arguments import add_engine_options, open_engine

_NEARLY = 0.8
_PRIOR, _STIFFNESS = {"likeness": 1.5, "swaps": -0.3, "swaps_verb": -1.0, "dropped": -0.5, "renamed": -0.4}, 5.0
_LARGEST_FILE = 100_000
_CASES_A_FILE = {"comment": 3, "method": 1}


class Case(NamedTuple):
    """`found` has the code and the signals of each candidate that is safe and compiles."""

    project: str
    kind: str
    hint: str
    answer: str
    found: list[tuple[str, list[float]]]
    seconds: float


def shape(code: str) -> list[str]:
    numbered = {name: f"${number}" for number, name in enumerate(Statements(code).declared)}
    plain = re.sub(r"\bthis\.|\b(?:java|javax|org|com)\.(?:[a-z0-9]+\.)*", "", without_comments(code))
    return [numbered.get(token, token) for token in TOKEN.findall(plain) if token not in ("{", "}", "final")]


def is_right(code: str, answer: str) -> bool:
    ours, theirs = shape(code), shape(answer)
    words = ({token for token in tokens if token[0].isalnum() or token[0] in "\"'"} for tokens in (ours, theirs))
    return ours == theirs or likeness(*words) >= _NEARLY


def holes(file: JavaFile, rng: random.Random) -> Iterator[tuple[Note, str, int, str]]:
    """A note, the file with a hint in place of the note's statements, the hint's offset, and the statements."""
    notes = [note for note in notes_in(file.text) if len(note.text.split()) >= 3]
    for kind, most in _CASES_A_FILE.items():
        of_kind = [note for note in notes if note.kind == kind]
        for note in rng.sample(of_kind, min(most, len(of_kind))):
            if (paragraph := paragraph_of(file, note)) and not paragraph.is_cut:
                start, end = file.start(paragraph.statements[0]), file.end(paragraph.statements[-1])
                head = re.sub(r"(?://.*\s*)+\Z", "", file.text[max(0, start - 400) : start])
                before = f"{file.text[: max(0, start - 400)]}{head}/// {note.text}"
                yield note, f"{before}\n{file.text[end:]}", len(before) - 1, file.text[start:end]


def case_of(generator: Generator, file: JavaFile, offset: int) -> tuple[list[tuple[str, list[float]]], float]:
    comment = hint_at(file, offset, invoked=True)
    if not (request := comment and generator.request_for(file, comment)):
        return [], 0.0
    start = time.process_time()
    found = precedent.found(request, Budget())
    seconds = time.process_time() - start
    codes = {one.code for one in found}
    compiled = {code for code in codes if generator.checker.check(request.place, code, request.hint.text, Budget())}
    return [(one.code, list(map(float, one.signals))) for one in found if one.code in compiled], seconds


def cases_of(project: Path, args: argparse.Namespace) -> Iterator[Case]:
    rng = random.Random(1)
    with open_engine(project, args) as engine:
        engine.generator.resources.shared(precedent.index_of).load(Budget(), lambda message, share: None)
        paths = engine.workspace.files()
        for path in rng.sample(paths, min(args.files, len(paths))):
            whole = engine.workspace.read(path)
            for note, text, offset, answer in holes(JavaFile(whole, path), rng) if len(whole) < _LARGEST_FILE else ():
                yield Case(
                    project.name, note.kind, note.text, answer, *case_of(engine.generator, JavaFile(text, path), offset)
                )


def fitted(cases: list[Case]) -> np.ndarray:
    """Each case weighs the same, however many candidates it has.

    Authors mostly repeat a comment word for word, and so say little about other wordings: those weights start from
    `_PRIOR`, and move only as far as the cases push them.
    """
    rows = [
        (signals, is_right(code, case.answer), 1 / len(case.found)) for case in cases for code, signals in case.found
    ]
    signals, right, shares = map(np.array, zip(*rows))
    prior = np.array([_PRIOR.get(name, 0.0) for name in Signals._fields])
    stiffness = np.diag(np.where(prior, _STIFFNESS, 1.0))
    weights = prior
    for _ in range(20):  # Newton's method
        chances = 1 / (1 + np.exp(-signals @ weights))
        slope = signals.T @ (shares * (chances - right)) + stiffness @ (weights - prior)
        weights = weights - np.linalg.solve((signals.T * shares * chances * (1 - chances)) @ signals + stiffness, slope)
    return weights


def report(cases: list[Case], shows: bool) -> None:
    firsts = []
    for project in sorted({case.project for case in cases}):
        weights = fitted([case for case in cases if case.project != project])
        for case in (case for case in cases if case.project == project and case.found):
            odds, code = max((float(np.dot(signals, weights)), code) for code, signals in case.found)
            firsts.append((case.kind, chance := 1 / (1 + np.exp(-odds)), right := is_right(code, case.answer)))
            if shows and chance >= LEAST_CHANCE and not right:
                print(f"{chance:.2f} {case.hint}\n  author:", *case.answer.split(), "\n  ours:  ", *code.split())
    for kind in _CASES_A_FILE:
        print(f"{sum(case.kind == kind for case in cases)} cases of the kind {kind}")
        for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 1), (LEAST_CHANCE, 1)):
            within = [right for of, chance, right in firsts if of == kind and low <= chance < high]
            print(f"  chance {low}-{high}: {len(within)} first candidates, of which {sum(within)} are right")
    for title, has_any in (("no", False), ("a", True)):
        times = [1000 * case.seconds for case in cases if bool(case.found) == has_any]
        print(f"With {title} candidate: p50_ms={np.median(times):.1f} p95_ms={np.percentile(times, 95):.1f}")
    print("WEIGHTS = Signals(" + ", ".join(f"{n}={w:.2f}" for n, w in zip(Signals._fields, fitted(cases))) + ")")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", type=Path, nargs="+", help="two or more")
    parser.add_argument("--files", type=int, default=400, help="of each project")
    parser.add_argument("--keep", type=Path, help="a JSON file of the cases; read if it exists, else written")
    parser.add_argument("--wrong", action="store_true", help="print the wrong code that would be offered")
    add_engine_options(parser)
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        cases = [Case(*fields) for fields in json.loads(args.keep.read_bytes())]
    else:
        cases = [case for project in args.projects for case in cases_of(project, args)]
        if args.keep:
            args.keep.write_text(json.dumps(cases), "utf-8")
    report(cases, args.wrong)


if __name__ == "__main__":
    main()
