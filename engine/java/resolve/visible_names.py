"""What the names at one place in a file mean, in the form that completion asks for them."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from limner.engine.java.lexer import CONTEXTUAL_KEYWORDS
from limner.engine.java.resolve.import_choice import likeliest_class
from limner.engine.java.resolve.resolver import Resolver, Variable
from limner.engine.java.resolve.scope import Local
from limner.engine.java.syntax import name_of
from limner.engine.java.types import CONSTRUCTOR, STATIC, UNKNOWN, Method, Type

_PACKAGE_ROOTS = frozenset({"java", "javax", "jakarta", "jdk", "sun", "com", "org", "net", "io"})

NO_FIT, UNSURE_FIT, LOOSE_FIT, EXACT_FIT = range(4)


class Symbol(NamedTuple):
    """One name can be a variable (or a class) and a group of methods at once. `type` is None where it is neither."""

    type: Type | None = None
    methods: tuple[Method, ...] = ()
    is_class: bool = False
    is_local: bool = False
    is_parameter: bool = False
    is_static: bool = False


class Names:
    def __init__(self, resolver: Resolver, offset: int, spared: frozenset[str] = frozenset()) -> None:
        """`spared` are names that may be declared in code which the file was rid of, so that it would parse."""
        self.resolver, self.index = resolver, resolver.index
        self._spared = spared
        self.scope = resolver.scope_at(offset)
        self.this = resolver.this_type(self.scope)
        self.returns = resolver.return_type(self.scope)
        self.method = self.scope.method
        self.method_name = name_of(self.method) if self.method else ""
        self._members: dict[tuple[Type, bool], dict[str, Symbol]] = {}
        self._symbols: dict[str, Symbol | None] = {}
        self._fits: dict[tuple[Type, tuple[Type, ...]], int] = {}

    @cached_property
    def in_scope(self) -> dict[str, Symbol]:
        """Variables, nearest first, then the methods of the enclosing classes."""
        found: dict[str, Symbol] = {}
        for name, type_, declared in self.resolver.variables(self.scope):
            if isinstance(declared, Local):
                found[name] = Symbol(type_, is_local=True, is_parameter="parameter" in declared.node.type)
            else:
                found[name] = Symbol(type_, is_static=bool(declared.flags & STATIC))
        for link in self.scope.chain():
            for name, member in self.members(self.resolver.this_type(link), False).items() if link.inside else ():
                known = found.get(name, Symbol(is_static=member.is_static))
                if member.methods and not known.methods:
                    found[name] = known._replace(methods=member.methods)
        return found

    def members(self, receiver: Type, only_static: bool) -> dict[str, Symbol]:
        """The fields and methods that code here may use."""
        if (receiver, only_static) not in self._members:
            methods = defaultdict(list)
            for method in self.index.methods_of(receiver):
                if (method.flags & STATIC or not only_static) and self.resolver.accessible(method, self.scope):
                    methods[method.name].append(method)
            found = {
                name: Symbol(None, tuple(group), is_static=bool(group[0].flags & STATIC))
                for name, group in methods.items()
            }
            for name, field in self.index.fields_of(receiver).items():
                if (field.flags & STATIC or not only_static) and self.resolver.accessible(field, self.scope):
                    found[name] = Symbol(field.type, tuple(methods[name]), is_static=bool(field.flags & STATIC))
            self._members[receiver, only_static] = found
        return self._members[receiver, only_static]

    def member(self, receiver: Type, only_static: bool, name: str) -> Symbol | None:
        symbol = self.members(receiver, only_static).get(name)
        if symbol is None and only_static:
            inner = (self.index.find(f"{owner}.{name}") for owner in self.index.supertypes(receiver))
            if info := next((info for info in inner if info and self.resolver.accessible(info, self.scope)), None):
                return Symbol(Type(info.name), is_class=True)
        return symbol

    def constructors(self, type_: Type) -> tuple[Method, ...]:
        return tuple(self.index.methods_of(type_, CONSTRUCTOR))

    def symbol(self, name: str) -> Symbol | None:
        """What a simple name means; a class that lacks only its import counts."""
        if name not in self._symbols:
            self._symbols[name] = self._find(name)
        return self._symbols[name]

    def is_missing(self, name: str) -> bool:
        """Whether a name without a symbol is known not to exist."""
        if name in CONTEXTUAL_KEYWORDS | self._spared or name in self._imported_names or not self._sees_everything:
            return False
        # Without its package's other files, as in a lone buffer, a class of that package cannot be ruled out.
        return not name[0].isupper() or (self._sees_every_class and not self.index.named(name))

    def import_for(self, name: str) -> str | None:
        """The class to import so that `name` means something."""
        if not name[0].isupper() or name in self._imported_names or self.resolver.class_named(name, self.scope):
            return None
        return likeliest_class(self.index, name, self.resolver.outline.package)

    def fit(self, type_: Type, expected: tuple[Type, ...]) -> int:
        if not expected or not type_.is_known:
            return UNSURE_FIT
        if (type_, expected) not in self._fits:
            exact = any((type_.name, type_.dims) == (wanted.name, wanted.dims) for wanted in expected)
            loose = exact or any(self.index.assignable(type_, wanted) for wanted in expected)
            self._fits[type_, expected] = EXACT_FIT if exact else LOOSE_FIT if loose else NO_FIT
        return self._fits[type_, expected]

    def _find(self, name: str) -> Symbol | None:
        symbol = self.in_scope.get(name)
        if symbol is None or symbol.type is None:
            methods = symbol.methods if symbol else tuple(self.resolver.methods_in_scope(name, self.scope)[1])
            if (variable := self.resolver.variable(name, self.scope)) and not self._needs_an_instance(variable):
                return Symbol(variable.type, methods, is_static=True)
            if not methods and (named := self._class(name)):
                return Symbol(named, is_class=True)
            return symbol or (Symbol(None, methods, is_static=True) if methods else None)
        return symbol if symbol.methods else symbol._replace(methods=self._imported_methods(name))

    def _needs_an_instance(self, variable: Variable) -> bool:
        return self.scope.static and not isinstance(variable.declared, Local) and not variable.declared.flags & STATIC

    def _imported_methods(self, name: str) -> tuple[Method, ...]:
        return tuple(self.resolver.methods_in_scope(name, self.scope)[1])

    def _class(self, name: str) -> Type | None:
        if name[0].islower() and not self.index.named(name):  # Most names that a guess tries, and slow to look up.
            return None
        if named := self.resolver.class_named(name, self.scope):
            return named
        # Which class an import would bring in is a guess, so its members are not judged.
        return UNKNOWN if name[0].isupper() and self.index.named(name) else None

    @cached_property
    def _imported_names(self) -> frozenset[str]:
        """Names that the file's header vouches for, whether or not they resolve."""
        outline = self.resolver.outline
        paths = [entry.name.split(".") for entry in outline.imports]
        return _PACKAGE_ROOTS | {outline.package.partition(".")[0]} | {path[end] for path in paths for end in (0, -1)}

    @cached_property
    def _sees_everything(self) -> bool:
        owners = [self.resolver.this_type(link) for link in self.scope.chain() if link.inside]
        owners += [Type(entry.name) for entry in self.resolver.outline.imports if entry.static and entry.wildcard]
        sound = self.scope.callable is not None and not self.resolver.file.root.has_error
        return sound and all(map(self.index.is_fully_known, owners))

    @cached_property
    def _sees_every_class(self) -> bool:
        imports = [entry for entry in self.resolver.outline.imports if not entry.static]
        foreign = any(entry.wildcard and not entry.name.startswith("java.") for entry in imports)
        return not foreign and self.resolver.file.path is not None
