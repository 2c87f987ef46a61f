"""What each type parameter, parameter and record component is for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from limner.engine.comment.declarations import (
    Declaration,
    Parameter,
    modifiers_of,
    parameter_nodes,
    parameters_of,
    type_text,
)
from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.name_sentence import (
    ACTING_ON_ARGUMENT,
    abbreviates_its_type,
    implied_object,
    is_initials,
    is_setter,
    qualified,
    verb_and_rest,
)
from limner.engine.comment.phrases import (
    NOUNS_TOO,
    are_words,
    code,
    is_clause,
    is_speakable,
    spoken,
    thing,
    thing_named,
    type_noun,
)
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import (
    comment_text,
    is_english,
    join,
    key_of,
    summary_of,
    tokens_of,
    words_of,
)
from limner.engine.comment.summary.evidence import Support, is_whole
from limner.engine.comment.tags.results import NULLABLE
from limner.engine.english.identifiers import FUNCTION_WORDS, VERBS, word_set
from limner.engine.java.secrets import prose_holds_secret
from limner.engine.java.syntax import CALLABLES, child_of_type, doc_comment, name_of, parts, text_of, type_node
from limner.engine.java.types import PRIMITIVES

_TYPE_ROLES = {"E": "elements", "K": "keys", "V": "values", "R": "result"}
_CONTAINERS = re.compile(r"(?:List|Set|Collection|Iterable|Iterator|Stream|Queue|Deque)<")
_CONTAINER_NOUNS = word_set("list set collection iterable iterator stream queue deque")
_NOT_NULL = frozenset({"@NonNull", "@Nonnull", "@NotNull"})
_REQUEST_PARTS = {
    **dict.fromkeys(("@PathVariable", "@PathParam"), "the request's path"),
    **dict.fromkeys(("@RequestParam", "@QueryParam"), "a request parameter"),
    **dict.fromkeys(("@RequestHeader", "@HeaderParam"), "a request header"),
    "@RequestBody": "the request's body",
}
_STORED = re.compile(r"(?:this\.)?(\w+)\s*=\s*(\w+)\s*;")
_PARAM_TAG = re.compile(r"^\s*@param\s+([\w$]+)\s+(.*?)(?=^\s*@|\Z)", re.MULTILINE | re.DOTALL)
# What one overload says of these need not hold for another.
_CONTRACT = word_set("null default defaults optional optionally must may ignored unused")


def type_parameter_texts(node: Node, own: Declaration) -> Iterator[tuple[str, str]]:
    for parameter in parts(node.child_by_field_name("type_parameters") or child_of_type(node, "type_parameters")):
        name = text_of(child_of_type(parameter, "type_identifier", "identifier")) or name_of(parameter)
        bound = next(iter(parts(child_of_type(parameter, "type_bound"))), None)
        yield f"<{name}>", _type_role(name, type_text(bound), own)


def parameter_texts(body: Body, facts: Facts) -> Iterator[tuple[str, str]]:
    node, own = body.node, body.own
    heads = [text_of(statement) for statement in parts(body.block) if statement.type == "expression_statement"]
    fields = {found[2]: found[1] for head in heads if (found := _STORED.fullmatch(head))}
    annotations = {parameter.name: _annotations(written) for written, parameter in parameter_nodes(node)}
    conditions = [fact.condition for fact in facts.of(Kind.THROWS) if fact.condition and " and " not in fact.condition]
    reasons = {reason for condition in conditions for reason in re.split(r" or (?=`)", condition)}
    written = dict(_texts_of_overloads(node, own))
    for parameter in own.parameters:
        name, marks = parameter.name, annotations.get(parameter.name, set())
        text = written.get(parameter) or _role(parameter, own, fields.get(name, ""))
        text += next((f", from {place}" for mark, place in _REQUEST_PARTS.items() if mark in marks), "")
        refused = any(re.fullmatch(rf"`{re.escape(name)}` is `null`(?: or [\w ]+)?", reason) for reason in reasons)
        if refused or marks & _NOT_NULL:
            text += "; must not be `null`"
        elif marks & NULLABLE:
            text += "; may be `null`"
        yield name, text


def _annotations(parameter: Node) -> set[str]:
    return {*modifiers_of(parameter), *re.findall(r"^[\w.]+\.(@\w+)", text_of(type_node(parameter)))}


def _texts_of_overloads(node: Node, own: Declaration) -> Iterator[tuple[Parameter, str]]:
    """What the author wrote of a parameter with the same name and type, where this code bears it out."""
    overloads = [other for other in parts(node.parent) if other.type in CALLABLES and name_of(other) == own.name]
    comments = [(other, comment) for other in overloads if other != node and (comment := doc_comment(other))]
    comments = [
        (other, text) for other, text in comments if is_english(comment_text(text)) and not prose_holds_secret(text)
    ]
    if not comments or own.family == "type":
        return
    support = Support(Profile(own), [], text_of(node))
    for other, comment in comments:
        shared = {parameter.name: parameter for parameter in parameters_of(other) if parameter in own.parameters}
        absent = {parameter.name for parameter in parameters_of(other)} - {p.name for p in own.parameters}
        for name, text in _PARAM_TAG.findall(comment_text(comment)):
            tokens = tokens_of(re.split(r"[,;(]", summary_of(comment[:3] + " " + text))[0])
            keys = [key_of(token) for token in tokens]
            portable = _CONTRACT.isdisjoint(keys) and absent.isdisjoint(keys) and all(map(support.allows, keys))
            portable = portable and keys[:1] not in (["if"], ["when"])  # the rest of it is after the comma
            if name in shared and portable and is_whole(keys):
                yield shared[name], join([keys[0] if keys[0] in FUNCTION_WORDS else tokens[0], *tokens[1:]])


def _type_role(name: str, bound: str, own: Declaration) -> str:
    for parameter in own.parameters:
        if parameter.type == name:
            return f"the type of {code(parameter.name)}"
    if own.returns == name:
        return "the type of the result"
    uses = re.compile(rf"(?:<(?:\? extends )?{re.escape(name)}>|^{re.escape(name)}(?:\[\]|\.\.\.))$")
    for parameter in own.parameters:
        if uses.search(parameter.type) and (_CONTAINERS.match(parameter.type) or parameter.type.startswith(name)):
            return f"the type of the elements of {code(parameter.name)}"
    if bound:  # `E extends Exception` is no type of elements
        return f"a subtype of {code(bound)}"
    if name in _TYPE_ROLES:
        return f"the type of the {_TYPE_ROLES[name]}"
    words = [word for word in words_of(name) if word not in ("t", "type")]
    if len(name) > 2 and is_speakable(name) and are_words(words):
        return f"the {spoken(words)} type"
    for parameter in own.parameters:
        if parameter.type.partition("<")[2] == f"{name}>":
            return f"the type argument of {code(parameter.name)}"
    return f"the type of the values that this {own.kind} works with"


def _role(parameter: Parameter, own: Declaration, field: str) -> str:
    """`field` is where the body stores the parameter, if it does."""
    name = parameter.name
    words = words_of(name) if is_speakable(name) else ()
    verb, *subject = words_of(own.name) if own.kind == "method" and is_speakable(own.name) else ("",)
    sets = own.kind == "method" and is_setter(own)
    terse = _is_terse(parameter)
    stored = tuple(word for word in words_of(field) if len(word) > 1) if is_speakable(field) else ()
    is_short_for = terse or any(word.startswith(name) for word in stored)
    if sets and (parameter.type == "boolean" or name in ("from", "to")):
        return "the new value" + " of the flag" * (parameter.type == "boolean")
    if sets and thing(subject) and (terse or words in (("value",), ("val",))):
        words, terse = tuple(subject), False
    elif len("".join(stored)) > max(len(name), 3) and len(words) == 1 and thing(stored) and is_short_for:
        words, terse = stored, False
    if parameter.type.lower() == "boolean" and words and not terse:
        return _flag(words, name)

    phrase = _by_type(parameter, own) if terse else _by_name(words, parameter, own)
    # The name says more than such a type, even if it is no word.
    if (len(name) > 3 and phrase == "string") or (phrase == "value" and not sets and not "value".startswith(name)):
        phrase = phrase if phrase in name.lower() else f"{code(name)} argument"
    if element := _element_of(parameter.type) if phrase in _CONTAINER_NOUNS else "":
        phrase += f" of {code(element)} elements"
    if sets and not phrase.startswith(("new ", "`")) and phrase.split()[-1] in (spoken(subject[-1:]), "value"):
        return f"the new {phrase}"
    is_named = bool(subject and thing(subject) and words[-1:] == (subject[-1],)) and FUNCTION_WORDS.isdisjoint(subject)
    acts = (
        verb in ACTING_ON_ARGUMENT
        and verb == verb_and_rest(own)[0]
        and len(own.parameters) == 1
        and not {"to", "of", "argument"} & set(phrase.split())
    )
    if acts and (is_named or (not subject and implied_object(own, verb).startswith("the given"))):
        return f"the {phrase} to {verb}"
    return f"the {phrase}"


def _is_terse(parameter: Parameter) -> bool:
    """A letter or two, or the type's name cut short: `out` for an `OutputStream`, `mgr` for a `Manager`."""
    name, kind = parameter.name, words_of(parameter.type.partition("<")[0])
    if re.fullmatch(r"[a-w]\d", name):
        return True
    if (is_initials(parameter) and name[1:]) or abbreviates_its_type(parameter):
        return True
    if spoken(words_of(name)) != name.lower() or name in ("x", "y", "z", "to") or name in kind:
        return False
    cut = any(word.startswith(name) for word in kind) or name == "".join(word[0] for word in kind)
    return len(name) <= 2 or cut or name == "out" or not re.search("[aeiouyA-Z]", name)


def _flag(words: Sequence[str], name: str) -> str:
    if (
        words[0] in VERBS - NOUNS_TOO
        and len(words) > 1
        and are_words(words, name)
        and (thing(words[1:]) or (words[1] in FUNCTION_WORDS and words[2:]))
    ):
        return f"whether to {spoken(words, name)}"
    return f"the {code(name)} flag"


def _by_type(parameter: Parameter, own: Declaration) -> str:
    alike = [other for other in own.parameters if other.type == parameter.type and _is_terse(other)]
    if alike[1:] and not _are_a_series([other.name for other in alike]):
        return f"{code(parameter.name)} argument"
    ordinal = ("first ", "second ", "third ")[alike.index(parameter)] if 1 < len(alike) <= 3 else ""
    return ordinal + ("flag" if parameter.type == "boolean" else type_noun(parameter.type))


def _are_a_series(names: Sequence[str]) -> bool:
    """As `a` and `b` are, or `s1` and `s2`; `lo` and `hi` each have a role of their own."""
    return all(one[:-1] == two[:-1] and ord(two[-1]) == ord(one[-1]) + 1 for one, two in pairwise(names))


def _by_name(words: tuple[str, ...], parameter: Parameter, own: Declaration) -> str:
    if words[:1] in (("a",), ("an",), ("the",)) and thing(words[1:]):
        return thing(words[1:])
    if words in (("from",), ("to",)):
        return f"{type_noun(parameter.type)} to {'start from' if words == ('from',) else 'go to'}"
    if words[1:] in (("1",), ("2",)) and own.parameters[1:]:
        return f"{'first' if words[1] == '1' else 'second'} {thing(words[:1]) or type_noun(parameter.type)}"
    if words in (("other",), ("that",)):
        return f"other {type_noun(parameter.type)}"
    if words[:1] in (("num",), ("n",)) and are_words(words[1:]) and words[1] != "of":
        return f"number of {spoken(words[1:])}"
    if parameter.type not in PRIMITIVES and (said := qualified(parameter)):
        return said
    said = "" if is_clause(words) else thing(words, parameter.name) or thing_named(parameter.name)
    return said or code(parameter.name) + " argument"


def _element_of(container: str) -> str:
    found = re.fullmatch(r"\w+<(?:\? extends )?(\w{2,})(?:<.*>)?>", container)
    return found[1] if found else ""
