"""Classes from source files: outlines whose type names are resolved when first asked for."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.declarations import ClassOutline, Outline, qualify
from limner.engine.java.generics import bound, erase
from limner.engine.java.types import (
    CLASS,
    CONSTRUCTOR,
    DELEGATE_MARKER,
    DEPRECATED,
    ENUM,
    INCOMPLETE,
    INTERFACE,
    OBJECT,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    VARARGS,
    VARIABLE,
    ClassInfo,
    ClassProvider,
    Method,
    Type,
    TypeParameter,
)

# Finds the class or type variable that a simple name stands for.
Lookup = Callable[[str], Type | None]

# Packages of the JDK's other modules, which `import module java.base` does not bring in.
_OUTSIDE_BASE = tuple(
    f"java.{package}."
    for package in "applet awt beans lang.instrument lang.management net.http rmi sql util.logging util.prefs".split()  # noqa: SIM905
)


class SourceClasses:
    """A `ClassProvider` over outlines, each kept under a key of the caller's choice, such as its path."""

    def __init__(
        self, outlines: Mapping[Hashable, Outline], libraries: Sequence[ClassProvider], parent: TypeIndex | None = None
    ) -> None:
        self._outlines: dict[Hashable, Outline] = {}
        self._classes: dict[str, list[tuple[ClassOutline, Outline]]] = {}
        self._surroundings: dict[str, Lookup] = {}
        self._infos: dict[str, ClassInfo] = {}
        self._parents: dict[str, tuple[Type, ...]] = {}
        self._lock = threading.RLock()
        self._libraries = TypeIndex(libraries, parent)
        for key, outline in outlines.items():
            self.replace(key, outline)

    def replace(self, key: Hashable, outline: Outline | None) -> bool:
        """Whether anything changed. If so, a `TypeIndex` over this provider is out of date."""
        with self._lock:
            if self._outlines.get(key) == outline:
                return False
            old = self._outlines.pop(key, None)
            for name in {declared.name for declared in old.classes} if old else ():
                self._classes[name] = [entry for entry in self._classes[name] if entry[1] is not old]
                if not self._classes[name]:
                    del self._classes[name]
            if outline:
                self._outlines[key] = outline
                for declared in outline.classes:
                    self._classes.setdefault(declared.name, []).append((declared, outline))
            self._infos.clear()
            self._parents.clear()
            return True

    def add_local(self, classes: Sequence[ClassOutline], file: Outline, surroundings: Lookup) -> None:
        """A local or anonymous class and its members, which see the names of the block around them."""
        with self._lock:
            self._surroundings[classes[0].name] = surroundings
            self._classes.update((declared.name, [(declared, file)]) for declared in classes)

    def names(self) -> Collection[str]:
        return self._classes.keys()

    def find(self, name: str) -> ClassInfo | None:
        with self._lock:
            if name not in self._infos and name in self._classes:
                # Stored before it is filled in, which ends a cycle of classes that delegate to each other.
                self._infos[name] = info = self._resolve_class(*self._classes[name][-1])
                if any(method.startswith(DELEGATE_MARKER) for method in info.methods):
                    self._infos[name] = _with_delegated(info, TypeIndex([self], self._libraries))
            return self._infos.get(name)

    def resolve(self, written: Type, lookup: Lookup) -> Type:
        """A name that cannot be resolved stays as it is written: a class that no index knows."""
        args = tuple(self.resolve(arg, lookup) for arg in written.args)
        if written.kind != CLASS:
            return written._replace(args=args) if args else written
        first, *rest = written.name.split(".")
        found = lookup(first)
        if found is None or (found.kind == VARIABLE and rest):
            return Type(written.name, args, written.dims)
        if found.kind == VARIABLE:
            return found.with_dims(written.dims)
        name = found.name
        for part in rest:
            name = self.member_class(name, part) or f"{name}.{part}"
        return Type(name, args, written.dims)

    def member_class(self, owner: str, simple_name: str) -> str | None:
        """A member class that `owner` declares or inherits."""
        queue = [owner]
        for name in queue:
            if self._exists(member := f"{name}.{simple_name}"):
                return member
            queue.extend(parent.name for parent in self._supertypes(name) if parent.name not in queue)
        return None

    def imported(self, file: Outline, simple_name: str) -> Type | None:
        """The class that a simple name means at the top level of a file."""
        for entry in file.imports:
            if entry.name.endswith("." + simple_name) and not entry.wildcard and not entry.module:
                name = self.member_class(entry.name.rpartition(".")[0], simple_name) if entry.static else entry.name
                if name:
                    return Type(name)
        for package in (file.package, "java.lang", *(entry.name for entry in file.imports if entry.wildcard)):
            if self._exists(name := qualify(package, simple_name)):
                return Type(name)
        modules = [entry.name for entry in file.imports if entry.module]
        for name in self._libraries.named(simple_name) if modules else ():
            if any(_in_module(name, module) for module in modules) and self._is_public_top_level(name):
                return Type(name)
        return None

    def _is_public_top_level(self, name: str) -> bool:
        info = self._libraries.find(name)
        return info is not None and bool(info.flags & PUBLIC) and name.rpartition(".")[0] == info.package

    def _exists(self, name: str) -> bool:
        return name in self._classes or name in self._libraries

    def _supertypes(self, name: str) -> tuple[Type, ...]:
        with self._lock:
            if name not in self._classes:
                info = self._libraries.find(name)
                return info.supertypes if info else ()
            if name not in self._parents:
                self._parents[name] = ()  # ends a cycle of classes that extend each other
                declared, file = self._classes[name][-1]
                lookup = self._lookup(declared, file, inherit=False)
                self._parents[name] = tuple(self.resolve(parent, lookup) for parent in declared.supertypes)
            return self._parents[name]

    def _lookup(self, declared: ClassOutline, file: Outline, *, inherit: bool = True) -> Lookup:
        def search(simple_name: str) -> Type | None:
            current = declared
            while True:
                if any(parameter.name == simple_name for parameter in current.type_params):
                    return Type(simple_name, kind=VARIABLE)
                if (inherit or current is not declared) and (member := self.member_class(current.name, simple_name)):
                    return Type(member)
                if current.outer not in self._classes:
                    surroundings = self._surroundings.get(current.name)
                    return surroundings(simple_name) if surroundings else self.imported(file, simple_name)
                current = self._classes[current.outer][-1][0]

        known: dict[str, Type | None] = {}
        return lambda name: known[name] if name in known else known.setdefault(name, search(name))

    def _resolve_class(self, declared: ClassOutline, file: Outline) -> ClassInfo:
        lookup = self._lookup(declared, file)
        methods: dict[str, list[Method]] = defaultdict(list)
        for method in declared.methods:
            methods[method.name].append(self._resolve_method(method, lookup))
        info = ClassInfo(
            declared.name,
            file.package,
            declared.flags,
            self._resolve_parameters(declared.type_params, lookup),
            self._supertypes(declared.name),
            {field.name: field._replace(type=self.resolve(field.type, lookup)) for field in declared.fields},
            {},
        )
        if CONSTRUCTOR not in methods and not declared.flags & (INTERFACE | ENUM):
            access = declared.flags & (PUBLIC | PROTECTED | PRIVATE)
            methods[CONSTRUCTOR].append(Method(declared.name, CONSTRUCTOR, (), info.type, access))
        return info._replace(methods={name: tuple(group) for name, group in methods.items()})

    def _resolve_method(self, method: Method, around: Lookup) -> Method:
        own = {parameter.name: Type(parameter.name, kind=VARIABLE) for parameter in method.type_params}

        def lookup(name: str) -> Type | None:
            return own.get(name) or around(name)

        return method._replace(
            params=tuple(self.resolve(param, lookup) for param in method.params),
            returns=self.resolve(method.returns, lookup),
            throws=tuple(self.resolve(thrown, lookup) for thrown in method.throws),
            type_params=self._resolve_parameters(method.type_params, lookup),
        )

    def _resolve_parameters(self, written: tuple[TypeParameter, ...], lookup: Lookup) -> tuple[TypeParameter, ...]:
        return tuple(TypeParameter(p.name, tuple(self.resolve(limit, lookup) for limit in p.bounds)) for p in written)


def _with_delegated(info: ClassInfo, index: TypeIndex) -> ClassInfo:
    """With each marker of Lombok's `@Delegate` replaced by the public methods of its type."""

    def key(method: Method) -> Hashable:
        return method.name, tuple(erase(bound(param)) for param in method.params)

    methods = {name: group for name, group in info.methods.items() if not name.startswith(DELEGATE_MARKER)}
    flags = info.flags
    for marker in (group[0] for name, group in info.methods.items() if name not in methods):
        taken = {key(method) for group in methods.values() for method in group}
        taken.update(key(method) for excluded in (OBJECT, *marker.params) for method in index.methods_of(excluded))
        flags |= 0 if index.is_fully_known(marker.returns) else INCOMPLETE
        for method in index.methods_of(marker.returns):
            if method.flags & (PUBLIC | STATIC) == PUBLIC and key(method) not in taken:
                own = method._replace(owner=info.name, flags=method.flags & (PUBLIC | VARARGS | DEPRECATED))
                methods[method.name] = (*methods.get(method.name, ()), own)
    return info._replace(methods=methods, flags=flags)


def _in_module(class_name: str, module: str) -> bool:
    """By name alone: a module's packages usually start with the module's name."""
    if module == "java.base":
        return class_name.startswith(("java.", "javax.crypto.", "javax.net.")) and not class_name.startswith(
            _OUTSIDE_BASE
        )
    return class_name.startswith(module + ".")
