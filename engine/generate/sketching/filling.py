"""The Latent Predictor Network's part in concretisation: it writes what the search left open, and ranks the wirings."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from limner.engine.budget import Budget
from limner.engine.english.stems import keywords_of
from limner.engine.generate.account import Query
from limner.engine.generate.lpn.model import CodeModel, Fields
from limner.engine.generate.sketching.matching import calls_in
from limner.engine.generate.sketching.ranking import Match
from limner.engine.java.types import Type
from limner.engine.sketch.concretise.holes import PLACEHOLDER
from limner.engine.sketch.emit.naming import RESERVED
from limner.engine.sketch.emit.render import render, spell_type
from limner.engine.sketch.program import Block, Let, Program, Text, Var, inside, literal, put, uses
from limner.engine.snippet.place import Place

_MOST_RANKED = 4
_MOST_FILLED = 2
_MOST_VARIABLES = 8
_MOST_SURPRISE = 15.0
_LEAST_FILL_LIKELIHOOD = -4.0
_LEAST_NAME_LIKELIHOOD = -3.0
_WRITTEN_VALUE = 1.2
_HOLE = "\uffff"
# A constant, a literal, a method reference or a lambda of one expression: nothing that acts by itself.
_VALUE = re.compile(r'"(?:\\.|[^"\\])*"|-?\d[\d.]*[Lf]?|true|false|\w+\.[A-Z_\d]+|\w+::\w+|(?:\w+|\([\w,]*\))->[^;{]+')
_VAGUE_NAMES = frozenset({"result", "value", "values", "text", "list", "map", "set", "found", "number"})


class Filler:
    def __init__(self, model: CodeModel, place: Place, query: Query) -> None:
        self._model = model
        self._place = place
        self._query = query
        variables = [f"{_spelled(found.type)} {found.name}" for found in place.variables[:_MOST_VARIABLES]]
        self._fields = Fields("", _spelled(place.wanted), variables[::-1], query.hint.text)

    def refined(self, ranked: Sequence[Match], budget: Budget) -> list[Match]:
        """The matches with the network's scores, and further ones in which it has filled a marked local."""
        best, rest = list(ranked[:_MOST_RANKED]), ranked[_MOST_RANKED:]
        wanting = [match for match in best[:_MOST_FILLED] if match.missing == 1]
        best += [filled for match in wanting for filled in self._filled(match, budget)]
        return [*(best if budget.spent() else self._compared(best)), *rest]

    def named(self, program: Program, budget: Budget) -> str | None:
        """A name for a result that is left in a variable, if the network takes one from the hint's words."""
        fields = self._fields._replace(returns="void")
        for name, likelihood in self._model.write(fields, 2, budget, prefix=f"{_spelled(program.result)} ", stop="="):
            words = keywords_of(name)
            is_new = name not in self._place.taken | RESERVED | _VAGUE_NAMES and re.fullmatch(r"[a-z][A-Za-z]+", name)
            if is_new and words and self._query.words.issuperset(words) and likelihood >= _LEAST_NAME_LIKELIHOOD:
                return name
        return None

    def _compared(self, candidates: Sequence[Match]) -> Iterator[Match]:
        """Likelihoods are sums over characters, so only programs that make the same calls can be compared."""
        groups: dict[tuple[str, ...], list[Match]] = defaultdict(list)
        for candidate in candidates:
            groups[tuple(call.name for call in calls_in(candidate.concrete))].append(candidate)
        rivals = [candidate for group in groups.values() if len(group) > 1 for candidate in group]
        scores = self._model.score(self._fields, [_code(c.concrete.program.body) for c in rivals]) if rivals else []
        likelihoods = dict(zip(map(id, rivals), scores))
        for group in groups.values():
            top = max(likelihoods.get(id(candidate), 0.0) for candidate in group)
            for candidate in group:
                surprise = min(top - likelihoods.get(id(candidate), 0.0), _MOST_SURPRISE)
                yield candidate._replace(signals=candidate.signals._replace(code_surprise=surprise))

    def _filled(self, candidate: Match, budget: Budget) -> Iterator[Match]:
        concrete, signals = candidate.concrete, candidate.signals
        marked, body = concrete.program.body[0], concrete.program.body[1:]
        if not isinstance(marked, Let) or not marked.note or uses(body, marked.var) != 1:
            return
        before, _, after = _code(put(body, {marked.var: literal(_HOLE, marked.var.type)})).partition(_HOLE)
        if not after.startswith((",", ")")):
            return
        for text, likelihood in self._model.write(self._fields, 2, budget, prefix=before, stop=",)"):
            if likelihood >= _LEAST_FILL_LIKELIHOOD and _VALUE.fullmatch(text):
                value = self._value(text, marked.var.type)
                program = Program((), put(body, {marked.var: value}), concrete.program.result)
                saved = PLACEHOLDER - _WRITTEN_VALUE + likelihood / 4
                filled = signals._replace(cost=signals.cost - saved)
                yield candidate._replace(concrete=concrete._replace(program=program), signals=filled, missing=0)

    def _value(self, text: str, type_: Type) -> Text:
        if text.startswith('"'):
            return literal(text, type_)
        return Text((text.replace("->", " -> ").replace(",", ", "),), type_)


def _simple(name: str) -> str:
    return name.rpartition(".")[2]


def _spelled(type_: Type) -> str:
    return spell_type(type_, _simple)


def _code(body: Block) -> str:
    inputs = {node.name for node in inside(body) if isinstance(node, Var) and node.is_input}
    return "\n".join(render(body, inputs, _simple, unit=""))
