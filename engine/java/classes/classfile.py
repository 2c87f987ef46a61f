"""Signatures from class files (JVMS chapter 4). Private, synthetic and bridge members are left out."""

from __future__ import annotations

import re
import struct
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from limner.engine.errors import LimnerError
from limner.engine.java import types
from limner.engine.java.classes.signatures import SignatureReader
from limner.engine.java.types import ClassInfo, Field, Method, Type

_MAGIC = b"\xca\xfe\xba\xbe"
_UTF8, _LONG, _DOUBLE = 1, 5, 6
_CONSTANT_SIZES = {
    3: 5,
    4: 5,
    5: 9,
    6: 9,
    7: 3,
    8: 3,
    9: 5,
    10: 5,
    11: 5,
    12: 5,
    15: 4,
    16: 3,
    17: 5,
    18: 5,
    19: 3,
    20: 3,
}
_SYNTHETIC = 0x1000  # bridges are synthetic too
_MODIFIERS = types.PUBLIC | types.PRIVATE | types.PROTECTED | types.STATIC | types.FINAL
_CLASS_FLAGS = _MODIFIERS | types.INTERFACE | types.ABSTRACT | types.ANNOTATION | types.ENUM
_METHOD_FLAGS = _MODIFIERS | types.ABSTRACT | types.VARARGS
_FIELD_FLAGS = _MODIFIERS | types.ENUM
_IDENTIFIER = re.compile(r"(?!\d)[\w$]+")

Attributes = dict[str, int]  # name -> offset of the content


class ClassFileError(LimnerError):
    """The bytes are not a well-formed class file."""


def read_class(data: bytes) -> ClassInfo:
    with _parsing():
        return _ClassFile(data).info()


def public_method_names(data: bytes) -> list[str]:
    """Empty unless the class is public. No signature is read."""
    with _parsing():
        return _ClassFile(data).public_method_names()


def release_of(data: bytes) -> int:
    """The Java release that a class is compiled for; 0 for bytes that are no class file."""
    return max(0, int.from_bytes(data[6:8]) - 44) if data.startswith(_MAGIC) else 0


def exported_packages(module_info: bytes) -> set[str]:
    """The packages that a module exports to everyone, spelled with slashes."""
    with _parsing():
        return _ClassFile(module_info).exports()


def canonical_names(binary_names: Collection[str]) -> Iterator[tuple[str, str]]:
    """`java/util/Map$Entry` with `java.util.Map.Entry`, for each class that source code can name.

    This reads no class file: a `$` nests a class only when the class before it exists.
    """
    known: dict[str, str | None] = {}
    for binary in sorted(binary_names, key=len):
        name: str | None = binary.replace("/", ".")
        cut = binary.rfind("$", 0, -1)
        while cut > 0 and binary[:cut] not in known:
            cut = binary.rfind("$", 0, cut)
        if cut > 0:
            outer, simple = known[binary[:cut]], binary[cut + 1 :]
            name = f"{outer}.{simple}" if outer and not simple[0].isdigit() else None
        known[binary] = name
        if name and "-" not in name:  # module-info, package-info, META-INF
            yield binary, name


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except (LookupError, ValueError, struct.error) as error:
        raise ClassFileError(f"damaged class file ({error})") from error


class _ClassFile:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(_MAGIC):
            raise ValueError("no magic number")
        self._data = data
        self._texts: dict[int, str] = {}
        self._constants, self._header = self._locate_constants()
        at = self._header + 8 + 2 * self._number(self._header + 6)
        self._fields, at = self._members(at)
        self._methods, at = self._members(at)
        self._attributes, _ = self._attributes_at(at)
        self._nested = self._nested_classes()
        self._binary = self._name(self._number(self._header + 2))
        self._access = self._nested[self._binary][2] if self._binary in self._nested else self._number(self._header)
        self._signatures = SignatureReader(self._canonical)

    def info(self) -> ClassInfo:
        binary = self._binary
        name = self._canonical(binary)
        flags = self._access & _CLASS_FLAGS | _deprecation(self._attributes)
        flags |= types.RECORD if "Record" in self._attributes else 0
        if signature := self._signature(self._attributes):
            type_params, supertypes = self._signatures.of_class(signature)
        else:
            indexes = [self._number(self._header + 4), *self._numbers(self._header + 6)]
            type_params, supertypes = (), tuple(self._class_type(index) for index in indexes if index)
        if flags & types.INTERFACE and len(supertypes) > 1:
            supertypes = supertypes[1:]
        fields: dict[str, Field] = {}
        methods: dict[str, tuple[Method, ...]] = {}
        package = sys.intern(binary.rpartition("/")[0].replace("/", "."))
        info = ClassInfo(name, package, flags, type_params, supertypes, fields, methods)
        for access, member, descriptor, attributes in self._fields:
            declared = self._signatures.of_field(self._signature(attributes) or descriptor)
            fields[member] = Field(name, member, declared, access & _FIELD_FLAGS | _deprecation(attributes))
        is_inner = binary in self._nested and not flags & types.STATIC
        for entry in self._methods:
            method = self._method(info, is_inner, *entry)
            methods[method.name] = (*methods.get(method.name, ()), method)
        return info

    def public_method_names(self) -> list[str]:
        return sorted(
            {name for access, name, _, _ in self._methods if access & self._access & types.PUBLIC} - {"<init>"}
        )

    def exports(self) -> set[str]:
        at = self._attributes["Module"] + 6
        at += 2 + 6 * self._number(at)
        count, at = self._number(at), at + 2
        packages = set()
        for _ in range(count):
            friends = self._number(at + 4)
            if not friends:
                packages.add(self._name(self._number(at)))
            at += 6 + 2 * friends
        return packages

    def _method(
        self, owner: ClassInfo, is_inner: bool, access: int, name: str, descriptor: str, attributes: Attributes
    ) -> Method:
        type_params, params, returns, throws = self._signatures.of_method(descriptor)
        names = self._parameter_names(params, access, attributes)
        if name == "<init>" and is_inner:
            params = params[1:]
        if signature := self._signature(attributes):
            type_params, generic, returns, throws = self._signatures.of_method(signature)
            params = generic[max(0, len(generic) - len(params)) :]
        if not throws and "Exceptions" in attributes:
            throws = tuple(map(self._class_type, self._numbers(attributes["Exceptions"])))
        if name == "<init>":
            name, returns = types.CONSTRUCTOR, owner.type
        names = names[len(names) - len(params) :]
        flags = access & _METHOD_FLAGS | _deprecation(attributes)
        if not (params and params[-1].dims):
            flags &= ~types.VARARGS
        usable = all(map(_IDENTIFIER.fullmatch, names))
        return Method(owner.name, name, params, returns, flags, type_params, throws, tuple(names) if usable else ())

    def _parameter_names(self, params: tuple[Type, ...], access: int, attributes: Attributes) -> list[str]:
        """One for each parameter of the descriptor; empty where unknown."""
        if not params:
            return []
        if (at := attributes.get("MethodParameters")) and self._data[at] == len(params):
            indexes = [self._number(at + 1 + 4 * i) for i in range(len(params))]
            if indexes[-1]:
                return [self._text(index) if index else "" for index in indexes]
        by_slot = self._locals_on_entry(attributes["Code"]) if "Code" in attributes else {}
        names, slot = [], 0 if access & types.STATIC else 1
        for param in params:
            names.append(self._text(by_slot[slot]) if slot in by_slot else "")
            slot += 2 if param.is_primitive and param.name in ("long", "double") else 1
        return names

    def _locals_on_entry(self, code: int) -> dict[int, int]:
        handlers = code + 8 + struct.unpack_from(">I", self._data, code + 4)[0]
        attributes, _ = self._attributes_at(handlers + 2 + 8 * self._number(handlers))
        if not (at := attributes.get("LocalVariableTable")):
            return {}
        rows = struct.iter_unpack(">5H", self._data[at + 2 : at + 2 + 10 * self._number(at)])
        return {slot: name for start, _, name, _, slot in rows if start == 0}

    def _locate_constants(self) -> tuple[list[int], int]:
        data, count = self._data, self._number(8)
        offsets, at = [0], 10
        while len(offsets) < count:
            offsets.append(at)
            tag = data[at]
            if tag == _UTF8:
                at += 3 + (data[at + 1] << 8 | data[at + 2])
            else:
                at += _CONSTANT_SIZES[tag]
                if tag in (_LONG, _DOUBLE):
                    offsets.append(0)
        return offsets, at

    def _members(self, at: int) -> tuple[list[tuple[int, str, str, Attributes]], int]:
        count, at = self._number(at), at + 2
        members = []
        for _ in range(count):
            access, name, descriptor = struct.unpack_from(">3H", self._data, at)
            attributes, at = self._attributes_at(at + 6)
            hidden = access & (types.PRIVATE | _SYNTHETIC) or "Synthetic" in attributes
            if not hidden and (self._text(name) == "<init>" or _IDENTIFIER.fullmatch(self._text(name))):
                members.append((access, self._text(name), self._text(descriptor), attributes))
        return members, at

    def _attributes_at(self, at: int) -> tuple[Attributes, int]:
        count, at = self._number(at), at + 2
        attributes = {}
        for _ in range(count):
            name, length = struct.unpack_from(">HI", self._data, at)
            attributes[self._text(name)] = at + 6
            at += 6 + length
        if at > len(self._data):
            raise ValueError("cut short")
        return attributes, at

    def _nested_classes(self) -> dict[str, tuple[str, str, int]]:
        """Binary name -> outer class, simple name and flags, for each member class that the file mentions."""
        if not (at := self._attributes.get("InnerClasses")):
            return {}
        rows = struct.iter_unpack(">4H", self._data[at + 2 : at + 2 + 8 * self._number(at)])
        return {
            self._name(inner): (self._name(outer), self._text(simple), flags)
            for inner, outer, simple, flags in rows
            if outer and simple
        }

    def _canonical(self, binary: str) -> str:
        suffix = ""
        while binary in self._nested and len(self._nested[binary][0]) < len(binary):
            binary, simple, _ = self._nested[binary]
            suffix = f".{simple}{suffix}"
        return sys.intern(binary.replace("/", ".") + suffix)

    def _signature(self, attributes: Attributes) -> str:
        return self._text(self._number(attributes["Signature"])) if "Signature" in attributes else ""

    def _class_type(self, index: int) -> Type:
        return Type(self._canonical(self._name(index)))

    def _name(self, index: int) -> str:
        return self._text(self._number(self._constants[index] + 1))

    def _text(self, index: int) -> str:
        if (text := self._texts.get(index)) is None:
            at = self._constants[index]
            if self._data[at] != _UTF8:
                raise ValueError(f"constant {index} is not text")
            text = self._data[at + 3 : at + 3 + self._number(at + 1)].decode(errors="surrogatepass")
            if not text.isascii():  # the JVM encodes each half of a surrogate pair by itself
                text = text.encode("utf-16", "surrogatepass").decode("utf-16")
            text = self._texts[index] = sys.intern(text)
        return text

    def _number(self, at: int) -> int:
        return self._data[at] << 8 | self._data[at + 1]

    def _numbers(self, at: int) -> tuple[int, ...]:
        return struct.unpack_from(f">{self._number(at)}H", self._data, at + 2)


def _deprecation(attributes: Attributes) -> int:
    return types.DEPRECATED if "Deprecated" in attributes else 0
