"""What a method returns, from its expressions and not from its name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from limner.engine.comment.facts.body import DEFERRED, LOOPS, TRIES, Body, bare, root_of, statements_of
from limner.engine.comment.facts.effects import lazily_set
from limner.engine.comment.facts.expressions.conditions import all_of, guard
from limner.engine.comment.facts.expressions.idioms import EFFECTS, RESULTS, wording_of
from limner.engine.comment.facts.expressions.loops import read_loop
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice, attempt
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import code, name_words, prose_of, thing_named
from limner.engine.comment.sentences import stems_of
from limner.engine.java.syntax import name_of, parts, text_of, walk

_MOST_VALUES = 12
_MOST_ALTERNATIVES = 3
_LONGEST_VERDICT = 170
_NOTHING = re.compile(
    r"null|-?\d[\w.]*|\"\"|Optional\.empty\(\)|\w+\.(?:<.*>)?(?:empty\w*\(\)|of\(\)|ZERO|EMPTY\w*)|new \w+\[0\]"
)

Say = Callable[[Node], str]


def values_of(body: Body) -> list[Node]:
    """The expressions that can be the result, looking into brackets, casts, `?:` and the arms of a switch."""
    stack = [value for node in body.nodes if node.type == "return_statement" for value in parts(node)][::-1]
    values = []
    while stack:
        node = stack.pop()
        if node.type in ("parenthesized_expression", "cast_expression", "expression_statement", "yield_statement"):
            stack += parts(node)[-1:]
        elif node.type == "ternary_expression" and not _picks_an_operand(node):
            stack += reversed(parts(node)[1:])
        elif node.type == "switch_expression":
            arms = [parts(arm)[-1] for arm in parts(node.child_by_field_name("body")) if parts(arm)]
            stack += [(parts(arm) or [arm])[-1] if arm.type == "block" else arm for arm in reversed(arms)]
        elif node.type != "throw_statement":
            values.append(node)
    return values


def _picks_an_operand(choice: Node) -> bool:
    condition, *arms = map(bare, parts(choice))
    is_order = text_of(condition.child_by_field_name("operator"))[:1] in ("<", ">")
    return is_order and sorted(map(text_of, parts(condition))) == sorted(map(text_of, arms))


def result_facts(voice: Voice, say: Say | None = None) -> list[Fact]:
    """`say` words a value where the framework gives it a meaning of its own."""
    body, values = voice.body, values_of(voice.body)
    if not values or len(values) > _MOST_VALUES or not body.block:
        return []
    if body.own.returns in ("boolean", "Boolean") and "null" not in map(text_of, values):
        if len({text_of(value) for value in values}) == 1 and values[0].type in ("true", "false"):
            return [Fact.at(values[0], Kind.RETURNS, f"`{values[0].type}`")]
        verdict = attempt(_verdict, voice, _steps(body.block))
        return [Fact.at(values[-1], Kind.TRUE_IF, verdict)] if verdict and len(verdict) <= _LONGEST_VERDICT else []
    if found := attempt(_search, voice, values):
        *exits, main, _ = values if len(values) > 1 and not _in_loop(body, values[-1]) else [*values, values[-1]]
        return [Fact.at(main, Kind.RETURNS, found), *_alternatives(voice, exits, say)]
    substantial = [value for value in values if not _NOTHING.fullmatch(text_of(value))]
    main = (substantial or values)[-1]
    others = list(_alternatives(voice, [value for value in values if text_of(value) != text_of(main)], say))
    said = attempt(say or (lambda value: _returned(voice, value)), main)
    throws_last = any(node.type == "throw_statement" and node.start_byte > values[-1].end_byte for node in body.nodes)
    if said and others and throws_last:  # no value is the default
        condition = guard(voice, main, after_exits=False)
        said = None if condition is None else f"{said} if {condition}" if condition else said
    is_told = all(fact.text and (fact.condition or fact.text in ("`null`", "`-1`")) for fact in others)
    if said and is_told and len(others) <= _MOST_ALTERNATIVES:
        others.insert(0, Fact.at(main, Kind.RETURNS, said))
    elif len(others) > _MOST_ALTERNATIVES:
        others = [fact for fact in others if fact.text in ("`null`", "`-1`")]
    return [fact for fact in others if fact.text]


def _alternatives(voice: Voice, values: list[Node], say: Say | None) -> Iterator[Fact]:
    for value in values:
        said = attempt(say or voice.value, value) or ""
        condition = None if _in_loop(voice.body, value) else guard(voice, value) or None
        yield Fact.at(value, Kind.RETURNS_INSTEAD, "" if "," in prose_of(said) else said, condition)


def _returned(voice: Voice, value: Node) -> str:
    body = voice.body
    if value.type == "update_expression":
        return "the new value" if text_of(value)[0] in "+-" else "the previous value"
    origin = bare(body.constant(value) or value)
    if wording_of(EFFECTS, origin, voice):
        return wording_of(RESULTS, origin, voice) or f"the result of {voice.quote(origin)}"
    branches = (node for node in body.nodes if node.type == "if_statement")
    if (field := body.field_of(value)) and any(lazily_set(voice, node) == field for node in branches):
        return f"{voice.value(value)}, which it initializes on first use"
    if text_of(value) in body.parameters and len(statements_of(body.block)) == 1 and len(values_of(body)) == 1:
        return f"{voice.value(value)} as it is"
    said, field = voice.value(value, body.own.returns), body.field_of(root_of(origin))
    is_other = body.own.name.startswith("get") and not stems_of(name_words(field)[-1:]) & stems_of([body.own.name])
    if field and is_other and said == f"the {thing_named(field)}":
        return f"the value of {code(field)}"  # as a noun, the field's name would contradict the method's
    return said


def _in_loop(body: Body, node: Node) -> bool:
    return any(above.type in LOOPS for above in body.path(node))


def _search(voice: Voice, values: list[Node]) -> str:
    """`for (x : xs) if (test) return x;`, and what follows if no element passes."""
    body = voice.body
    steps = _steps(body.block)
    found = [value for value in values if _in_loop(body, value)]
    if len(found) != 1 or len(steps) < 2 or steps[-2].type not in LOOPS:
        raise TooIntricateError
    selection, inner, statements, index = read_loop(voice, steps[-2])
    if not selection.filters or len(statements) != 1 or parts(statements[0]) != found:
        raise TooIntricateError
    selection.mapping = f"the index of {ELEMENT}" if text_of(found[0]) == index else inner.value(found[0])
    if ELEMENT not in selection.mapping:
        raise TooIntricateError
    said = selection.mapped(selection.one("the first"))
    if steps[-1].type == "throw_statement":
        return said
    if parts(steps[-1]) != values[-1:]:
        raise TooIntricateError
    return f"{said}, or {voice.value(values[-1])} if there is none"


def _steps(block: Node | None) -> list[Node]:
    """The statements that return or end the body, looking into a last block that only guards a lock."""
    statements = statements_of(block)
    last = statements[-1] if statements else None
    is_guarded = last and last.type in TRIES and all(part.type != "catch_clause" for part in parts(last))
    if last and (is_guarded or last.type == "synchronized_statement"):
        statements[-1:] = statements_of(last.child_by_field_name("body"))
    return [
        statement
        for statement in statements
        if statement.type == "throw_statement" or any(n.type == "return_statement" for n in walk(statement, DEFERRED))
    ]


def _verdict(voice: Voice, steps: list[Node]) -> str:
    """When a `boolean` method returns `true`: its early exits are folded into its last statement."""
    if steps and steps[-1].type == "if_statement" and (other := steps[-1].child_by_field_name("alternative")):
        steps = [*steps, *_steps(other)]
    if not steps or len(steps) > 4 or steps[-1].type != "return_statement" or not parts(steps[-1]):
        raise TooIntricateError
    last = bare(parts(steps[-1])[0])
    if wording_of(EFFECTS, last, voice) and len(steps) == 1:
        if name_of(last) not in ("add", "remove") or voice.body.family(last.child_by_field_name("object")) == "map":
            raise TooIntricateError
        return f"that changed {voice.value(parts(last)[0])}"
    if len(steps) == 1 and voice.body.is_overwritten(last) and not voice.body.constant(last):
        later = voice.binding({})
        later.is_afterwards = True
        return f"{later.clause(last)} afterwards"
    said = last.type if last.type in ("true", "false") else voice.clause(last)
    for step in reversed(steps[:-1]):
        answer, clause = _exit(voice, step)
        if said in ("true", "false"):
            said = said if (said == "true") == answer else clause
        elif answer:
            said = " or ".join(f"({side})" if " and " in prose_of(side) else side for side in (clause, said))
        else:
            said = all_of([clause, said])
    if said in ("true", "false") or "(" in prose_of(said):
        raise TooIntricateError
    return said


def _exit(voice: Voice, step: Node) -> tuple[bool, str]:
    """The constant that a statement may return, and what must hold there for the method to return `true`."""
    if step.type in LOOPS:
        selection, inner, statements, _ = read_loop(voice, step, filtering=False)
        if len(statements) != 1 or statements[0].child_by_field_name("alternative"):
            raise TooIntricateError
        answer, clause = _exit(inner, statements[0]) if statements[0].type == "if_statement" else (False, "")
        if ELEMENT not in clause:
            raise TooIntricateError
        return answer, selection.quantified("any" if answer else "every", clause)
    condition, arm = step.child_by_field_name("condition"), _steps(step.child_by_field_name("consequence"))
    answers = ["".join(text_of(statement).split()) for statement in arm]
    if step.type != "if_statement" or not condition or answers not in (["returntrue;"], ["returnfalse;"]):
        raise TooIntricateError
    other = step.child_by_field_name("alternative")
    if other and other.end_byte < (voice.body.block or step).end_byte and step != _steps(voice.body.block)[-1]:
        raise TooIntricateError
    return answers == ["returntrue;"], voice.clause(condition, answers == ["returntrue;"])
