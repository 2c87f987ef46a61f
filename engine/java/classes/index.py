"""Questions about classes: their supertypes, their members as a given type sees them, and what converts to what."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from limner.engine.java.generics import FREE, bound, box, erase, is_free, substitute, unbox, upper, widens
from limner.engine.java.types import (
    ABSTRACT,
    CLASS,
    CONSTRUCTOR,
    EXTENDS,
    INCOMPLETE,
    INT,
    INTERFACE,
    NULL_KIND,
    OBJECT,
    PRIMITIVE,
    PRIVATE,
    PUBLIC,
    STATIC,
    SUPER,
    UNKNOWN,
    VARIABLE,
    VOID,
    WILDCARD,
    ClassInfo,
    ClassProvider,
    Field,
    Method,
    Type,
    TypeParameter,
)

_Answer = TypeVar("_Answer")
_MOST_ANSWERS = 40_000
_ARRAY_SUPERTYPES = frozenset({OBJECT.name, "java.lang.Cloneable", "java.io.Serializable"})


class TypeIndex:
    """Earlier providers hide later ones. Answers are remembered: after a provider changes, make a new index.

    With a `parent`, the providers overlay it, and questions about other classes share the parent's answers.
    """

    def __init__(self, providers: Sequence[ClassProvider], parent: TypeIndex | None = None) -> None:
        self.providers = tuple(providers)
        self._parent = parent
        self._answers: dict[Hashable, Any] = {}

    def __contains__(self, name: str) -> bool:
        return self._provides(name) or (self._parent is not None and name in self._parent)

    def find(self, name: str) -> ClassInfo | None:
        for provider in self.providers:
            if name in provider.names():
                return provider.find(name)
        return self._parent.find(name) if self._parent else None

    def named(self, simple_name: str) -> list[str]:
        """The canonical names of the classes with this simple name."""
        inherited = self._parent.named(simple_name) if self._parent else []
        return list(dict.fromkeys([*self._by_simple_name.get(simple_name, ()), *inherited]))

    def simple_names(self) -> set[str]:
        return self._by_simple_name.keys() | (self._parent.simple_names() if self._parent else set())

    def supertypes(self, type_: Type) -> Mapping[str, Type]:
        """The type and all its supertypes by name, with its arguments filled in: classes first, Object last."""
        return self._remembered(TypeIndex._supertypes, upper(type_))

    def is_fully_known(self, type_: Type) -> bool:
        """Whether every member of the type is listed, so that a name that is not there does not exist."""
        infos = [self.find(name) for name in self.supertypes(type_)]
        return bool(infos) and all(info is not None and not info.flags & INCOMPLETE for info in infos)

    def methods_of(self, type_: Type, name: str | None = None) -> list[Method]:
        """Declared and inherited methods, overridden ones left out. Constructors come only when asked for by name."""
        return self._remembered(TypeIndex._methods_of, upper(type_), name)

    def fields_of(self, type_: Type) -> Mapping[str, Field]:
        return self._remembered(TypeIndex._fields_of, upper(type_))

    def function_of(self, type_: Type) -> Method | None:
        """The one abstract method of a functional interface."""
        return self._remembered(TypeIndex._function_of, bound(type_))

    def element_of(self, type_: Type) -> Type:
        """What a for-each loop over the type yields."""
        if type_.dims:
            return type_.with_dims(type_.dims - 1)
        iterable = self.supertypes(type_).get("java.lang.Iterable")
        return UNKNOWN if iterable is None else upper(iterable.args[0]) if iterable.args else OBJECT

    def extends(self, type_: Type, name: str) -> bool:
        """Whether the type is known to be, or to inherit from, the class with this name."""
        return name in self.supertypes(type_)

    def assignable(self, source: Type, target: Type, *, boxing: bool = True) -> bool:
        """Whether a `source` value can be passed as `target`. Where a type is unknown, it can."""
        source, target = upper(source), bound(target)
        if not source.is_known or not target.is_known:
            return True
        if VOID in (source, target):
            return False
        if source.is_primitive == target.is_primitive:
            return widens(source, target) if source.is_primitive else self._is_subtype(source, target)
        if not boxing:
            return False
        if source.is_primitive:
            return self._is_subtype(box(source), target)
        return unbox(erase(source)).is_primitive and widens(unbox(erase(source)), target)

    def _is_subtype(self, source: Type, target: Type) -> bool:
        if source.kind == NULL_KIND or source == target or not source.is_known or not target.is_known:
            return True
        if target.dims:
            if source.dims < target.dims:
                return False
            source, target = source.with_dims(source.dims - target.dims), target.with_dims(0)
            if source.is_primitive or target.is_primitive:
                return source == target
        if is_free(target):
            return all(self._is_subtype(source, erase(limit)) for limit in target.args)
        if target.kind == VARIABLE:
            return source.kind == VARIABLE and not source.dims and target.name in (source.name, *_names(source.args))
        if is_free(source) and not source.dims:
            return True
        supertypes = self.supertypes(source)
        view = supertypes.get(target.name)
        if view is None:
            # An unresolved supertype could extend anything that is not final, but hardly ever extends a known class.
            return target.name not in self and any(name not in self for name in supertypes)
        return all(map(self._contains, target.args, view.args))

    def _contains(self, wanted: Type, actual: Type) -> bool:
        if wanted == WILDCARD or not wanted.is_known or not actual.is_known or is_free(actual):
            return True
        if wanted.kind == EXTENDS or is_free(wanted):
            return self._is_subtype(upper(actual), bound(wanted))
        if wanted.kind == SUPER:
            return self._is_subtype(bound(wanted), bound(actual))
        if (wanted.name, wanted.dims) != (actual.name, actual.dims):
            return False
        return wanted.kind != CLASS or all(map(self._contains, wanted.args, actual.args))

    def _provides(self, name: str) -> bool:
        return any(name in provider.names() for provider in self.providers)

    @cached_property
    def _by_simple_name(self) -> dict[str, list[str]]:
        grouped = defaultdict(list)
        for provider in self.providers:
            for name in list(provider.names()):
                grouped[name.rpartition(".")[2]].append(name)
        return dict(grouped)

    def _remembered(self, compute: Callable[..., _Answer], type_: Type, *more: Hashable) -> _Answer:
        key = (compute, type_, more)
        try:
            return self._answers[key]
        except KeyError:
            pass
        if self._parent and type_.kind != VARIABLE and not self._provides(type_.name):
            answer = self._parent._remembered(compute, type_, *more)
        else:
            answer = compute(self, type_, *more)
        if len(self._answers) > _MOST_ANSWERS:
            self._answers.clear()
        self._answers[key] = answer
        return answer

    def _supertypes(self, type_: Type) -> dict[str, Type]:
        if type_.dims:
            return {name: Type(name) for name in _ARRAY_SUPERTYPES}
        if type_.kind == PRIMITIVE or not type_.is_known:
            return {}
        classes: dict[str, Type] = {}
        interfaces: dict[str, Type] = {}
        queue = [type_]
        for current in queue:
            if current.kind == VARIABLE:
                queue.extend(current.args)
            elif current.name not in classes and current.name not in interfaces and current.name != OBJECT.name:
                info = self.find(current.name)
                (interfaces if info and info.flags & INTERFACE else classes)[current.name] = current
                if info:
                    raw, bindings = info.type_params and not current.args, _bindings(info, current)
                    queue.extend(erase(parent) if raw else substitute(parent, bindings) for parent in info.supertypes)
        return {**classes, **interfaces, OBJECT.name: OBJECT}

    def _views(self, type_: Type) -> Iterator[tuple[ClassInfo, dict[str, Type]]]:
        for view in self.supertypes(type_).values():
            if info := self.find(view.name):
                yield info, _bindings(info, view)

    def _methods_of(self, type_: Type, name: str | None) -> list[Method]:
        found: dict[Hashable, Method] = {}
        if type_.dims and name in (None, "clone"):
            found["clone", ()] = Method(OBJECT.name, "clone", (), type_, PUBLIC, signature="java.lang.Object.clone()")
        for info, bindings in self._views(type_):
            inherited = info.name != type_.name
            if name == CONSTRUCTOR and inherited:
                break
            groups = [info.methods.get(name, ())] if name else [g for n, g in info.methods.items() if n != CONSTRUCTOR]
            for declared in (method for group in groups for method in group):
                if inherited and info.flags & INTERFACE and declared.flags & STATIC:
                    continue
                method = _instantiate(declared, info, bindings, diamond=name == CONSTRUCTOR and not type_.args)
                key = (method.name, tuple(map(erase, map(bound, method.params))))
                earlier = found.setdefault(key, method)
                if earlier.owner != info.name and self._overrides(info, earlier.owner):
                    found[key] = method
        return list(found.values())

    def _overrides(self, info: ClassInfo, earlier_owner: str) -> bool:
        """Breadth-first order can reach an interface before one that extends it."""
        return bool(info.flags & INTERFACE) and earlier_owner in self.supertypes(Type(info.name))

    def _fields_of(self, type_: Type) -> dict[str, Field]:
        found = {"length": Field(OBJECT.name, "length", INT, PUBLIC)} if type_.dims else {}
        for info, bindings in self._views(type_):
            for name, field in info.fields.items():
                if name not in found and (info.name == type_.name or not field.flags & PRIVATE):
                    found[name] = field._replace(type=upper(substitute(field.type, bindings))) if bindings else field
        return found

    def _function_of(self, type_: Type) -> Method | None:
        info = None if type_.dims else self.find(type_.name)
        if info is None or not info.flags & INTERFACE:
            return None
        plain = type_._replace(args=tuple(map(bound, type_.args)))
        abstract = [
            method
            for method in self.methods_of(plain)
            if method.flags & ABSTRACT and method.name not in ("equals", "hashCode", "toString")
        ]
        return abstract[0] if len(abstract) == 1 else None


def _names(types: tuple[Type, ...]) -> list[str]:
    return [type_.name for type_ in types]


def _erasures(parameters: Sequence[TypeParameter]) -> dict[str, Type]:
    erased: dict[str, Type] = {}
    for parameter in parameters:
        erased[parameter.name] = erase(substitute(parameter.bounds[0], erased)) if parameter.bounds else OBJECT
    return erased


def _bindings(info: ClassInfo, view: Type) -> dict[str, Type]:
    if not info.type_params:
        return {}
    erased = _erasures(info.type_params)
    if len(view.args) != len(info.type_params):
        return erased
    return {
        name: Type("?", (limit,), kind=EXTENDS) if arg == WILDCARD else arg
        for (name, limit), arg in zip(erased.items(), view.args)
    }


def _instantiate(method: Method, owner: ClassInfo, bindings: dict[str, Type], *, diamond: bool) -> Method:
    """Fill in the receiver's arguments, and mark the variables that a call has to infer as free."""
    erased = _erasures((*owner.type_params, *method.type_params))
    spelled = ",".join(str(erase(substitute(param, erased))) for param in method.params)
    signature = f"{method.owner}.{method.name}({spelled})"
    generic = (*owner.type_params, *method.type_params) if diamond else method.type_params
    if not bindings and not generic:
        return method._replace(signature=signature)
    bindings = bindings | {p.name: Type(p.name + FREE, (erased[p.name],), kind=VARIABLE) for p in generic}

    def fill(types: tuple[Type, ...]) -> tuple[Type, ...]:
        return tuple(substitute(type_, bindings) for type_ in types)

    return method._replace(
        params=fill(method.params),
        returns=upper(substitute(method.returns, bindings)),
        throws=fill(method.throws),
        type_params=tuple(TypeParameter(p.name + FREE, fill(p.bounds)) for p in generic),
        signature=signature,
    )
