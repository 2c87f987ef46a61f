"""A comment's tags, from the syntax tree."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.comment.conditions import Conditions
from limner.engine.comment.declarations import Declaration, Parameter, modifiers_of, parameter_nodes
from limner.engine.comment.english import FUNCTION_WORDS, VERBS, word_set
from limner.engine.comment.phrases import QUESTIONS, code, is_speakable, spoken, this, type_noun
from limner.engine.comment.results import NULLABLE, returned_by
from limner.engine.comment.sentences import words_of
from limner.engine.comment.throws import thrown_by
from limner.engine.java.resolver import Resolver
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of

_TYPE_ROLES = {"E": "elements", "K": "keys", "V": "values", "R": "result"}
_CONTAINERS = re.compile(r"(?:List|Set|Collection|Iterable|Iterator|Stream|Queue|Deque)<")
_CONTAINER_NOUNS = word_set("list set collection iterable iterator stream queue deque")
_NOT_NULL = frozenset({"@NonNull", "@Nonnull", "@NotNull"})
_NULL_CHECK = re.compile(r"[\w.]*\b(?:requireNonNull|checkNotNull|notNull|notNullParam)\(\s*(\w+)\s*[,)]")
_ACTING_ON_ARGUMENT = word_set("""
    add append apply check close compile convert copy decode delete encode escape evaluate execute format handle insert
    normalize parse prepend print process publish push register release remove render resolve run save send serialize
    sort store submit test trim unregister validate verify visit wrap write
""")


class Tag(NamedTuple):
    """`text` has code between backticks. `name` is a parameter, `<T>` or an exception; empty for `return`."""

    kind: str
    name: str
    text: str


def tags_of(node: Node, own: Declaration, summary: str, resolver: Resolver) -> list[Tag]:
    body = node.child_by_field_name("body") if own.family != "type" else None
    conditions = Conditions(body, this(own.owner))
    tags = [Tag("param", f"<{name}>", _type_role(name, own)) for name in _type_parameters(node)]
    thrown = thrown_by(node, conditions, resolver) if own.family != "type" else []

    annotations = {parameter.name: _annotations(written) for written, parameter in parameter_nodes(node)}
    checked = {found[1] for line in parts(body) if (found := _NULL_CHECK.search(text_of(line).partition("{")[0]))
               and line.type != "if_statement"}  # fmt: skip
    reasons = {reason for _, text in thrown for reason in re.split(r"^if |, or if | or (?=`)", text)}
    for parameter in own.parameters:
        text, marks = _role(parameter, own), annotations.get(parameter.name, set())
        refused = any(re.fullmatch(rf"`{re.escape(parameter.name)}` is `null`(?: or [\w ]+)?", r) for r in reasons)
        if refused or parameter.name in checked or marks & _NOT_NULL:
            text += "; must not be `null`"
        elif marks & NULLABLE:
            text += "; may be `null`"
        tags.append(Tag("param", parameter.name, text))

    if own.kind == "method" and own.returns != "void":
        tags.append(Tag("return", "", returned_by(node, own, summary, conditions, resolver)))
    return tags + [Tag("throws", name, text) for name, text in thrown]


def _annotations(parameter: Node) -> set[str]:
    return {*modifiers_of(parameter), *re.findall(r"^[\w.]+\.(@\w+)", text_of(parameter.child_by_field_name("type")))}


def _type_parameters(node: Node) -> list[str]:
    declared = parts(node.child_by_field_name("type_parameters") or child_of_type(node, "type_parameters"))
    return [
        text_of(child_of_type(parameter, "type_identifier", "identifier")) or name_of(parameter)
        for parameter in declared
    ]


def _type_role(name: str, own: Declaration) -> str:
    for parameter in own.parameters:
        if parameter.type == name:
            return f"the type of {code(parameter.name)}"
    if own.returns == name:
        return "the type of the result"
    uses = re.compile(rf"(?:<(?:\? extends )?{re.escape(name)}>|^{re.escape(name)}(?:\[\]|\.\.\.))$")
    for parameter in own.parameters:
        if uses.search(parameter.type) and (_CONTAINERS.match(parameter.type) or parameter.type.startswith(name)):
            return f"the type of the elements of {code(parameter.name)}"
    if name in _TYPE_ROLES:
        return f"the type of the {_TYPE_ROLES[name]}"
    if len(name) > 2 and is_speakable(name):
        return f"the {spoken(word for word in words_of(name) if word not in ('t', 'type')) or 'value'} type"
    return f"the type of the values that this {own.kind} works with"


def _role(parameter: Parameter, own: Declaration) -> str:
    name = parameter.name
    words = words_of(name) if is_speakable(name) else ()
    verb, *subject = words_of(own.name) if own.kind == "method" and is_speakable(own.name) else ("",)
    sets = verb in ("set", "with") and bool(subject) and len(own.parameters) == 1
    terse = len(name) <= 2 and spoken(words) == name.lower() and name not in ("x", "y", "z", "to")
    if sets and (terse or words in (("value",), ("val",), ("flag",), ("enable",), ("enabled",))):
        words, terse = tuple(subject), False
    if parameter.type == "boolean" and words and not terse:
        if words[0] in VERBS and len(words) > 1:
            return f"whether to {spoken(words)}"
        if words[0] in QUESTIONS and len(words) > 1:
            return f"whether it {spoken(words)}"
        return f"the {spoken(words)} flag" if words[-1] != "flag" else f"the {spoken(words)}"

    if terse:
        alike = [other.name for other in own.parameters if other.type == parameter.type and len(other.name) <= 2]
        ordinal = ("first ", "second ", "third ")[alike.index(name)] if 1 < len(alike) <= 3 else ""
        phrase = ordinal + ("flag" if parameter.type == "boolean" else type_noun(parameter.type))
    elif words[:1] in (("a",), ("an",), ("the",)) and len(words) > 1:
        phrase = spoken(words[1:])
    elif words in (("from",), ("to",)):
        phrase = f"{type_noun(parameter.type)} to {'start from' if words == ('from',) else 'go to'}"
    elif words in (("other",), ("that",)):
        phrase = f"other {type_noun(parameter.type)}"
    else:
        phrase = spoken(words) if words else code(name) + " argument"
    if element := _element_of(parameter.type) if phrase in _CONTAINER_NOUNS else "":
        phrase += f" of {code(element)} elements"
    if sets and not phrase.startswith("new "):
        return f"the new {phrase}"
    acted_on = not subject or (subject[-1] in words and not FUNCTION_WORDS.intersection(subject))
    if verb in _ACTING_ON_ARGUMENT and acted_on and len(own.parameters) == 1 and "to" not in words:
        return f"the {phrase} to {verb}"
    return f"the {phrase}"


def _element_of(container: str) -> str:
    found = re.fullmatch(r"\w+<(?:\? extends )?(\w{2,})(?:<.*>)?>", container)
    return found[1] if found else ""
