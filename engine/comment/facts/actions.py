"""One assignment or call, as a verb phrase."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.facts.body import arguments_of, bare, created, root_of
from limner.engine.comment.facts.expressions.idioms import EFFECTS, filled, wording_of
from limner.engine.comment.facts.expressions.selections import Selection
from limner.engine.comment.facts.expressions.streams import function_clause, sorted_by
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice, attempt, is_opaque
from limner.engine.comment.facts.fact import Kind
from limner.engine.comment.name_sentence import ACTING_ON_OWNER, property_of
from limner.engine.comment.phrases import code, is_adjective, name_words, prose_of, thing, thing_named
from limner.engine.english.identifiers import third_person
from limner.engine.java.syntax import name_of, parts, text_of

# How a verb relates its argument to its receiver.
_LINKS = {"add": "to", "append": "to", "remove": "from", "delete": "from", "save": "in", "persist": "with"}
_LINKS |= {"insert": "into", "store": "in", "register": "with", "unregister": "from", "submit": "to"}
_LINKS |= {"send": "through", "publish": "through", "enqueue": "in", "release": "to"}
_JOINTS = re.compile(r" (?:of|for|at|as|from) ")


def plain_value(voice: Voice, node: Node) -> str:
    """Empty unless the words can stand in the middle of a sentence."""
    said = attempt(voice.value, node) or ""
    is_winding = len(_JOINTS.findall(prose_of(said))) > 1
    return "" if is_opaque(said) or "," in prose_of(said) or said.startswith("whether") or is_winding else said


def assignment(voice: Voice, node: Node) -> str:
    target, value = parts(node)[0], node.child_by_field_name("right")
    if target.type == "array_access":
        return f"updates {voice.value(parts(target)[0])}"
    changed, field = voice.value(target), voice.body.field_of(target)
    if value is None:
        return f"{'increments' if '++' in text_of(node) else 'decrements'} {changed}"
    operator, value = text_of(node.child_by_field_name("operator")), bare(value)
    inner = name_of(value) or text_of(value.child_by_field_name("operator"))
    if (
        operator == "="
        and inner in ("add", "+", "subtract", "-")
        and voice.body.key(parts(value)[0]) == voice.body.key(target)
    ):
        operator, value = "+=" if inner in ("add", "+") else "-=", (arguments_of(value) or parts(value))[-1]
    if operator == "=" and text_of(value).replace("this.", "") == "!" + text_of(target).removeprefix("this."):
        return f"inverts {changed}"
    said = attempt(voice.value, value) or ""
    if not said or is_opaque(said) or operator not in ("=", "+=", "-="):
        named = code(field) if field else changed
        return f"{'assigns' if operator == '=' else 'updates'} {named}"
    if operator == "=" and created(value) and said.startswith("a new `") and field:
        return f"sets {code(field)} to a new {code(created(value))}"
    if operator != "=":
        verb = "appends" if voice.body.family(target) == "string" else "adds"
        return f"{verb} {said} to {changed}" if operator == "+=" else f"subtracts {said} from {changed}"
    state = name_words(field)[field.startswith("is") :]
    if len(state) == 1 and is_adjective(state[0]) and value.type in ("true", "false") and voice.has_states:
        return f"marks {voice.subject} as {'' if value.type == 'true' else 'not '}{state[0]}"
    if text_of(value) in voice.body.parameters and said in (changed.replace("the ", "the given ", 1), changed):
        return f"sets {changed}"
    return f"sets {changed} to {said}"


def call_action(voice: Voice, call: Node) -> tuple[Kind, str]:
    for say in (_collection, _idiom, _by_name):
        if said := attempt(say, voice, call):
            return Kind.CHANGES, said
    name, receiver = name_of(call), call.child_by_field_name("object")
    if quoted := attempt(voice.quote, call):
        return Kind.CALLS, f"calls {quoted}"
    values = [plain_value(voice, argument) for argument in arguments_of(call)]
    passed = f" with {ELEMENT}" if values == [ELEMENT] else ""
    if ELEMENT in "".join(values) and not passed:
        raise TooIntricateError
    if not receiver or (re.fullmatch(r"[\w.]+", text_of(receiver)) and attempt(voice.quote, receiver)):
        return Kind.CALLS, f"calls {code(f'{text_of(receiver)}.{name}'.removeprefix('this.').lstrip('.'))}{passed}"
    if (whom := plain_value(voice, receiver)) == ELEMENT:
        return Kind.CALLS, f"calls {code(name)} on {whom}"
    raise TooIntricateError


def _idiom(voice: Voice, call: Node) -> str:
    wording = wording_of(EFFECTS, call, voice)
    operands = [call.child_by_field_name("object") or call, *arguments_of(call)]
    if all(plain_value(voice, operands[int(slot)]) for slot in re.findall(r"\{(\d)", wording)):
        return filled(wording, call, voice)
    whole = plain_value(voice, operands[0]) if wording.endswith("{0}") and voice.body.family(operands[0]) else ""
    return whole and (f"adds an element to {whole}" if wording.startswith("adds {1} to") else f"updates {whole}")


def _collection(voice: Voice, call: Node) -> str:
    name, receiver, arguments = name_of(call), call.child_by_field_name("object"), arguments_of(call)
    if not receiver or not arguments:
        return ""
    if name == "removeIf":
        selection = Selection.of(voice, receiver)
        selection.filters.append(function_clause(voice, arguments[0], ELEMENT))
        return f"removes {selection.many()}"
    if name == "sort" and voice.body.family(receiver) == "list":
        order = sorted_by(voice, arguments[0]).removeprefix("sorted")
        return f"sorts {voice.value(receiver)} in place{order}"
    if name == "merge" and len(arguments) == 3 and text_of(arguments[2]).endswith(("::sum", "::add")):
        key, amount = voice.value(arguments[0]), voice.value(arguments[1])
        return f"adds {amount} to the value for {key} in {voice.value(receiver)}"
    if name == "add" and name_of(receiver) == "computeIfAbsent" and (whole := receiver.child_by_field_name("object")):
        key = voice.value(arguments_of(receiver)[0])
        return f"adds {voice.value(arguments[0])} under {key} in {voice.value(whole)}"
    return ""


def _by_name(voice: Voice, call: Node) -> str:
    name, receiver, arguments = name_of(call), call.child_by_field_name("object"), arguments_of(call)
    verb, *rest = name_words(name) or ("",)
    is_own = receiver is None or receiver.type == "this"
    if is_own and name == voice.body.own.name:
        return ""
    if text_of(root_of(call))[:1].isupper() and not text_of(root_of(call)).isupper():
        return ""
    whom = voice.subject if is_own or not receiver else "" if receiver.type == "super" else plain_value(voice, receiver)
    said = [plain_value(voice, argument) for argument in arguments]
    if not whom or whom.startswith(("a ", "an ")) or not all(said) or len(said) > 1:
        return ""
    if verb == "set" and rest and said:
        what = thing_named(property_of(name))
        is_plain = what and what not in ("property", "attribute") and not voice.body.is_flag(arguments[0])
        is_plain = is_plain and said[0] != f"the {what}"
        return f"sets the {what}{'' if is_own else f' of {whom}'} to {said[0]}" if is_plain else ""
    if verb in ACTING_ON_OWNER and not rest and not said and not is_own:
        return f"{third_person(verb)} {whom}"
    if verb not in _LINKS or not said or (is_own and not rest):
        return ""
    is_key = re.search(r"\b(?:ID|key|name|index|path)$", said[0]) and verb in ("remove", "delete")
    if is_key:
        return f"{third_person(verb)} the {thing(rest) or 'entry'} with {said[0]} {_LINKS[verb]} {whom}"
    if rest and not (thing(rest) and rest[-1] in said[0].lower()):
        return ""
    return f"{third_person(verb)} {said[0]} {_LINKS[verb]} {whom}"
