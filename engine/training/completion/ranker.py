"""Examples for the ranker: every lexeme of lines cut out of a project."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from limner.engine.complete.index.project import view_of
from limner.engine.complete.ranker.signals import UNLISTED, Observer, StepSignals
from limner.engine.complete.ranker.weights import OTHER, Symbols
from limner.engine.java.abridging import methods_in
from limner.engine.java.lexer import LEXEME, LINE_ENDERS, NEWLINE, is_name, is_word, shape
from limner.engine.training.completion.cases import Case, Project, line_case, sample_files, statement_case, statements
from limner.engine.training.completion.network import Choice
from limner.engine.training.completion.typist import bodies

_SYMBOLS = 400
_OTHER_FILES, _OTHER_METHODS = (0, 0, 1, 1, 3, 8, 30), (0, 0, 1, 3, 30)
_BEGUN = (1, 2, 2, 2, 3, 4, 6)  # letters that the user has typed of a word


def varied_cases(project: Project, seed: int) -> Iterator[Case]:
    """From each file: a body as it is first written, a statement in finished code, and a line of any kind."""
    rng = random.Random(seed)
    for body, file in zip(bodies(project.workspace, seed), sample_files(project.workspace, rng)):
        yield from body.lines()
        found = statements(file)
        yield from (statement_case(file, each, rng) for each in rng.sample(found, min(len(found), 2)))
        if case := line_case(file, rng):
            yield case


def ranker_lines(project: Project, count: int) -> Iterator[list[Choice]]:
    rng = random.Random(0)
    for case in islice(varied_cases(project, 0), count):
        yield _choices(Observer(project.context(case)), case, rng)


def young_lines(project: Project, count: int) -> Iterator[list[Choice]]:
    """As in a project that has only just begun: few other files or none, and mostly few other methods."""
    rng, workspace = random.Random(1), project.workspace
    for path, cases in groupby(islice(varied_cases(project, 1), count), lambda case: case.path):
        beside = [other for other in workspace.files() if other.parent == path.parent and other != path]
        others = rng.sample(beside, min(len(beside), rng.choice(_OTHER_FILES)))
        views = [view_of({other: workspace.read(other) for other in others}, path)]
        kept = rng.choice(_OTHER_METHODS)
        for case in cases:
            case = case._replace(before=_with_few_methods(case.before, kept), after=_with_few_methods(case.after, 0))
            yield _choices(Observer(project.context(case, views)), case, rng)


def _with_few_methods(text: str, kept: int) -> str:
    """Without all but the last of the whole methods."""
    lines = text.splitlines(keepends=True)
    spans = [span for _, span in methods_in(lines)]
    for first, end in reversed(spans[: max(0, len(spans) - kept)]):
        del lines[first:end]
    return "".join(lines)


def _choices(observer: Observer, case: Case, rng: random.Random) -> list[Choice]:
    line = tuple(LEXEME.findall(case.line))
    line += () if line[-1] in LINE_ENDERS else (NEWLINE,)
    begun = [(at, x[: rng.choice(_BEGUN)]) for at, x in enumerate(line) if is_word(x) and rng.random() < 0.5]
    steps = [*((at, "") for at in range(len(line))), *begun]
    return [_choice(observer.signals(line[:at], prefix), line[at]) for at, prefix in steps]


def _choice(signals: StepSignals, lexeme: str) -> Choice:
    right = next(x for x in (lexeme, shape(lexeme), OTHER) if x in signals.candidates)
    return Choice(*signals, signals.candidates.index(right))


def common_symbols(projects: Sequence[Sequence[Choice]]) -> Symbols:
    """Keywords, operators and the names that many projects share. No project's own names or strings are kept."""
    spread: Counter[str] = Counter()
    for choices in projects:
        counts = Counter(choice.lexemes[choice.right] for choice in choices)
        spread.update({x: count**0.3 for x, count in counts.items() if is_name(x) or shape(x) == x or x in ("0", "1")})
    return Symbols(list(dict.fromkeys(["", *UNLISTED, *(lexeme for lexeme, _ in spread.most_common(_SYMBOLS))])))
