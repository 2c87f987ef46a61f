"""What a call gives, as a noun phrase."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.facts.body import arguments_of, bare
from limner.engine.comment.facts.expressions.idioms import VALUES, filled, wording_of
from limner.engine.comment.facts.expressions.selections import Selection
from limner.engine.comment.facts.expressions.streams import extreme, function_value, ordering
from limner.engine.comment.facts.expressions.voice import TooIntricateError, Voice, attempt, is_opaque, lambda_parts
from limner.engine.comment.name_sentence import property_of
from limner.engine.comment.phrases import (
    code,
    head_of,
    is_noun,
    listed,
    name_words,
    plural,
    prose_of,
    thing,
    thing_named,
    type_noun,
)
from limner.engine.english.identifiers import FUNCTION_WORDS, VERBS, word_set
from limner.engine.java.syntax import name_of, text_of

_FINDING = word_set("find get lookup load fetch")
_MOVING = word_set("next previous pop take shutdown")  # they read like properties, and change their receiver
_STATUSES = {"notFound": "404 (Not Found)", "noContent": "204 (No Content)", "badRequest": "400 (Bad Request)"}
_STATUSES |= {"ok": "200 (OK)", "created": "201 (Created)", "accepted": "202 (Accepted)"}
_MOST_OWNERS = 2
_PLAIN_TYPES = word_set("Object String boolean Boolean value")


def call_value(voice: Voice, call: Node, kind: str) -> str:
    for say in (_special, _idiom, _property, _lookup):
        if said := say(voice, call, kind):
            return said
    return f"the result of {voice.quote(call)}" if voice.prose else voice.quote(call)


def _idiom(voice: Voice, call: Node, kind: str) -> str:
    wording = wording_of(VALUES, call, voice)
    said = filled(wording, call, voice)
    # A phrase with an aside reads as a whole only.
    if wording and prose_of(said).count(",") > prose_of(wording).count(",") and not wording.endswith("}"):
        raise TooIntricateError
    if wording.count("{") > 1 and " made from " in said:  # the next words would seem to belong to its last part
        raise TooIntricateError
    if " replaced by " in said and " replaced by " not in wording and not wording.endswith("}"):
        raise TooIntricateError
    if "the value for the value " in said:
        raise TooIntricateError
    return (
        said.replace("view of a view of", "view of")
        .replace("view of a copy of", "copy of")
        .replace(" of a view of ", " of ")
        .replace(" of a new list of ", " of ")
    )


def _special(voice: Voice, call: Node, kind: str) -> str:
    name, receiver, arguments = name_of(call), call.child_by_field_name("object"), arguments_of(call)
    owner = text_of(receiver)
    if name in ("requireNonNull", "checkNotNull", "notNull") and arguments and not owner[:1].islower():
        return voice.value(arguments[0], kind)
    if name == "mock" and owner in ("", "Mockito") and [each.type for each in arguments] == ["class_literal"]:
        return f"a mock {code(text_of(arguments[0]).removesuffix('.class'))}"
    if receiver and name == "get" and not arguments and name_words(owner)[-1:] in (("ref",), ("reference",)):
        return f"the value of {voice.quote(receiver)}"  # and not the reference itself
    if owner.startswith("ResponseEntity.") and (status := _STATUSES.get(re.split(r"\W+", owner)[1])):
        return f"a {status} response"
    if (
        (owner, name) == ("Arrays", "copyOf")
        and arguments
        and text_of(arguments[-1]) == f"{text_of(arguments[0])}.length"
    ):
        return f"a copy of {voice.value(arguments[0])}"
    if owner == "Math" and name in ("min", "max") and len(arguments) == 2:
        return _clamp(voice, name, arguments)
    if owner == "Collections" and name in ("min", "max") and len(arguments) == 2:
        key, is_reversed = ordering(voice, arguments[1])
        return extreme(Selection.of(voice, arguments[0]), key, (name == "max") != is_reversed)
    if owner in ("Objects", "Arrays") and name == "hash" and 1 < len(arguments) <= 5:
        return f"a hash code of {listed([voice.value(argument) for argument in arguments])}"
    if owner in ("List", "Set", "Arrays") and name in ("of", "asList") and 0 < len(arguments) <= 4:
        if (voice.body.constant(arguments[0]) or arguments[0]).type == "array_creation_expression":
            return "a new list"
        is_whole = voice.body.family(arguments[0]) == "array"
        container = "a list" if owner == "Arrays" else f"an unmodifiable {owner.lower()}"
        return f"{container} of {'the elements of ' * is_whole}{listed([voice.value(each) for each in arguments])}"
    if owner == "String" and name == "format" and arguments and (form := voice.body.text_constant(arguments[0])):
        said = [attempt(voice.value, argument) for argument in arguments[1:]]
        values = listed([text or "" for text in said]) if all(said) and 0 < len(said) <= 3 else ""
        return f"{values}, formatted as {voice.quote(arguments[0])}" if values else f"a string of the form {code(form)}"
    if receiver and name in ("orElseThrow", "orElse", "orElseGet") and receiver.type == "method_invocation":
        return _unwrapped(voice, receiver, name, arguments, kind)
    if receiver and name == "get" and len(arguments) == 1 and voice.body.family(receiver) == "list":
        place = {"0": "first", f"{owner}.size()-1": "last"}.get("".join(text_of(arguments[0]).split()))
        return f"the {place} element of {voice.value(receiver)}" if place else ""
    if receiver and name == "size" and not arguments and voice.prose:
        whole = voice.value(receiver)
        if voice.body.family(receiver) == "map":
            return f"the number of entries in {whole}"
        is_many = re.fullmatch(r"the (?!given)[\w ]+[^su]s", whole) and " of " not in whole
        return f"the number of {whole[4:]}" if is_many else ""
    return ""


def _clamp(voice: Voice, name: str, arguments: list[Node]) -> str:
    inner = [bare(argument) for argument in arguments if text_of(argument).startswith(("Math.min(", "Math.max("))]
    if len(inner) != 1 or name_of(inner[0]) == name or len(pair := arguments_of(inner[0])) != 2:
        return ""
    bounds = re.compile(r"(?i)[\d.-]+\w?|.*(?:min|max|lo|hi|upper|limit).*")
    loose = [operand for operand in pair if not bounds.fullmatch(text_of(operand))]
    if len(loose) != 1:
        return ""
    limits = [next(a for a in arguments if bare(a) != inner[0]), next(a for a in pair if a != loose[0])]
    low, high = limits if name == "max" else limits[::-1]
    return f"{voice.value(loose[0])}, limited to the range from {voice.value(low)} to {voice.value(high)}"


def held_by(voice: Voice, optional: Node, kind: str) -> str:
    """What an `Optional` holds, if it holds anything."""
    inner, arguments = optional.child_by_field_name("object"), arguments_of(optional)
    if inner and name_of(optional) == "map" and len(arguments) == 1:
        return function_value(voice, arguments[0], voice.value(inner))
    return (
        voice.value(optional, kind)
        .removeprefix("an `Optional` of ")
        .removesuffix(", or an empty `Optional` if there is none")
    )


def _unwrapped(voice: Voice, optional: Node, name: str, arguments: list[Node], kind: str) -> str:
    found = held_by(voice, optional, kind)
    if name == "orElseThrow" or not arguments:
        return found
    other = arguments[0] if name == "orElse" else lambda_parts(arguments[0])[1]
    return f"{found}, or {voice.value(other)} if there is none"


def _property(voice: Voice, call: Node, kind: str) -> str:
    name, receiver = name_of(call), call.child_by_field_name("object")
    words = name_words(name)
    is_getter = words[:1] == ("get",) and len(words) > 1
    is_accessor = words and words[0] not in _MOVING and (words[0] not in VERBS or name in ("count", "start", "end"))
    if arguments_of(call) or not (is_getter or is_accessor) or words[0] in ("to", "as", "new"):
        return ""
    said = thing_named(property_of(name)) if is_getter or is_noun(words[-1]) or _is_component(voice, call) else ""
    owner = text_of(receiver)
    if not said or owner == "super" or re.fullmatch(r"[A-Z]\w*[a-z]\w*", owner):
        return ""
    if not receiver or receiver.type == "this":
        return f"the {said}" if name != voice.body.own.name else ""
    if not voice.prose and name not in ("size", "length") and (quoted := attempt(voice.quote, call)):
        return quoted
    whole = voice.value(receiver)
    is_unsettled = whole.startswith(("a new ", "an empty ")) or ("." in owner and owner.rpartition(".")[2].isupper())
    is_unsettled = is_unsettled or whole.startswith(f"the {said} ")  # "the value of the value for"
    if is_unsettled or is_opaque(whole) or prose_of(whole).count(" of ") >= _MOST_OWNERS or "," in prose_of(whole):
        return ""
    return f"the {said} of {whole}"


def _is_component(voice: Voice, call: Node) -> bool:
    """Whether the receiver has a field of the method's name, as a record does."""
    resolver, receiver = voice.body.resolver, call.child_by_field_name("object")
    if receiver is None:
        return bool(voice.body.field(name_of(call)))
    kind = resolver.type_of(receiver)
    return not kind.is_known or kind.name not in resolver.index or name_of(call) in resolver.index.fields_of(kind)


def _lookup(voice: Voice, call: Node, kind: str) -> str:
    """`owners.findById(id)` gives "the owner with the given ID"."""
    verb, *words = name_words(name_of(call)) or ("",)
    arguments, receiver = arguments_of(call), call.child_by_field_name("object")
    if verb not in _FINDING or len(arguments) > 2 or name_of(call) == voice.body.own.name:
        return ""
    named = words[: words.index("by")] if "by" in words else words
    criterion = words[len(named) + 1 :]
    said = thing(named, name_of(call)) if named not in ([], ["all"], ["one"]) else _noun_of(kind)
    keys = [voice.value(argument) for argument in arguments]
    if not said or "or" in words or not FUNCTION_WORDS.isdisjoint(set(named) - {"all", "one"}):
        return ""
    if any(is_opaque(key) or "," in prose_of(key) for key in keys):
        return ""
    if not arguments:
        return f"all {said}" if named == ["all"] and not criterion else ""
    if criterion:
        by = thing(criterion)
        if (
            not by
            or len(keys) > 1
            or keys[0].endswith(".class`")
            or set(criterion) & word_set("and or not in after before between like than")
        ):
            return ""
        return (
            f"the {said} with {keys[0]}"
            if keys[0].lower().endswith(by.lower())
            else f"the {said} whose {by} is {keys[0]}"
        )
    if text_of(receiver)[:1].isupper() or len(arguments) > 1 or said == "value" or keys[0][:9] != "the given":
        return ""
    whole = voice.value(receiver) if receiver and receiver.type not in ("this", "super") else ""
    return f"the {said} for {keys[0]}" + (f" in {whole}" if whole else "") if not is_opaque(whole) else ""


def _noun_of(kind: str) -> str:
    """Of a declared type: "owner" for `Optional<Owner>`, "owners" for `List<Owner>`."""
    outer, inner = head_of(kind), kind.partition("<")[2].removesuffix(">")
    said = type_noun(inner or kind) if head_of(inner or kind) not in _PLAIN_TYPES and "," not in inner else ""
    if not said or said in _PLAIN_TYPES or (inner and outer not in word_set("Optional List Set Collection Iterable")):
        return ""
    return plural(said) if inner and outer != "Optional" else said
