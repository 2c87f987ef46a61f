"""Shortens the detours that arise where two pieces of code meet: a value that is made only to be unwrapped."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from limner.engine.java.types import CONSTRUCTOR, STRING, Type
from limner.engine.sketch.program import Invoke, Program, Text, Var, literal, rewrite

_TAKE_A_NAME = {f"java.io.File{kind}" for kind in ("Reader", "Writer", "InputStream", "OutputStream")}


def without_detours(program: Program) -> Program:
    return replace(program, body=rewrite(program.body, _direct))


def _direct(node: Any) -> Any:
    if not isinstance(node, Invoke):
        return node
    if node.name == CONSTRUCTOR and node.type.name in _TAKE_A_NAME and node.args:
        return _by_name(node)
    if node.name == "toString" and isinstance(node.target, (Var, Invoke)) and node.target.type == STRING:
        return node.target
    if node.name == "valueOf" and node.type == STRING and len(node.args) == 1:
        return _as_string(node)
    return _streamed(node) if node.name == "stream" and not node.args else node


def _as_string(node: Invoke) -> Invoke | Text:
    letter = _plain(node.args[0])
    is_plain_letter = isinstance(letter, str) and re.fullmatch(r"""'[^"\\]'""", letter)
    return literal(f'"{letter[1]}"', STRING) if is_plain_letter else node


def _by_name(node: Invoke) -> Invoke:
    match _plain(node.args[0]):
        case Invoke(_, _, Type("java.io.File"), (name,)) if name.type == STRING:
            return replace(node, args=(name, *node.args[1:]))
    return node


def _streamed(node: Invoke) -> Invoke | Text:
    match _plain(node.target):
        case Invoke(_, "asList", owner, (array,)) if array.type.dims:
            return Invoke(None, "stream", owner, (array,), node.type)
        case Invoke(_, "collect", Invoke() | Text() as stream, (Invoke(_, "toList"),)):
            return stream
    return node


def _plain(value: Any) -> Any:
    while isinstance(value, Text) and len(value.parts) == 1:
        value = value.parts[0]
    return value
