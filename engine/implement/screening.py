"""Dropping the guesses that are not worth the time of the ranking and the compiler."""

from __future__ import annotations

import re

from limner.engine.generate.lpn.methods import is_stub
from limner.engine.implement.names import local_names
from limner.engine.implement.stub import Stub
from limner.engine.java.lexer import TOKEN, is_name

_IDLE = re.compile(r"(?<![\w$.])([\w$.]+)[=!]?=\1[;)]")
_PACKAGE = re.compile(r"(?<![\w$.])(?:[a-z]\w*\.)+(?=[A-Z]\w*[a-z])")
# A guess at these breaks their contracts, which the sources that know them keep.
_CONTRACTS = re.compile(r"equals\(Object\)|hashCode\(\)|compareTo\([^,]+\)")


def is_plausible(stub: Stub, body: str) -> bool:
    """Not a stub, nor idle, nor with a name that means nothing here. `body` is compacted."""
    if is_stub(body.removeprefix("super();")) or _IDLE.search(body) or _CONTRACTS.fullmatch(stub.signature):
        return False
    tokens = ["", *TOKEN.findall(_PACKAGE.sub(" ", re.sub(r"(?<![\w$.])this\.", " ", body))), ""]
    unknown = {
        name
        for before, name, after in zip(tokens, tokens[1:], tokens[2:])
        if is_name(name) and before not in (".", ":") and not _is_known(stub, name, after == "(")
    }
    return not unknown or unknown <= set(local_names(body))


def _is_known(stub: Stub, name: str, is_call: bool) -> bool:
    resolver, scope = stub.resolver, stub.scope
    if name[0].isupper() and not name.isupper():
        return bool(resolver.class_named(name, scope) or resolver.index.named(name) or name in stub.names)
    if is_call and not name.isupper():
        is_declared = bool(resolver.methods_in_scope(name, scope)[1])
    else:
        is_declared = bool(resolver.variable(name, scope))
    return is_declared or (name in stub.names and (name.isupper() or not resolver.index.is_fully_known(stub.this)))
