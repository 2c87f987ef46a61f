"""Examples for the ranker: every lexeme of lines cut out of a project."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from limner.engine.complete.index.project import ProjectIndex
from limner.engine.complete.ranker.signals import UNLISTED, Observer, StepSignals
from limner.engine.complete.ranker.weights import OTHER, Symbols
from limner.engine.java.lexer import LEXEME, LINE_ENDERS, NEWLINE, is_name, shape
from limner.engine.training.completion.cases import Case, Project, line_case, sample_files, statement_case, statements
from limner.engine.training.completion.network import Choice

_SYMBOLS = 320


def varied_cases(project: Project, seed: int) -> Iterator[Case]:
    """Mostly statements, some with nothing after them yet, and some lines of any kind."""
    rng = random.Random(seed)
    for file in sample_files(project.workspace, rng):
        found = statements(file)
        for statement in rng.sample(found, min(len(found), 1 + (len(found) > 5) + (len(found) > 20))):
            yield statement_case(file, statement, rng, is_last=rng.random() < 0.2)
        if case := line_case(file, rng):
            yield case


def ranker_lines(project: Project, count: int, *, alone: bool = False) -> Iterator[list[Choice]]:
    """`alone` hides the other files' text, as in a project that has only just begun."""
    if alone:
        project.index = ProjectIndex(project.workspace)
    for case in islice(varied_cases(project, int(alone)), count):
        observer, line = Observer(project.context(case)), tuple(LEXEME.findall(case.line))
        line += () if line[-1] in LINE_ENDERS else (NEWLINE,)
        yield [_choice(observer.signals(line[:at]), lexeme) for at, lexeme in enumerate(line)]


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
