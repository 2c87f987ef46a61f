"""What the modules that word expressions share, so that each can call on the others."""

from __future__ import annotations

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ParamSpec, Self

from tree_sitter import Node

from limner.engine.comment.facts.body import Body, arguments_of, summands
from limner.engine.comment.phrases import code, this
from limner.engine.english.identifiers import word_set
from limner.engine.java.syntax import name_of, parts, text_of, walk

#: Stands for the element of a collection until the sentence around it is known.
ELEMENT = "\ue000"
_LONGEST_CODE = 72
_UNQUOTABLE = word_set(
    "lambda_expression class_body assignment_expression update_expression line_comment block_comment"
)
_LOOKING_UP = re.compile(r"(?:get|has|contains|startsWith|endsWith|indexOf|lastIndexOf|split|matches)(?![a-z])")
_LOOKED_UP = word_set("attr attribute column field header option param parameter property")
_Arguments = ParamSpec("_Arguments")


class TooIntricateError(Exception):
    """The words would not read better than the code, or would name what the comment's reader cannot see."""


def attempt(say: Callable[_Arguments, str], *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> str | None:
    try:
        return say(*args, **kwargs)
    except TooIntricateError:
        return None


class Voice(ABC):
    """In `prose` a parameter is "the given shelf", and otherwise `shelf`.

    `bound` has the words for pieces of code, by their text; None where there are none.
    """

    def __init__(self, body: Body, prose: bool) -> None:
        self.body, self.prose = body, prose
        self.is_afterwards = False  # whether a condition may be about fields that the body has changed
        self.bound: Mapping[str, str | None] = {}
        self.subject = "this class" if "static" in body.own.modifiers else this(body.own.owner)

    @property
    def has_states(self) -> bool:
        """Whether a flag such as `closed` is about the subject. A test's flags are about what it tests."""
        return self.subject not in ("this class", "this test")

    @abstractmethod
    def value(self, node: Node, kind: str = "") -> str:
        """A noun phrase. `kind` is the type that the code declares for the value, if it does."""

    @abstractmethod
    def clause(self, node: Node, holds: bool = True) -> str:
        """That a condition holds, or that it does not."""

    def binding(self, names: Mapping[str, str | None]) -> Self:
        other = copy.copy(self)
        other.bound = {**self.bound, **names}
        return other

    def quote(self, node: Node) -> str:
        """The code itself, if it is short, holds no secret, and names only what the caller knows."""
        body = self.body
        if node.end_byte - node.start_byte > _LONGEST_CODE or node.has_error or body.is_secret(node):
            raise TooIntricateError
        pieces = list(walk(node))
        members = {piece.child_by_field_name(field) for piece in pieces for field in ("name", "field")}
        for piece in pieces:
            name = text_of(piece)
            if piece.type in _UNQUOTABLE or _passes_text(piece):
                raise TooIntricateError
            if piece.type != "identifier" or piece in members:
                continue
            is_hidden = name in body.declared or (name in body.parameters and not body.is_as_passed(piece))
            if self.bound.get(name, None if is_hidden else code(name)) != code(name):
                raise TooIntricateError
        return code(text_of(node))

    def applied(self, function: Node, argument: str, holds: bool | None = None) -> str:
        """What a lambda of one parameter gives for `argument`; with `holds`, as a clause."""
        name, result = lambda_parts(function)
        inner = self.binding({name: argument})
        return inner.value(result) if holds is None else inner.clause(result, holds)


def _passes_text(call: Node) -> bool:
    """Nothing shows that the string in `login("kiwi")` is a password, so only the keys of lookups are quoted."""
    arguments = arguments_of(call)
    name = name_of(call)
    is_lookup = len(arguments) == 1 and (_LOOKING_UP.match(name) or name in _LOOKED_UP)
    texts = (piece for argument in arguments for piece in summands(argument) if piece.type == "string_literal")
    return not is_lookup and any(text_of(piece) != '""' for piece in texts)


def lambda_parts(function: Node) -> tuple[str, Node]:
    """The only parameter, if there is one, and the only expression."""
    parameters, result = function.child_by_field_name("parameters"), function.child_by_field_name("body")
    if function.type != "lambda_expression" or not parameters or not result:
        raise TooIntricateError
    names = [parameters] if parameters.type == "identifier" else parts(parameters)
    if result.type == "block":
        kinds = [statement.type for statement in parts(result)]
        if kinds not in (["expression_statement"], ["return_statement"]) or not parts(parts(result)[0]):
            raise TooIntricateError
        result = parts(parts(result)[0])[0]
    if len(names) > 1:
        raise TooIntricateError
    return (name_of(names[0]) or text_of(names[0]) if names else ""), result


def is_opaque(text: str) -> bool:
    """Whether the words only quote a call."""
    text = re.sub(r"\b(?:pass|passes|form|as) `[^`]*`", "", text)
    return any("(" in piece and not piece.startswith(('"', "'")) for piece in text.split("`")[1::2])
