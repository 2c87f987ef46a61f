"""`toString`, as the class's name and its fields."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.implement.members.value_fields import Part, State, chained, is_nested_array
from limner.engine.implement.sources import RULES, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.secrets import code_holds_secret
from limner.engine.java.types import RECORD

ROUND = RULES
_CHANCE = 0.9
_VOCABULARY = "string text textual representation represent describe description debug log human readable show list"


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    if stub.signature != "toString()" or not (state := State(stub)).is_known:
        return
    prose = stub.description.prose
    named = state.named_in(prose)
    shown = [part for part in named or state.value("toString") if part.read and not _is_credential(part)]
    is_throwable = stub.resolver.index.extends(stub.this, "java.lang.Throwable")
    if shown and not is_throwable and state.understands(prose, _VOCABULARY, named):
        opening, closing = "[]" if state.flags & RECORD else "{}"
        labels = [stub.owner + opening, *[", "] * len(shown)]
        pieces = [f'"{label}{part.name}=" + {_text(part)}' for label, part in zip(labels, shown)]
        pieces.append(f'"{closing} " + super.toString()' if state.parent_has("toString") else f'"{closing}"')
        code = chained("return ", "+", pieces)
        yield Candidate(code, _CHANCE, f"{stub.name}. {prose}")


def _is_credential(part: Part) -> bool:
    """What `toString` gives ends up in logs."""
    return not part.type.is_primitive and code_holds_secret('return "text";', given_to=part.name)


def _text(part: Part) -> str:
    if not part.type.dims:
        return part.read
    return f"java.util.Arrays.{'deepToString' if is_nested_array(part.type) else 'toString'}({part.read})"
