"""From a program to the text of a snippet, which hands its result to the place's goal."""

from __future__ import annotations

import re
from collections.abc import Hashable

from limner.engine.english.stems import keywords_of
from limner.engine.java.resolve.scope import Local
from limner.engine.java.types import CONSTRUCTOR, VOID
from limner.engine.sketch.abstract.projection import is_jdk
from limner.engine.sketch.concretise.endings import unfinished_return, without_returns
from limner.engine.sketch.emit.render import render
from limner.engine.sketch.emit.unwrapping import without_detours
from limner.engine.sketch.program import Block, Do, Invoke, Program, Reference, Var, inside, invokes
from limner.engine.snippet.goal import is_component, receiver
from limner.engine.snippet.place import Place

# A hint that starts with one of these asks for a changed version of its subject, unless it asks for a copy.
_CHANGING = frozenset(
    keywords_of(
        """sort order reverse shuffle trim strip pad truncate shorten replace remove drop delete keep filter dedupe
        deduplicate convert lowercase uppercase lower upper capitalize capitalise normalize normalise escape unescape
        encode decode round clamp cap limit increment decrement add append prepend collapse clean sanitize mask negate
        make turn merge"""
    )
)
_COPYING = frozenset(keywords_of("copy new another separate"))


def text_of_program(place: Place, program: Program, prose: str, name: str | None = None) -> str | None:
    """`name` is for a result that goes into a new local. None if the program returns early and the place cannot."""
    program = without_detours(program)
    body = _ended(place, program, subject_of(place, program, prose), name)
    if not body:
        return None
    code = "\n".join(render(body, place.taken))
    return code if place.result_keyword == "return" else re.sub(r"(?m)^(\s*)return ", r"\1yield ", code)


def subject_of(place: Place, program: Program, prose: str) -> str | None:
    """The variable of which the program's result is a changed version. A record keeps even a copy."""
    is_kept = place.is_last and any(
        isinstance(each.declared, Local) and is_component(place, each.declared) for each in place.variables
    )
    if not (_asks_for_change(prose) or is_kept):
        return None
    inputs = (node for node in inside(program.body) if isinstance(node, Var) and node.is_input)
    return next((var.name for var in inputs if var.type.name == program.result.name), None)


def _asks_for_change(prose: str) -> bool:
    words = keywords_of(prose)
    return bool(words) and words[0] in _CHANGING and _COPYING.isdisjoint(words)


def is_change_lost(place: Place, program: Program, prose: str) -> bool:
    """Whether the hint asks to change something that others see, and the program only makes a changed copy."""
    subject = subject_of(place, program, prose)
    if place.goal.kind != "none" or program.result == VOID or receiver(place, program.result, "", subject):
        return False
    # What is changed may also be a property of one of the project's objects.
    own = [bool(call.method and not is_jdk(call.method)) for call in invokes(program.body)]
    if _asks_for_change(prose) and any(own) and not own[-1]:
        return True
    is_container = bool(program.result.dims) or program.result.name.startswith("java.util.")
    return subject is not None and (subject in place.read_later or is_container)


def drops_a_builder(program: Program) -> bool:
    """Whether it makes a builder and ends by filling it, so that nothing is ever built."""
    match program.body[-1:]:
        case (Do(Invoke(type=filled)),) if filled.simple_name.endswith("Builder"):
            return any(call.name == CONSTRUCTOR and call.type == filled for call in invokes(program.body))
    return False


def _ended(place: Place, program: Program, subject: str | None, name: str | None) -> Block | None:
    goal, result = place.goal, program.result
    if result != VOID and (result == place.wanted or place.returns_anything):
        return program.body
    if goal.kind == "declare":
        return without_returns(program, goal.name)
    target = receiver(place, result, name or "", subject) if result != VOID else None
    body = without_returns(program, name, Var(target, result, is_input=True) if target else None)
    return (*body, *unfinished_return(place.wanted)) if body is not None and place.must_return else body


def substance_of(program: Program) -> Hashable:
    """The calls, and the inputs and constants in their order; not the locals, the layout or a charset."""
    nodes = list(inside(without_detours(program).body))
    calls = frozenset(node.name for node in nodes if isinstance(node, (Invoke, Reference)))
    texts = [node.name if isinstance(node, Var) and node.is_input else node for node in nodes]
    return calls, tuple(text for text in texts if isinstance(text, str) and text != ".UTF_8")
