"""Operations on types that need no class lookup: substitution, erasure and boxing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from limner.engine.java.types import (
    CLASS,
    EXTENDS,
    OBJECT,
    PRIMITIVES,
    SUPER,
    UNKNOWN,
    VARIABLE,
    WILDCARD,
    Type,
)

# A generic method's variables get this suffix at a call, so that its `T` is never the caller's `T`.
FREE = "'"

_BOXES = {
    name: Type("java.lang." + {"int": "Integer", "char": "Character"}.get(name, name.title())) for name in PRIMITIVES
}
_UNBOXED = {boxed.name: PRIMITIVES[name] for name, boxed in _BOXES.items() if name != "void"}
_WIDTH = {"byte": 0, "short": 1, "char": 1, "int": 2, "long": 3, "float": 4, "double": 5}


def box(type_: Type) -> Type:
    return _BOXES[type_.name] if type_.is_primitive else type_


def unbox(type_: Type) -> Type:
    return type_ if type_.dims else _UNBOXED.get(type_.name, type_)


def is_numeric(type_: Type) -> bool:
    return not type_.dims and unbox(type_).name in _WIDTH


def widens(source: Type, target: Type) -> bool:
    """Whether one primitive converts to another without a cast."""
    if source.name == target.name:
        return True
    return target.name != "char" and _WIDTH.get(source.name, 9) < _WIDTH.get(target.name, -1)


def promote(*operands: Type) -> Type:
    """The type of arithmetic on these operands."""
    if not all(map(is_numeric, operands)):
        return UNKNOWN
    return PRIMITIVES[max(("int", *(unbox(operand).name for operand in operands)), key=_WIDTH.__getitem__)]


def is_free(type_: Type) -> bool:
    return type_.kind == VARIABLE and type_.name.endswith(FREE)


def upper(type_: Type) -> Type:
    """The type that reading from a wildcard gives."""
    if type_.kind == EXTENDS:
        return type_.args[0]
    return OBJECT if type_.kind == SUPER else type_


def bound(type_: Type) -> Type:
    """A wildcard's bound, in either direction."""
    return type_.args[0] if type_.kind in (EXTENDS, SUPER) else type_


def erase(type_: Type) -> Type:
    type_ = upper(type_)
    if type_.kind == VARIABLE:
        return (erase(type_.args[0]) if type_.args else OBJECT).with_dims(type_.dims)
    return Type(type_.name, (), type_.dims) if type_.args else type_


def substitute(type_: Type, bindings: Mapping[str, Type]) -> Type:
    if type_.kind == VARIABLE:
        value = bindings.get(type_.name)
        if value is None:
            return type_
        return upper(value).with_dims(upper(value).dims + type_.dims) if type_.dims else value
    if not type_.args:
        return type_
    args = tuple(substitute(arg, bindings) for arg in type_.args)
    if type_.kind != CLASS and args[0].kind in (EXTENDS, SUPER):
        # `? super (? extends X)` still takes an X, which is what a lambda's parameter needs to know.
        return WILDCARD if args[0].kind == SUPER and type_.kind == EXTENDS else type_._replace(args=args[0].args)
    return Type(type_.name, args, type_.dims, type_.kind)


def components(type_: Type) -> Iterator[Type]:
    """The type and every type inside it, but for the bounds of variables."""
    stack = [type_]
    while stack:
        yield (current := stack.pop())
        if current.kind != VARIABLE:
            stack.extend(current.args)


def is_open(type_: Type) -> bool:
    """Whether inference has something left to find in the type."""
    return any(is_free(part) or not part.is_known for part in components(type_))


def settle(type_: Type, bindings: Mapping[str, Type], *, unbound: Type | None = None) -> Type:
    """Substitute, then turn each free variable that is left into `unbound`, or else into its bound."""
    type_ = substitute(type_, bindings)
    left = {part.name: unbound or erase(part.with_dims(0)) for part in components(type_) if is_free(part)}
    return substitute(type_, left) if left else type_
