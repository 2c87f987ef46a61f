"""What a phrase is read against: the place, the element that it speaks of, and what earlier steps left."""

from __future__ import annotations

from functools import cached_property
from itertools import count

from limner.engine.generate.compose.code.kinds import DATE, DATE_TIME, ENTRY, MOMENTS, is_jdk, is_number
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.compose.values import Value, variable
from limner.engine.generate.hint.link import Words, singular, words_in
from limner.engine.java.lexer import RESERVED
from limner.engine.java.types import Type

_MOST_SUBJECTS = 10
_CONTAINERS = frozenset({"list", "set", "array", "map", "collection", "stream", "data", "all"})


def camel_case(words: Words) -> str:
    return "".join(word.capitalize() if place else word for place, word in enumerate(words))


class Scene:
    def __init__(
        self,
        reach: Reach,
        ignores_case: bool = False,
        elements: tuple[Value, ...] = (),
        topic: Value | None = None,
        declared: tuple[Value, ...] = (),
        is_focused: bool = False,
    ) -> None:
        """`elements` are the variables of the lambdas and loops around, the innermost last.

        A phrase that `is_focused` can only be about the topic.
        """
        self.is_focused = is_focused
        self.reach = reach
        self.ignores_case = ignores_case
        self.elements = elements
        self.topic = topic
        self.declared = declared
        self.goal = reach.place.goal

    @property
    def element(self) -> Value | None:
        return self.elements[-1] if self.elements else None

    @cached_property
    def variables(self) -> list[Value]:
        origins = {element.origin for element in self.elements}
        every = (*reversed(self.elements), *reversed(self.declared), *self.reach.variables)
        return [value for value in every if value.code not in origins or self.reach.mapping(value.type)]

    @cached_property
    def subjects(self) -> list[Value]:
        """What a phrase that names no subject may be about."""
        near = [value for value in (self.topic, self.element) if value]
        if self.elements or self.is_focused:
            return near
        said = {*(value.code for value in near), *self.reach.looped}
        rest = [value for value in self.variables if value.code not in said and not self._is_a_tool(value)]
        del rest[_MOST_SUBJECTS:]
        if not self.reach.place.scope.static:
            rest.append(self.reach.this.assuming("field"))
        return [*near, *(value.assuming("subject", *("unusual",) * bool(near)) for value in rest)]

    def _is_a_tool(self, value: Value) -> bool:
        """A constant, or a field such as a clock or a repository, of which nothing is said without naming it."""
        is_service = self.reach.is_entity(value.type) and not self.reach.properties(value.type)
        return value.code.isupper() or (bool(value.assumed) and (is_service or value.type.name == "java.time.Clock"))

    def unused_name(self, *wishes: str) -> str:
        taken = {*self.reach.place.taken, self.goal.name, *(value.code for value in self.variables), *RESERVED}
        base = next((wish for wish in wishes if wish.isidentifier()), "value")
        numbered = (f"{base}{number}" for number in count(2))
        return next(name for names in (wishes, numbered) for name in names if name.isidentifier() and name not in taken)

    def item(self, type_: Type, called: Words) -> Value:
        """A variable for one of several values that are `called` so."""
        words = (*called[:-1], singular(called[-1])) if called and called[-1] not in _CONTAINERS else ()
        if type_.name == ENTRY:
            words = ("entry",)
        elif not words or not is_jdk(type_):
            words = words_in(type_.simple_name) if not is_jdk(type_) else ("value" if is_number(type_) else "item",)
        name = self.unused_name(words[-1] if is_jdk(type_) else camel_case(words), words[-1][0], "each", "other")
        return variable(name, type_, words)

    def now(self, type_: Type = DATE) -> Value | None:
        """The present, from a variable or a clock where the place has one."""
        if type_ not in MOMENTS:
            return None
        named = [value for value in self.variables if value.code.lower() in ("now", "today", "asof")]
        for value in [self.reach.present] if self.reach.present else named:
            if value.type == type_:
                return value.bare()._replace(adapt=self.now)
            if (value.type, type_) == (DATE_TIME, DATE):
                return value.bare().call("toLocalDate()", DATE, adapt=self.now)
        clock = next((value.code for value in self.variables if value.type.name == "java.time.Clock"), "")
        return Value(f"{type_.name}.now({clock})", type_, words=("now",), adapt=self.now)
