"""What an accessor or a constructor does with a field that its signature does not show."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.declarations import modifiers_of, parameters_of
from limner.engine.comment.facts.body import Body, arguments_of, bare, statements_of
from limner.engine.comment.facts.expressions.voice import Voice, attempt
from limner.engine.comment.facts.failures import is_check
from limner.engine.comment.phrases import code, listed
from limner.engine.java.secrets import code_holds_secret
from limner.engine.java.syntax import parts, text_of

_MOST_FIELDS = 2
_MOST_SHARED = 4
_CONTAINERS = frozenset({"array", "map", "queue", "list", "collection"})
_CONSTANT = re.compile(r'true|false|-?\d[\w.]*(?: \* \d\w*)*|"[^"\\]{1,40}"|(?:\w+\.)*[A-Z][A-Z_\d]+')


def about_accessor(body: Body) -> str:
    """A verb phrase for a plain getter or setter; else empty."""
    statements = statements_of(body.block)
    if len(statements) == 2 and re.fullmatch(r"return (?:this|\w+\(\));", text_of(statements[1])):
        statements.pop()
    if len(statements) != 1 or not parts(statements[0]):
        return ""
    action = parts(statements[0])[0]
    if statements[0].type == "return_statement" and not body.parameters and body.field_of(action):
        if body.family(action) in _CONTAINERS:
            return "returns the field itself, not a copy"
        return _initial(body, body.field_of(action)) or _passed_in(body, body.field_of(action))
    field, value = _stored(body, statements[0]) or ("", action)
    if not field or text_of(value) not in body.parameters:
        return ""
    return _kept(body, [value]) or _initial(body, field)


def about_constructor(voice: Voice) -> str:
    """A verb phrase for its defaults, the fields that it works out, or the containers that it shares."""
    body = voice.body
    stores = [found for statement in statements_of(body.block) if (found := _stored(body, statement))]
    if defaults := [said for _, value in stores if (said := _default(voice, value))]:
        return f"uses {_some(defaults, 'defaults')}"
    worked_out = [
        f"{code(field)} to {quoted}"
        for field, value in stores
        if text_of(value) not in body.parameters and (quoted := attempt(voice.quote, value))
    ]
    if worked_out:
        return f"sets {_some(worked_out, 'fields')}"
    return _kept(body, [value for _, value in stores])


def _some(items: list[str], kind: str) -> str:
    """A list that is cut says so, or it would deny the rest."""
    return listed(items[:_MOST_FIELDS]) + f", among other {kind}" * (len(items) > _MOST_FIELDS)


def _default(voice: Voice, value: Node) -> str:
    """ "`X` if `p` is `null`", for `p != null ? p : X` and its mirror image."""
    if value.type != "ternary_expression":
        return ""
    test, *arms = map(bare, parts(value))
    name, operator = text_of(next(iter(parts(test)), test)), text_of(test.child_by_field_name("operator"))
    kept, instead = arms if operator == "!=" else arms[::-1]
    is_test = text_of(test) == f"{name} {operator} null" and operator in ("==", "!=")
    if not is_test or text_of(kept) != name or name not in voice.body.parameters or not voice.body.is_as_passed(kept):
        return ""
    quoted = attempt(voice.quote, instead)
    return f"{quoted} if {code(name)} is `null`" if quoted else ""


def _stored(body: Body, statement: Node) -> tuple[str, Node] | None:
    """The field and the value of the only assignment to that field, looking into a check that returns its argument."""
    action = next(iter(parts(statement)), statement)
    if statement.type != "expression_statement" or text_of(action.child_by_field_name("operator")) != "=":
        return None
    target, value = parts(action)[0], bare(parts(action)[-1])
    if is_check(body, value) and arguments_of(value):
        value = arguments_of(value)[0]
    return (body.field_of(target), value) if body.field_of(target) and len(body.writes(target)) == 1 else None


def _kept(body: Body, values: list[Node]) -> str:
    given = (value for value in values if text_of(value) in body.parameters and body.is_as_passed(value))
    shared = [code(text_of(value)) for value in given if body.family(value) in _CONTAINERS]
    named = listed(shared) if len(shared) <= _MOST_SHARED else f"{_some(shared, 'arguments')},"
    return f"keeps {named} without copying {'them' if shared[1:] else 'it'}" if shared else ""


def _initial(body: Body, field: str) -> str:
    declarator = body.field(field)
    value = text_of(declarator.child_by_field_name("value")) if declarator else ""
    if not declarator or not declarator.parent or not _CONSTANT.fullmatch(value):
        return ""
    if code_holds_secret(text_of(declarator.parent)) or code_holds_secret(f"return {value};", body.own.name):
        return ""
    if "final" in modifiers_of(declarator.parent):
        return f"always returns {code(value)}"
    return f"{'writes' if body.parameters else 'reads'} {code(field)}, which is initialized to {code(value)}"


def _passed_in(body: Body, field: str) -> str:
    declarator = body.field(field)
    constructors = [node for node in body.siblings if node.type == "constructor_declaration"]
    if len(constructors) != 1 or not (declarator and declarator.parent and "final" in modifiers_of(declarator.parent)):
        return ""
    text = text_of(constructors[0].child_by_field_name("body"))
    stored = re.findall(rf"(?<![\w.])(?:this\.)?{re.escape(field)} = (\w+);", text)
    is_given = len(stored) == 1 and stored[0] in (parameter.name for parameter in parameters_of(constructors[0]))
    is_sure = is_given and not re.search(rf"(?<![\w.]){stored[0]} *[-+*/|&]?=[^=]|\b(?:if|switch|try)\b", text)
    return "returns what was passed to the constructor" if is_sure else ""
