"""What the sources of hints make of the declaration, said as a hint."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate import request as hinted
from limner.engine.generate.compose.reader import grammar_words
from limner.engine.generate.hint.parse import HintError, parse_hint
from limner.engine.generate.sources import all_sources
from limner.engine.implement.hint_texts import hint_texts
from limner.engine.implement.sources import HINTS, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.declarations import parameters
from limner.engine.java.lexer import TOKEN
from limner.engine.java.syntax import JavaFile
from limner.engine.java.types import INT, VOID
from limner.engine.snippet.place import Place
from limner.engine.snippet.safety import is_drastic

ROUND = HINTS
_SURE = 0.8
_AGREEMENT = 0.7  # 1 if the texts were independent
_QUICK = 100  # milliseconds; slower sources are asked about one text only
# The composer's chances are those of hints. Of the described algorithms in tuning.toml it got 33 of 36 right.
_FOR_DESCRIPTIONS = {"compose": 0.92}
_UNUSED_PARAMETER = 0.5
_LENGTHS = frozenset({"n", "size", "len", "length"})
_ORDINAL = re.compile(r"(?i)\bn-?th\b")
_UNFINISHED = "// TODO"


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    """Code that two texts lead to, such as the Javadoc and the name, is likelier than either says."""
    found: dict[str, Candidate] = {}
    place, parts = _without_length(stub, tools)
    for number, (text, trust, is_name) in enumerate(hint_texts(stub)):
        best: dict[str, hinted.Candidate] = {}
        for one in answers(place, text, tools, budget, _QUICK if number else math.inf):
            if one.code and not _sets_a_parameter(stub, one.code):
                best[one.code] = max(best.get(one.code, one), one, key=lambda one: one.chance)
            elif not one.code and not number:
                yield Candidate("", 0.0, unexplained=one.unexplained)
        for code, one in best.items():
            earlier = found.get(code, Candidate(code, 0.0))
            said = _explained(stub.name if is_name else text, one, is_name)
            low, high = sorted((earlier.confidence, trust * one.chance * _FOR_DESCRIPTIONS.get(one.source, 1)))
            found[code] = Candidate(code, high + _AGREEMENT * low * (1 - high), f"{earlier.explains} {said}")
        if any(one.confidence >= _SURE for one in found.values()):
            break
    for candidate in found.values():
        code = TOKEN.sub(lambda token: parts.get(token[0], token[0]), candidate.code)
        if any(TOKEN.findall(candidate.code).count(whole) > 1 for whole in parts):
            continue  # each mention would make the part anew
        is_wasteful = not set(stub.parameters).issubset(TOKEN.findall(code))
        yield candidate._replace(code=code, confidence=candidate.confidence * (_UNUSED_PARAMETER if is_wasteful else 1))


def _explained(text: str, found: hinted.Candidate, is_name: bool) -> str:
    """A word of a hint may only label its result. A name's nouns and adjectives have to show in the code."""
    words = [word for word in split_words(text) if word not in split_words(" ".join(found.unexplained))]
    return " ".join(word for word in words if not is_name or found.source != "compose" or word in grammar_words())


def _sets_a_parameter(stub: Stub, code: str) -> bool:
    """Which a hint may ask for, and which is lost when the method ends."""
    return stub.returns == VOID and code.partition(" = ")[0] in stub.parameters


def _without_length(stub: Stub, tools: Tools) -> tuple[Place, dict[str, str]]:
    """In `sum(int[] values, int n)`, hints do not see `n`, and `values` stands for its first `n` elements."""
    index, declared = stub.resolver.index, parameters(stub.method)
    is_query = stub.returns != VOID and not index.element_of(stub.returns).is_known
    for (whole, _, before), (count, counter, node) in pairwise(declared if is_query else ()):
        type_ = stub.parameter_types.get(whole, VOID)
        is_length = counter == INT and count in _LENGTHS and count not in split_words(stub.asked)
        if is_length and (type_.dims or index.extends(type_, "java.util.List")) and not _ORDINAL.search(stub.asked):
            file, start, end = stub.file, stub.file.end(before), stub.file.end(node)
            text = file.text[:start] + " " * (end - start) + file.text[end:]
            place = tools.checker.place(JavaFile(text, file.path), stub.place.start, stub.place.end)
            part = f"java.util.Arrays.copyOf({whole}, {count})" if type_.dims else f"{whole}.subList(0, {count})"
            return (place, {whole: part}) if place else (stub.place, {})
    return stub.place, {}


def answers(place: Place, text: str, tools: Tools, budget: Budget, most_cost: float = _QUICK) -> list[hinted.Candidate]:
    """Finished code only. What deletes, overwrites, exits or connects has to account for the whole text."""
    found: list[hinted.Candidate] = []
    try:
        request = hinted.Request(place, parse_hint(text), tools.resources)
        for source in all_sources():
            is_worth = source.cost <= _QUICK or (source.cost <= most_cost and all(one.chance < _SURE for one in found))
            # Bodies like this one come from `siblings` and `namesakes`.
            if is_worth and source.name != "precedent" and not budget.spent():
                found += _beside(found, source.propose(request, budget))
    except HintError:  # prose that happens to look like a label
        return []
    return [one for one in found if _UNFINISHED not in one.code and not (one.unexplained and is_drastic(one.code))]


def _beside(earlier: list[hinted.Candidate], later: Iterable[hinted.Candidate]) -> list[hinted.Candidate]:
    """Other code than a sure answer's is right only where that is wrong, so it gets a share of that chance."""
    sure = {one.code: one.chance for one in earlier if one.chance >= _SURE and not one.unexplained}
    left = 1 - max(sure.values(), default=0.0)
    return [one if one.code in sure else one._replace(chance=one.chance * left) for one in later]
