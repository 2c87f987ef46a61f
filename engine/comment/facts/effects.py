"""What a body changes and calls, statement by statement, and under which condition."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.facts.actions import assignment, call_action
from limner.engine.comment.facts.body import DEFERRED, LOOPS, TRIES, Body, arguments_of, bare, root_of, statements_of
from limner.engine.comment.facts.expressions.conditions import all_of, caught_by
from limner.engine.comment.facts.expressions.idioms import EFFECTS, wording_of
from limner.engine.comment.facts.expressions.loops import read_loop
from limner.engine.comment.facts.expressions.selections import Selection
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice, attempt, lambda_parts
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.facts.failures import is_check
from limner.engine.comment.phrases import code, listed, name_words, prose_of
from limner.engine.english.identifiers import word_set
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of, walk

_DEEPEST = 6
_MOST_STATEMENTS = 60
_LONGEST_CONDITION = 130
# A call that is named so changes something, even where the code wants its result.
_CHANGING = word_set("""
    add cancel close commit compare decrement delete enqueue execute flush increment insert invoke persist poll pop
    publish push put register release remove run save send set start stop store submit take unregister update write
""")
_BUILDING = word_set("add append clear put remove retain reverse set shuffle sort with")
_LOCKING = ("lock", "lockInterruptibly")
_SWITCHED = re.compile(r"\((!?)((?:this\.)?\w+)\.(?:compareAndSet\(false,true\)|(getAndSet)\(true\))\)")

Conditions = tuple[str | None, ...]


class Effects:
    """`whole` stays true while every statement is accounted for."""

    def __init__(self, voice: Voice) -> None:
        self._voice, self._body = voice, voice.body
        self.facts: list[Fact] = []
        self.whole = True
        self._left = _MOST_STATEMENTS
        self._undone = _undone_in(self._body)
        self._monitor = "this class" if "static" in self._body.own.modifiers else "this object"
        if "synchronized" in self._body.own.modifiers:
            self._note(self._body.node, Kind.MANNER, f"synchronizes on {self._monitor}", ())
        self._block(self._body.block, (), 0)

    def _note(self, node: Node, kind: Kind, text: str | None, conditions: Conditions) -> None:
        condition = None if None in conditions else all_of([clause or "" for clause in conditions])
        is_tangled = condition and re.search(r" (?:if|unless|for each) ", prose_of(text or ""))
        if not text or condition is None or len(condition) > _LONGEST_CONDITION or is_tangled:
            self.whole = False
        else:
            self.facts.append(Fact.at(node, kind, text, condition))

    def _block(self, block: Node | None, conditions: Conditions, depth: int) -> None:
        for statement in statements_of(block):
            self._left -= 1
            if depth > _DEEPEST or self._left < 0 or statement.has_error:
                self.whole = False
                return
            if statement.type == "if_statement":
                conditions = self._branch(statement, conditions, depth)
                continue
            self._statement(statement, conditions, depth)
            if _may_return(statement):
                conditions = (None,)

    def _statement(self, node: Node, conditions: Conditions, depth: int) -> None:
        if node.type in ("expression_statement", "return_statement"):
            for expression in parts(node):
                self._expression(bare(expression), conditions, is_wanted=node.type == "return_statement")
        elif node.type == "local_variable_declaration":
            for declarator in node.children_by_field_name("declarator"):
                if value := declarator.child_by_field_name("value"):
                    self._expression(bare(value), conditions, is_wanted=True)
        elif node.type == "synchronized_statement":
            lock = attempt(self._voice.quote, bare(parts(node)[0]))
            if lock and not conditions:
                self._note(node, Kind.MANNER, f"synchronizes on {self._monitor if lock == '`this`' else lock}", ())
            self._block(node.child_by_field_name("body"), conditions, depth + 1)
        elif node.type in TRIES:
            self._try(node, conditions, depth)
        elif node.type == "block":
            self._block(node, conditions, depth + 1)
        elif node.type in LOOPS and self._has_effects(node):
            self._loop(node, conditions)
        elif node.type == "explicit_constructor_invocation" or self._has_effects(node):
            self.whole = False

    def _branch(self, node: Node, conditions: Conditions, depth: int) -> Conditions:
        """Gives the conditions of the statements after it."""
        test, arm, other = (node.child_by_field_name(field) for field in ("condition", "consequence", "alternative"))
        if test is None or lazily_set(self._voice, node):
            return conditions
        holds, fails = (attempt(self._voice.clause, test, side) for side in (True, False))
        only = [text_of(statement) for statement in statements_of(arm)]
        if switched := _SWITCHED.fullmatch("".join(text_of(test).split())):
            flag = code(switched[2].removeprefix("this."))
            sides = (f"{flag} was not yet set", f"{flag} is already set, as on a second call")
            holds, fails = sides if bool(switched[1]) == bool(switched[3]) else sides[::-1]
        elif self._has_effects(test):
            self.whole = False
            holds = fails = None
        acted = any(fact.kind in (Kind.CHANGES, Kind.CALLS) for fact in self.facts)
        if only == ["return;"] and not (other or conditions or acted) and self.whole and holds:
            self._note(node, Kind.SKIPS, "does nothing", (self._again(node, holds),))
            return conditions
        for block, clause in ((arm, holds), (other, fails)):
            if block and _ends_in_throw(block):  # what it does on the way out is no part of the work
                self.whole = self.whole and not self._has_effects(block)
            elif block:
                self._block(block, (*conditions, clause), depth + 1)
        if arm and _ends_in_throw(arm) and self._has_effects(arm):  # no mere guard, but one of the cases
            return (*conditions, fails)
        if not _may_return(node):
            return conditions
        leaves = only and only[-1].startswith(("return", "throw")) and not (other and _may_return(other))
        return (*conditions, fails if leaves else None)

    def _again(self, branch: Node, clause: str) -> str:
        """A flag that the body tests and then sets keeps a second call out."""
        flag = bare(parts(branch)[0])
        sets = any(text_of(write.child_by_field_name("right")) == "true" for write in self._body.writes(flag))
        return f"{clause.replace(' is ', ' is already ', 1)}, as on a second call" if sets else clause

    def _try(self, node: Node, conditions: Conditions, depth: int) -> None:
        if node.type == "try_with_resources_statement":
            self.whole = False
        self._block(node.child_by_field_name("body"), conditions, depth + 1)
        for clause in parts(node):
            block = clause.child_by_field_name("body") or child_of_type(clause, "block")
            if clause.type == "finally_clause":
                self._block(block, conditions, depth + 1)
            elif clause.type == "catch_clause" and block and not statements_of(block):
                caught = listed([code(name) for name in caught_by(clause)], "or")
                spans_all = [s for s in statements_of(self._body.block) if self._has_effects(s)] == [node]
                if spans_all and not conditions and self._body.own.returns == "void":
                    said = f"logs any {caught} instead of throwing it" if parts(block) else f"ignores any {caught}"
                    self._note(clause, Kind.MANNER, said, ())
            elif clause.type == "catch_clause" and block and self._has_effects(block):
                steps = [name_of(parts(step)[0]) if parts(step) else "" for step in statements_of(block)]
                self.whole = self.whole and steps == ["fail"]  # which only throws

    def _loop(self, node: Node, conditions: Conditions) -> None:
        try:
            selection, voice, statements, _ = read_loop(self._voice, node)
            if len(statements) != 1 or statements[0].type != "expression_statement":
                raise TooIntricateError
            self._for_each(node, selection, _action(voice, parts(statements[0])[0]), conditions)
        except TooIntricateError:
            self.whole = False

    def _for_each(self, node: Node, selection: Selection, action: tuple[Kind, str], conditions: Conditions) -> None:
        kind, said = action
        is_simple = said.count(ELEMENT) == 1 and (said.endswith(ELEMENT) or not selection.filters)
        each = selection.one("each")
        self._note(
            node, kind, said.replace(ELEMENT, each) if is_simple else f"{selection.about(said)}, for {each}", conditions
        )

    def _expression(self, node: Node, conditions: Conditions, is_wanted: bool) -> None:
        if is_check(self._body, node) or self._is_private(node):
            return
        name, receiver, arguments = name_of(node), node.child_by_field_name("object"), arguments_of(node)
        if name in (*_LOCKING, "unlock") and receiver and not arguments and "unlock()" in text_of(self._body.block):
            lock = attempt(self._voice.quote, receiver)
            if name != "unlock" and lock and self._body.own.name not in (*_LOCKING, "unlock"):
                self._note(node, Kind.MANNER, f"holds {lock} while it works", conditions)
            return
        is_unreached = name == "fail" and any(above.type in TRIES for above in self._body.path(node))
        if is_unreached or _subject(node) in self._undone:
            self.whole = False
            return
        if is_wanted and not self._changes(node):
            self.whole = self.whole and not self._has_effects(node)
            return
        try:
            if name == "forEach" and receiver and arguments:
                variable, action = lambda_parts(arguments[0])
                said = _action(self._voice.binding({variable: ELEMENT}), action)
                self._for_each(node, Selection.of(self._voice, receiver), said, conditions)
            else:
                self._note(node, *_action(self._voice, node), conditions)
                inner = [*arguments, *filter(None, [receiver, node.child_by_field_name("right")])]
                self.whole = self.whole and not any(map(self._has_effects, inner))
        except TooIntricateError:
            self.whole = False

    def _is_private(self, node: Node) -> bool:
        """Whether it only changes a local, or sets up an object that the body has made."""
        body = self._body
        if node.type in ("assignment_expression", "update_expression"):
            target = parts(node)[0]
            if target.type == "identifier":
                return not body.field_of(target) and not any(map(self._has_effects, parts(node)[1:]))
            made = body.initial(next(iter(parts(target)), target))
            return bool(made and made.type.endswith("creation_expression"))
        subject = root_of(node)
        if text_of(subject) in ("Collections", "Arrays") and arguments_of(node):
            subject = arguments_of(node)[0]
        made = body.initial(subject)
        is_building = not _BUILDING.isdisjoint(name_words(name_of(node))[:1])
        return (
            is_building
            and bool(made and made.type.endswith("creation_expression"))
            and not re.search("Writer|Stream", text_of(made))
        )

    def _changes(self, node: Node) -> bool:
        if node.type != "method_invocation":
            return node.type in ("assignment_expression", "update_expression")
        receiver, words = node.child_by_field_name("object"), name_words(name_of(node))
        if wording_of(EFFECTS, node, self._voice):
            return name_of(node) != "join"
        is_static = re.fullmatch(r"[A-Z]\w*[a-z]\w*", text_of(receiver))
        is_value = receiver and self._body.family(receiver) in ("number", "string")
        is_pure = is_static or is_value or name_of(node) in ("compare", "compareTo", "setScale")
        is_pure = is_pure or root_of(node).type == "object_creation_expression"
        return not is_pure and not _CHANGING.isdisjoint(words[:1]) and (len(words) == 1 or bool(arguments_of(node)))

    def _has_effects(self, root: Node) -> bool:
        for node in walk(root, DEFERRED):
            if node.type == "expression_statement" and node.parent and node.parent.type == "switch_rule":
                continue
            is_statement = node.type == "expression_statement" and bool(statements_of(node))
            action = bare(parts(node)[0]) if is_statement and parts(node) else node
            if (is_statement or self._changes(action)) and not (
                self._is_private(action) or is_check(self._body, action)
            ):
                return True
        return False


def _action(voice: Voice, node: Node) -> tuple[Kind, str]:
    if node.type in ("assignment_expression", "update_expression"):
        return Kind.CHANGES, assignment(voice, node)
    if node.type != "method_invocation":
        raise TooIntricateError
    return call_action(voice, node)


def _subject(action: Node) -> str:
    """What a statement acts on: the variable that it assigns, or the receiver of its call."""
    if action.type in ("assignment_expression", "update_expression"):
        return text_of(parts(action)[0]).removeprefix("this.")
    if action.type != "method_invocation":
        return ""
    return text_of(action.child_by_field_name("object")).removeprefix("this.") or " ".join(
        name_words(name_of(action))[1:]
    )


def _undone_in(body: Body) -> set[str]:
    """What a `finally` block may put back as it was, so that no change to it lasts."""
    blocks = [node for node in body.nodes if node.type == "finally_clause"]
    actions = [
        parts(node)[0]
        for block in blocks
        for node in walk(block)
        if node.type == "expression_statement" and parts(node)
    ]
    undone = {_subject(action) for action in actions if name_of(action) not in ("close", "flush", "unlock")}
    steps = [parts(node)[0] for node in body.nodes if node.type == "expression_statement" and parts(node)]
    return {_subject(step) for step in steps if step not in actions} & undone - {""}


def _ends_in_throw(block: Node) -> bool:
    return [statement.type for statement in statements_of(block)[-1:]] == ["throw_statement"]


def _may_return(statement: Node) -> bool:
    return any(node.type == "return_statement" for node in walk(statement, DEFERRED))


def lazily_set(voice: Voice, branch: Node) -> str:
    """The field, if the branch fills a `null` field that the body then returns; else empty."""
    body, sides = voice.body, parts(bare(parts(branch)[0])) if branch.type == "if_statement" and parts(branch) else []
    if len(sides) != 2 or sides[1].type != "null_literal" or "==" not in text_of(parts(branch)[0]):
        return ""
    returned = [parts(node) for node in body.nodes if node.type == "return_statement"]
    is_returned = len(returned) == 1 and returned[0] and body.key(returned[0][0]) == body.key(sides[0])
    inside = [branch.start_byte < write.start_byte < branch.end_byte for write in body.writes(sides[0])]
    return body.field_of(sides[0]) if is_returned and inside and all(inside) and len(parts(branch)) == 2 else ""
