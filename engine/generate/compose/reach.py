"""What is at hand at a place: variables, their properties and methods, enum constants and classes."""

from __future__ import annotations

from functools import cache, cached_property
from typing import NamedTuple

from limner.engine.english.identifiers import VERBS
from limner.engine.generate.compose.code.kinds import ENTRY, held_by, is_boolean, is_jdk
from limner.engine.generate.compose.values import PRIMARY, Value, made, variable
from limner.engine.generate.hint.link import Words, kinship, words_in
from limner.engine.java.generics import erase, is_open, upper
from limner.engine.java.resolve.scope import Local
from limner.engine.java.syntax import text_of
from limner.engine.java.types import (
    ABSTRACT,
    CLASS,
    CONSTRUCTOR,
    DEPRECATED,
    ENUM,
    FINAL,
    INTERFACE,
    OBJECT,
    PUBLIC,
    RECORD,
    STATIC,
    VOID,
    Method,
    Type,
)
from limner.engine.snippet.place import Place

_MOST_TYPES = 60
SILENT_VERBS = frozenset({"get", "is", "has", "can", "compute", "calculate", "find"})
_GETTERS = ("get", "is", "has", "can")
_READERS = frozenset({*_GETTERS, "calculate", "compute", "count", "length", "size", "name"})
_ADVANCES = frozenset({"next", "iterator", "stream", "builder", "to"})
_PLATFORM = ("java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml.", "org.ietf.", "netscape.")
_CALENDAR = (Type("java.time.DayOfWeek"), Type("java.time.Month"))


class Property(NamedTuple):
    """`access` follows the dot, and so does `store`, around a new value."""

    words: Words
    type: Type
    access: str
    store: tuple[str, str] | None = None

    def of(self, owner: Value) -> Value:
        dot = "" if owner.code == "this" else f"{owner.within(PRIMARY)}."
        store = self.store and (dot + self.store[0], self.store[1])
        return made(dot + self.access, self.type, owner, words=self.words, store=store, topic=owner.bare())


class Reach:
    def __init__(self, place: Place, hidden: frozenset[str] = frozenset()) -> None:
        """`hidden` names fields to leave out."""
        self.place = place
        self._hidden = hidden
        self.index = place.resolver.index
        self.release = place.release
        self.present: Value | None = None  # what the hint says to take for now
        # These are asked thousands of times for one hint.
        self.properties = cache(self._properties)
        self.methods = cache(self._methods)
        self.operations = cache(self._operations)
        self.parts: dict[object, list[Value]] = {}
        self.element = cache(self._element)
        self.constants_of = cache(self._constants_of)
        self.is_entity = cache(self._is_entity)
        self.mapping = cache(self._mapping)
        self.is_enum = cache(self._is_enum)
        self.has_elements = cache(lambda type_: bool(self.element(type_) or self.mapping(type_)))

    @cached_property
    def variables(self) -> list[Value]:
        """Nearest first. A field costs a little more than a local."""
        found = []
        for each in self.place.variables:
            is_local = isinstance(each.declared, Local)
            is_final = not isinstance(each.declared, Local) and each.declared.flags & FINAL
            value = variable(each.name, upper(each.type), words_in(each.name), is_assignable=not is_final)
            found.append(value if is_local else value.assuming("field"))
        return [value for value in found if value.code not in self._hidden]

    @cached_property
    def looped(self) -> list[str]:
        """What the loops around the place go through. A hint inside them is about one element."""
        loops = [node for node in self.place.around if node.type == "enhanced_for_statement"]
        return [text_of(node.child_by_field_name("value")) for node in loops]

    @cached_property
    def this(self) -> Value:
        type_ = self.place.resolver.this_type(self.place.scope)
        return Value("this", type_, uses=frozenset({"this"}), words=words_in(type_.simple_name))

    @cached_property
    def types(self) -> list[Type]:
        """The project's classes that are a few steps from the place, nearest first."""
        queue = [
            *(value.type for value in self.variables),
            self.place.goal.type,
            self.place.return_type,
            self.this.type,
        ]
        found: list[Type] = []
        for type_ in queue:
            type_ = upper(type_).with_dims(0)
            if type_.kind != CLASS or type_ in found or len(found) == _MOST_TYPES:
                continue
            queue += type_.args
            if not is_jdk(type_):
                found.append(type_)
                queue += [each.type for each in self.properties(type_)]
                queue += [part for method in self.methods(type_) for part in (method.returns, *method.params)]
        return found

    @cached_property
    def constants(self) -> list[Value]:
        return [constant for type_ in (*self.types, *_CALENDAR) for constant in self.constants_of(type_)]

    @cached_property
    def nouns(self) -> frozenset[str]:
        """The words of every name at hand, other than a method's."""
        names = [value.words for value in (*self.variables, *self.constants)]
        for type_ in self.types:
            names += [words_in(type_.simple_name), *(each.words for each in self.properties(type_))]
        return frozenset(word for words in names for word in words)

    @cached_property
    def things(self) -> frozenset[str]:
        """What the project's classes at hand are called, by their last word."""
        return frozenset(words_in(type_.simple_name)[-1] for type_ in self.types if self.is_entity(type_)) - VERBS

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        methods = (method for type_ in self.types for method in self.methods(type_))
        return self.nouns.union(word for method in methods for word in words_in(method.name))

    @cached_property
    def exceptions(self) -> list[Type]:
        """The project's and its libraries'."""
        simple_names = sorted(name for name in self.index.simple_names() if name.endswith(("Exception", "Error")))
        found = (Type(name) for simple in simple_names for name in self.index.named(simple))
        return [type_ for type_ in found if not type_.name.startswith(_PLATFORM)]

    def _constants_of(self, type_: Type) -> list[Value]:
        fields = self.index.fields_of(type_) if self.is_enum(type_) else {}
        names = [name for name, field in fields.items() if field.flags & STATIC and field.type.name == type_.name]
        return [Value(f"{type_.name}.{name}", type_, words=words_in(name), constant=name) for name in names]

    def _is_entity(self, type_: Type) -> bool:
        """Whether the type is known by its properties, as a project's classes are."""
        return type_.name == ENTRY or (type_.kind == CLASS and not is_jdk(type_) and not self.is_enum(type_))

    def is_comparable(self, type_: Type) -> bool:
        return type_.is_primitive or self.index.extends(type_, "java.lang.Comparable")

    def is_a(self, type_: Type, name: str) -> bool:
        return not type_.dims and self.index.extends(type_, f"java.util.{name}")

    def is_record(self, type_: Type) -> bool:
        info = self.index.find(type_.name)
        return bool(info and info.flags & RECORD)

    def _mapping(self, type_: Type) -> tuple[Type, Type] | None:
        """A map's key and value."""
        view = self.index.supertypes(type_).get("java.util.Map")
        return (upper(view.args[0]), upper(view.args[1])) if view and len(view.args) == 2 else None

    def constructors(self, type_: Type) -> list[Method]:
        info = self.index.find(type_.name)
        if info is None or info.flags & (ABSTRACT | INTERFACE | ENUM):
            return []
        return [method for method in self.index.methods_of(erase(type_), CONSTRUCTOR) if self._is_usable(method)]

    def classes_named(self, simple_name: str) -> list[Type]:
        """The class that the name means here, or else those of the project that could be imported."""
        if meant := self.place.resolver.class_named(simple_name, self.place.scope):
            return [meant]
        infos = filter(None, map(self.index.find, self.index.named(simple_name)))
        return [Type(info.name) for info in infos if info.flags & PUBLIC and not is_jdk(Type(info.name))]

    def _is_usable(self, method: Method) -> bool:
        return not method.flags & DEPRECATED and self.place.resolver.accessible(method, self.place.scope)

    def _is_enum(self, type_: Type) -> bool:
        return not type_.dims and self.index.extends(type_, "java.lang.Enum")

    def _element(self, type_: Type) -> Type | None:
        """Of an array, a collection or a stream."""
        if type_.dims:
            return type_.with_dims(type_.dims - 1)
        views = self.index.supertypes(type_)
        view = views.get("java.util.Collection") or views.get("java.util.stream.Stream")
        return upper(view.args[0]) if view and view.args else None

    def _methods(self, type_: Type) -> list[Method]:
        """Without Object's, and without the method that is being written."""
        is_own = type_.name == self.this.type.name
        return [
            method
            for method in self.index.methods_of(type_)
            if method.owner != OBJECT.name and self._is_usable(method)
            if not (is_own and method.name == self.place.method_name)
        ]

    def _operations(self, type_: Type, word: str) -> list[Method]:
        """The methods, other than getters and setters, whose names could start with this word."""
        accessors = {each.access[:-2] for each in self.properties(type_)}
        accessors |= {each.store[0][:-1] for each in self.properties(type_) if each.store}
        first = words_in(word)[0]
        return [
            method
            for method in self.methods(type_)
            if method.name not in accessors or len(method.params) > 1
            if any(kinship(first, own) is not None for own in words_in(method.name)[:2])
        ]

    def _properties(self, type_: Type) -> list[Property]:
        if type_.is_primitive or held_by(type_) or (is_jdk(type_) and (self.element(type_) or self.mapping(type_))):
            return []
        methods, fields = self.methods(type_), self.index.fields_of(type_)
        setters = {method.name: method for method in methods if len(method.params) == 1 and method.needs_receiver}
        found: dict[Words, Property] = {}
        for method in methods:
            words = words_in(method.name)
            if method.params or not method.needs_receiver or method.returns == VOID or is_open(method.returns):
                continue
            acts = words[0] in _ADVANCES or words[0] in VERBS or is_jdk(type_)
            if (
                (acts and words[0] not in _READERS and method.name not in fields)
                or words[:2] == ("get", "and")
                or words[-1] == "all"
            ):
                continue
            is_prefixed = len(words) > 1 and words[0] in (*_GETTERS[:3], "calculate", "compute")
            name = method.name[len(words[0]) :] if is_prefixed else method.name[0].upper() + method.name[1:]
            fluent = method.name if not is_prefixed and not self.is_record(type_) else ""
            setter = setters.get(f"set{name}") or (None if is_jdk(type_) else setters.get(fluent))
            store = (f"{setter.name}(", ")") if setter else None
            words = words[1:] if is_prefixed and (words[0] != "has" or is_boolean(method.returns)) else words
            found.setdefault(words, Property(words, method.returns, f"{method.name}()", store))
        for name, field in fields.items():
            if not field.flags & STATIC and self.place.resolver.accessible(field, self.place.scope):
                store = None if field.flags & FINAL else (f"{name} = ", "")
                known = found.setdefault(words_in(name), Property(words_in(name), field.type, name, store))
                found[known.words] = known._replace(store=known.store or store)
        if self.place.method and self.place.method.type == "constructor_declaration" and type_ == self.this.type:
            # A field may not be set yet; the parameter of its name is.
            given = {words_in(value.code): value for value in self.variables if not value.assumed}
            for words, each in found.items():
                if words in given and not each.store and given[words].type == each.type:
                    found[words] = each._replace(access=given[words].code)
        hidden = set(map(words_in, self._hidden)) if self._hidden and type_ == self.this.type else ()
        return [each for each in found.values() if each.words not in hidden]
