"""Types and signatures, the same whether they come from a class file or from source."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Final, NamedTuple, Protocol

# What a `Type` is.
CLASS: Final = 0
PRIMITIVE: Final = 1
VARIABLE: Final = 2  # `args` may hold its bounds
EXTENDS: Final = 3  # `? extends args[0]`; a bare `?` extends Object
SUPER: Final = 4  # `? super args[0]`
NULL_KIND: Final = 5
UNKNOWN_KIND: Final = 6

# Flags, with the values that class files use.
PUBLIC: Final = 0x0001
PRIVATE: Final = 0x0002
PROTECTED: Final = 0x0004
STATIC: Final = 0x0008
FINAL: Final = 0x0010
VARARGS: Final = 0x0080  # on methods only
INTERFACE: Final = 0x0200
ABSTRACT: Final = 0x0400
ANNOTATION: Final = 0x2000
ENUM: Final = 0x4000
# Limner's own flags.
DEPRECATED: Final = 0x10000
RECORD: Final = 0x20000
INCOMPLETE: Final = 0x40000  # the class may have members that are not listed

CONSTRUCTOR: Final = "new"
# Starts the name of a stub for Lombok's `@Delegate`. It returns the type to delegate to, and takes those excluded.
DELEGATE_MARKER: Final = "$delegate"


class Type(NamedTuple):
    """`name` is canonical (`java.util.Map.Entry`); `dims` counts array dimensions."""

    name: str
    args: tuple[Type, ...] = ()
    dims: int = 0
    kind: int = CLASS

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_known(self) -> bool:
        return self.kind != UNKNOWN_KIND

    @property
    def is_primitive(self) -> bool:
        return self.kind == PRIMITIVE and not self.dims

    def with_dims(self, dims: int) -> Type:
        return Type(self.name, self.args, dims, self.kind)

    def __str__(self) -> str:
        if self.kind in (EXTENDS, SUPER):
            return "?" if self == WILDCARD else f"? {'extends' if self.kind == EXTENDS else 'super'} {self.args[0]}"
        args = f"<{', '.join(map(str, self.args))}>" if self.args and self.kind == CLASS else ""
        return self.name + args + "[]" * self.dims


PRIMITIVES: Final = {
    name: Type(name, kind=PRIMITIVE)
    for name in ("boolean", "byte", "short", "char", "int", "long", "float", "double", "void")
}
BOOLEAN: Final = PRIMITIVES["boolean"]
INT: Final = PRIMITIVES["int"]
VOID: Final = PRIMITIVES["void"]
OBJECT: Final = Type("java.lang.Object")
STRING: Final = Type("java.lang.String")
WILDCARD: Final = Type("?", (OBJECT,), kind=EXTENDS)
NULL: Final = Type("null", kind=NULL_KIND)
UNKNOWN: Final = Type("?", kind=UNKNOWN_KIND)


class TypeParameter(NamedTuple):
    name: str
    bounds: tuple[Type, ...] = ()


class Field(NamedTuple):
    owner: str
    name: str
    type: Type
    flags: int


class Method(NamedTuple):
    """A constructor is named `new`, returns its class with the class's type variables, and is not `STATIC`.

    `params` are as source code passes them (no outer instance, no enum name); a varargs parameter is its array type.
    `param_names` is empty where the names are not known. `signature`, the erased spelling that sketches use, is filled
    in by `TypeIndex`.
    """

    owner: str
    name: str
    params: tuple[Type, ...]
    returns: Type
    flags: int
    type_params: tuple[TypeParameter, ...] = ()
    throws: tuple[Type, ...] = ()
    param_names: tuple[str, ...] = ()
    signature: str = ""

    @property
    def needs_receiver(self) -> bool:
        return not self.flags & STATIC and self.name != CONSTRUCTOR


class ClassInfo(NamedTuple):
    """Declared members only. `supertypes` has the superclass first, and Object for an interface with no other."""

    name: str
    package: str
    flags: int
    type_params: tuple[TypeParameter, ...]
    supertypes: tuple[Type, ...]
    fields: Mapping[str, Field]
    methods: Mapping[str, tuple[Method, ...]]

    @property
    def type(self) -> Type:
        """The class as its own body sees it: `List<E>`."""
        return Type(self.name, tuple(Type(p.name, kind=VARIABLE) for p in self.type_params))


class ClassProvider(Protocol):
    """A JDK, a jar or a set of source files."""

    def names(self) -> Collection[str]:
        """The canonical name of every class, member classes too. Membership tests are cheap."""

    def find(self, name: str) -> ClassInfo | None: ...
