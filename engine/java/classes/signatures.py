"""Descriptors and generic signatures (JVMS 4.3 and 4.7.9.1). Malformed text raises ValueError or LookupError."""

from __future__ import annotations

import re
from collections.abc import Callable

from limner.engine.java import types
from limner.engine.java.types import Type, TypeParameter
from limner.engine.limits import MAX_NESTING

_PRIMITIVES = dict(zip("ZBSCIJFDV", types.PRIMITIVES.values()))
_WILDCARDS = {"+": types.EXTENDS, "-": types.SUPER}
_NAME = re.compile(r"[^;<>.:\[]+")

Types = tuple[Type, ...]


class SignatureReader:
    """`canonical` turns a binary name into a canonical one."""

    def __init__(self, canonical: Callable[[str], str]) -> None:
        self._canonical = canonical
        self._plain: dict[str, Type] = {}
        self._text, self._at = "", 0

    def of_field(self, text: str) -> Type:
        self._text, self._at = text, 0
        return self._type()

    def of_class(self, text: str) -> tuple[tuple[TypeParameter, ...], Types]:
        self._text, self._at = text, 0
        type_params = self._type_parameters()
        supertypes = []
        while self._at < len(text):
            supertypes.append(self._type())
        return type_params, tuple(supertypes)

    def of_method(self, text: str) -> tuple[tuple[TypeParameter, ...], Types, Type, Types]:
        """Type parameters, parameters, result and exceptions."""
        self._text, self._at = text, 0
        type_params = self._type_parameters()
        self._expect("(")
        params = []
        while not self._take(")"):
            params.append(self._type())
        returns = self._type()
        throws = []
        while self._take("^"):
            throws.append(self._type())
        return type_params, tuple(params), returns, tuple(throws)

    def _type_parameters(self) -> tuple[TypeParameter, ...]:
        found = []
        if self._take("<"):
            while not self._take(">"):
                name, bounds = self._name(), []
                while self._take(":"):
                    if self._text[self._at] != ":":
                        bounds.append(self._type())
                found.append(TypeParameter(name, () if bounds == [types.OBJECT] else tuple(bounds)))
        return tuple(found)

    def _type(self, depth: int = 0) -> Type:
        if depth > MAX_NESTING:
            raise ValueError("a type nests too deeply")
        dims = 0
        while self._take("["):
            dims += 1
        code = self._text[self._at]
        self._at += 1
        if code == "L":
            found = self._class_type(depth)
        elif code == "T":
            found = Type(self._name(), kind=types.VARIABLE)
            self._expect(";")
        else:
            found = _PRIMITIVES[code]
        return found.with_dims(dims) if dims else found

    def _class_type(self, depth: int) -> Type:
        binary = self._name()
        if not (found := self._plain.get(binary)):
            found = self._plain[binary] = Type(self._canonical(binary))
        while not self._take(";"):
            if self._take("."):  # `Outer<T>.Inner<U>` keeps the inner class's arguments
                found = Type(f"{found.name}.{self._name()}")
                continue
            self._expect("<")
            args = []
            while not self._take(">"):
                args.append(self._argument(depth + 1))
            found = Type(found.name, tuple(args))
        return found

    def _argument(self, depth: int) -> Type:
        if self._take("*"):
            return types.WILDCARD
        if kind := _WILDCARDS.get(self._text[self._at]):
            self._at += 1
            return Type("?", (self._type(depth),), kind=kind)
        return self._type(depth)

    def _name(self) -> str:
        if not (match := _NAME.match(self._text, self._at)):
            raise ValueError("a name is missing from a signature")
        self._at = match.end()
        return match.group()

    def _take(self, symbol: str) -> bool:
        found = self._text.startswith(symbol, self._at)
        self._at += found
        return found

    def _expect(self, symbol: str) -> None:
        if not self._take(symbol):
            raise ValueError(f"{symbol} is missing from a signature")
