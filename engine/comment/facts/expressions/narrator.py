"""A value as a noun phrase."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from limner.engine.comment.declarations import type_text
from limner.engine.comment.facts.body import Body, arguments_of, bare, created, holds, summands
from limner.engine.comment.facts.expressions.calls import call_value
from limner.engine.comment.facts.expressions.conditions import clause_of
from limner.engine.comment.facts.expressions.loops import accumulated, loop_filling
from limner.engine.comment.facts.expressions.streams import pipeline, sorted_by, stream_clause, stream_value
from limner.engine.comment.facts.expressions.voice import TooIntricateError, Voice, attempt, is_opaque
from limner.engine.comment.name_sentence import given, property_of
from limner.engine.comment.phrases import agreeing, code, is_plural, listed, prose_of, thing_named
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of

_DEEPEST = 14
_MOST_STEPS = 3000  # locals that name each other twice would take exponential time
_LONGEST = 170
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo"}
_TESTS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||", "!")
_COLLECTION = re.compile(r"(?:Array|Linked|Hash|Tree|Concurrent|CopyOnWrite)\w*?(List|Set|Map|Deque|Queue)")


class Narrator(Voice):
    def __init__(self, body: Body, prose: bool) -> None:
        super().__init__(body, prose)
        self._work = [0, 0]  # depth and steps, shared with the copies that `binding` makes

    def value(self, node: Node, kind: str = "") -> str:
        return self._bounded(lambda: self._value(bare(node), kind))

    def clause(self, node: Node, holds: bool = True) -> str:
        if self._work[0] == 0 and not self.is_afterwards and self.body.is_overwritten(node):
            raise TooIntricateError  # a reader would take it for the state at the call
        if found := pipeline(bare(node)):
            return self._bounded(lambda: stream_clause(self, *found, holds))
        said = self._bounded(lambda: clause_of(self, node, holds))
        if "," in prose_of(said).replace(", ignoring case", ""):  # a value with an aside cannot be a subject
            raise TooIntricateError
        if "(" in prose_of(said):  # brackets inside brackets
            raise TooIntricateError
        return said

    def _bounded(self, say: Callable[[], str]) -> str:
        work = self._work
        work[:] = work[0] + 1, work[1] + 1
        try:
            if work[0] > _DEEPEST or work[1] > _MOST_STEPS or len(said := say()) > _LONGEST:
                raise TooIntricateError
            return said
        finally:
            work[0] -= 1

    def _value(self, node: Node, kind: str) -> str:
        text, operator = text_of(node), text_of(node.child_by_field_name("operator"))
        if node.has_error or self.bound.get(text, "") is None:
            raise TooIntricateError
        if said := self.bound.get(text):
            return said
        if node.type == "this":
            return self.subject
        if text == '""':
            return "an empty string"
        if field := self.body.field_of(node):
            if field in self.body.parameters and not self.body.writes(node):
                return code(text)  # by its name alone it would be taken for the parameter
            said = thing_named(field) if self.prose and not self.body.is_flag(node) else ""
            return f"the {said}" if said else code(field)
        if node.type == "identifier":
            return self._variable(node)
        if node.type == "field_access":
            return self._member(node)
        if node.type == "method_invocation":
            found = pipeline(node)
            return stream_value(self, *found) if found else call_value(self, node, kind)
        if node.type in ("object_creation_expression", "array_creation_expression"):
            return self._creation(node)
        if node.type == "array_access":
            return f"the element of {self.value(parts(node)[0])} at {self.value(parts(node)[-1])}"
        if node.type == "ternary_expression":
            return self._choice(*map(bare, parts(node)))
        if node.type == "instanceof_expression" or operator in _TESTS:
            return f"whether {self.clause(node)}"
        if node.type == "binary_expression" and operator in _OPERATORS:
            return self._concatenation(node) or self._arithmetic(node, operator)
        return self.quote(node)

    def _variable(self, use: Node) -> str:
        body, name = self.body, text_of(use)
        declaration = body.declaration(use)
        if declaration is None:
            if name not in body.parameters or not body.is_as_passed(use):
                raise TooIntricateError
            return given(body.parameters[name], body.own.parameters) if self.prose else code(name)
        if declaration.type == "instanceof_expression":
            return self.value(parts(declaration)[0])
        if declaration.type == "enhanced_for_statement" and not body.writes(use):
            return f"an element of {self.value(declaration.child_by_field_name('value') or use)}"
        if (loop := loop_filling(self, use)) and (said := attempt(accumulated, self, use, loop)):
            return said
        if (value := body.constant(use)) is None:
            raise TooIntricateError
        value = bare(value)
        changes = [change for change in body.uses(use) if change.end_byte <= use.start_byte]
        if value.type == "array_initializer" and body.mentions(use):
            raise TooIntricateError  # its elements may have been replaced
        if value.type.endswith("creation_expression") and body.mentions(use):
            return self._filled(use, value, changes)
        said = attempt(self.value, value, body.declared_type(use))
        if self.prose and (not said or is_opaque(said)):
            said = self._by_origin(value, body.declared_type(use)) or said
        if not said:
            raise TooIntricateError
        is_made = value.type == "method_invocation" and not name_of(value).startswith("get") and not arguments_of(value)
        if changes and is_made and " of " in prose_of(said):
            raise TooIntricateError  # `factory.objectNode()`, which is then filled, is no property
        if body.mentions(use) and said.startswith("an empty"):
            raise TooIntricateError
        if (
            changes and said.startswith("a") and not said.startswith("a mock ")
        ):  # "a copy of", "an empty list": no longer
            raise TooIntricateError
        overwritten = any(value.start_byte < write.start_byte < use.start_byte for write in body.writes(value))
        if overwritten and not (said.startswith("the ") and body.field_of(value)):
            return f"the previous value of {said}"
        return f"the previous {said[4:]}" if overwritten else said

    def _by_origin(self, call: Node, kind: str) -> str:
        """ "the invoice from `require`", for a local of one of the project's own types."""
        receiver = call.child_by_field_name("object")
        if call.type != "method_invocation" or (receiver and not self.body.field_of(receiver)) or not kind.isalpha():
            return ""
        said = thing_named(kind)
        is_own = said and kind[0].isupper() and not self.body.resolver.type_of(call).name.startswith("java.")
        return f"the {said} from {code(f'{text_of(receiver)}.{name_of(call)}'.lstrip('.'))}" if is_own else ""

    def _filled(self, use: Node, creation: Node, changes: list[Node]) -> str:
        """A new object, after the statements that set it up."""
        said = attempt(self._creation, creation) or ""
        is_known = all(any(holds(change, other) for change in changes) for other in self.body.mentions(use))
        if is_known and said.startswith("a copy of") and [name_of(change) for change in changes] == ["sort"]:
            is_static = text_of(changes[0].child_by_field_name("object")) == "Collections"
            comparator = arguments_of(changes[0])[is_static:]
            return f"{said}, {sorted_by(self, next((c for c in comparator if c.type != 'null_literal'), None))}"
        if self.body.family(creation) == "text":
            raise TooIntricateError
        container = _COLLECTION.fullmatch(created(creation))
        settings = [attempt(self._setting, change) for change in changes]
        if is_known and said == f"a new {code(created(creation))}" and len(settings) <= 2 and all(settings):
            return f"{said} {' and '.join(filter(None, settings))}"
        if not use.parent or use.parent.type != "return_statement":  # as a part of a phrase it would sound untouched
            raise TooIntricateError
        kind = container[1].lower() if container else code(created(creation)) if created(creation) else "array"
        return f"a new {kind}"

    def _setting(self, call: Node) -> str:
        name, arguments, statement = name_of(call), arguments_of(call), call.parent
        is_sure = statement is not None and statement.parent == self.body.block
        if not (is_sure and name.startswith("set") and len(arguments) == 1 and thing_named(property_of(name))):
            raise TooIntricateError
        said = self.value(arguments[0])
        if is_opaque(said) or not said.startswith(("the given", "`")) or "," in said:
            raise TooIntricateError
        return "whose " + agreeing(thing_named(property_of(name)), f"is {said}")

    def _member(self, node: Node) -> str:
        owner, name = node.child_by_field_name("object"), text_of(node.child_by_field_name("field"))
        if name == "ZERO":
            return "zero"
        is_code = name[:1].isupper() or text_of(owner)[:1].isupper() or not (self.prose or name == "length")
        if is_code and (quoted := attempt(self.quote, node)):
            return quoted
        whole = self.value(owner or node)
        if whole.startswith(("a new ", "an empty ")):  # it may have been filled since
            raise TooIntricateError
        if name == "length" and re.fullmatch(r"the (?:(?!of |for )\w+ )*\w+", whole) and is_plural(whole):
            return f"the number of {whole[4:]}"
        return f"the {thing_named(name) or code(name)} of {whole}"

    def _creation(self, node: Node) -> str:
        name, arguments = created(node), arguments_of(node)
        if not name:
            items = [attempt(self.quote, item) for item in parts(node.child_by_field_name("value"))[:6]]
            if 0 < len(items) <= 5 and all(items):
                return f"an array of {listed([item or '' for item in items])}"
            is_empty = re.search(r"\[\s*0\s*\]$|\{\s*\}$", text_of(node))
            return "an empty array" if is_empty else f"a new {code(type_text(node.child_by_field_name('type')))} array"
        if child_of_type(node, "class_body"):
            return f"a new {code(name)}"
        container = _COLLECTION.fullmatch(name)
        if container and not arguments:
            return f"an empty {container[1].lower()}"
        if container and len(arguments) == 1 and self.body.family(arguments[0]):
            whole = self.value(arguments[0]).removeprefix("a view of ").removeprefix("a list of the elements of ")
            return f"a {'sorted ' * name.startswith('Tree')}copy of {whole}"
        if name == "Date" and not arguments:
            return "the current time"
        said = [attempt(self.value, argument) or "," for argument in arguments]
        is_plain = all(not is_opaque(text) and "," not in prose_of(text) and text[:2] != "a " for text in said)
        is_plain = is_plain and all(argument.type != "string_literal" for argument in arguments)  # it may be a secret
        says_much = any(text[0] != "`" for text in said) and len(said) <= 3 and len(set(said)) == len(said)
        made = f" made from {listed(said)}" if is_plain and says_much and not container else ""
        return f"a new {code(name)}{made}"

    def _choice(self, condition: Node, first: Node, second: Node) -> str:
        sides, operator = [text_of(side) for side in parts(condition)], condition.child_by_field_name("operator")
        arms = [text_of(first), text_of(second)]
        if text_of(operator) in ("<", "<=", ">", ">=") and sorted(sides) == sorted(arms):
            which = "smaller" if (text_of(operator)[0] == "<") == (sides == arms) else "larger"
            return f"the {which} of {self.value(first)} and {self.value(second)}"
        if text_of(operator) == "==" and "null" in sides:
            return f"{self.value(second)}, or {self.value(first)} if {self.clause(condition)}"
        return f"{self.value(first)}, or {self.value(second)} if {self.clause(condition, False)}"

    def _concatenation(self, node: Node) -> str:
        pieces = summands(node)
        if not any(piece.type == "string_literal" for piece in pieces):
            return ""
        return f"a string of the form {code(template_of(self, pieces))}"

    def _arithmetic(self, node: Node, operator: str) -> str:
        left, right = parts(node)[0], parts(node)[-1]
        if self.body.resolver.type_of(node).name == "java.lang.String":
            if len(summands(node)) > 3:
                raise TooIntricateError
            return f"{self.value(left)} followed by {self.value(right)}"
        if operator == "*" and "2" in (text_of(left), text_of(right)):
            return f"twice {self._operand(right if text_of(left) == '2' else left)}"
        if operator == "*" and text_of(left) == text_of(right):
            return f"the square of {self._operand(left)}"
        return f"{self._operand(left)} {_OPERATORS[operator]} {self._operand(right)}"

    def _operand(self, node: Node) -> str:
        """Words have no precedence, so what the code groups goes in brackets."""
        said = self.value(node)
        is_grouped = node.type != "binary_expression" and re.search(f" (?:{'|'.join(_OPERATORS.values())}) ", said)
        return f"({said})" if is_grouped or "," in prose_of(said) else said


def template_of(voice: Voice, pieces: list[Node]) -> str:
    """`Hello, <name>` for the operands of a concatenation."""
    said = ""
    for piece in map(bare, pieces):
        text = voice.body.text_constant(piece)
        name = name_of(piece) or text_of(piece.child_by_field_name("field")) or text_of(piece)
        if text is None and piece.type == "character_literal":
            text = name[1:-1]
        if text is None and piece.type == "identifier" and voice.body.declaration(piece) and voice.body.writes(piece):
            raise TooIntricateError  # the local holds a text that was built up, and its name says nothing of that
        if text is None and (not name.isidentifier() or re.fullmatch(r"to[A-Z]\w*|get|valueOf", name)):
            raise TooIntricateError
        said += f"<{re.sub(r'^get([A-Z])', lambda first: first[1].lower(), name)}>" if text is None else text
    if len(said) > 80 or "\\" in said or said != said.strip():
        raise TooIntricateError
    return said
