"""Where a class writes `this.`, and bodies that differ in nothing that matters."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

from limner.engine.generate.lpn.fields import split_variable
from limner.engine.generate.lpn.methods import class_fields, compact
from limner.engine.implement.names import local_names, with_numbered_locals
from limner.engine.implement.stub import Stub
from limner.engine.java.lexer import TOKEN

_ASSIGNMENTS = re.compile(r"(super\([^;]*\);)?((?:(?:this\.)?[\w$]+=[\w$]+;)*)")


def essence(stub: Stub, code: str) -> str:
    """Equal for bodies that differ only in layout, local names, a needless `this.` or `super()`, or the order in
    which they store their parameters."""
    body = _unqualified(with_numbered_locals(compact(code)), stub.parameters).removeprefix("super();")
    if stores := _ASSIGNMENTS.fullmatch(body):
        statements = stores[2].split(";")[:-1]
        if all(statement.partition("=")[2] in stub.parameters for statement in statements):
            return (stores[1] or "") + "".join(f"{statement};" for statement in sorted(statements))
    return body


def in_house_style(stub: Stub, body: str) -> str:
    """A compacted body with `this.` before fields where the class usually has it, and only there."""
    hidden = {*stub.parameters, *local_names(body)}
    fields = {split_variable(variable)[1] for variable, static in class_fields(stub.members) if not static}
    plain, habits = _unqualified(body, hidden), _habits(stub, fields)
    if stub.is_constructor and any(f"this.{name}=" in plain for name in stub.parameters):
        habits["assigned"] = 1

    def qualified(token: re.Match[str]) -> str:
        is_field = token[0] in fields and token[0] not in hidden and _is_variable(plain, token)
        return f"this.{token[0]}" if is_field and habits[_use(plain, token)] > 0 else token[0]

    return TOKEN.sub(qualified, plain)


def _unqualified(body: str, hidden: Collection[str]) -> str:
    tokens = list(TOKEN.finditer(body))
    for this, dot, name in reversed(list(zip(tokens, tokens[1:], tokens[2:]))):
        if (this[0], dot[0]) == ("this", ".") and name[0] not in hidden and not body.endswith(".", 0, this.start()):
            body = body[: this.start()] + body[name.start() :]
    return body


def _habits(stub: Stub, fields: set[str]) -> Counter[str]:
    """For each kind of use of a field, how many more of the siblings' uses have `this.` than do not."""
    habits: Counter[str] = Counter()
    for sibling in stub.siblings:
        free = fields - sibling.hidden.keys()
        for token in TOKEN.finditer(sibling.body):
            if token[0] in free:
                vote = sibling.body.endswith("this.", 0, token.start()) - _is_variable(sibling.body, token)
                habits.update(dict.fromkeys(("assigned", "returned", "read"), vote))
                habits[_use(sibling.body, token)] += 10 * vote
    return habits


def _is_variable(body: str, token: re.Match[str]) -> bool:
    return not body.endswith((".", "::"), 0, token.start()) and not body.startswith("(", token.end())


def _use(body: str, token: re.Match[str]) -> str:
    after = body[token.end() : token.end() + 2]
    if after[:1] == "=" and after != "==":
        return "assigned"
    return "returned" if after[:1] == ";" else "read"
