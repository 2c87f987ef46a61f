"""Lists and arrays by index."""

from __future__ import annotations

from typing import NamedTuple

from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.flows import listed
from limner.engine.generate.compose.code.kinds import generic
from limner.engine.generate.compose.code.reuse import held, stream_of
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.link import singular
from limner.engine.java.types import INT, Type

RANGE = "java.util.stream.IntStream.range"


class Indexed(NamedTuple):
    """`counter` is a free name for a position in `whole`."""

    whole: Value
    element: Type
    counter: str

    @property
    def size(self) -> str:
        return f"{self.whole.code}.{'length' if self.whole.type.dims else 'size()'}"

    def at(self, place: str = "") -> Value:
        """As an element that phrases can be about."""
        place = place or self.counter
        code = f"{self.whole.code}[{place}]" if self.whole.type.dims else f"{self.whole.code}.get({place})"
        words = (*self.whole.words[:-1], singular(self.whole.words[-1])) if self.whole.words else ()
        store = (f"{code} = ", "") if self.whole.type.dims else (f"{self.whole.code}.set({place}, ", ")")
        return Value(code, self.element, uses=frozenset({code}), words=words, store=store, origin=self.whole.code)

    def places(self, start: str = "0") -> str:
        return f"{RANGE}({start}, {self.size})"

    def stream(self, scene: Scene, places: str, body: Value, *parts: Value) -> Value:
        """`body` for each of some places."""
        code = f"{places}.mapToObj({self.counter} -> {body.code})"
        separator = self.whole.flow.separator if self.whole.flow else ""
        return stream_of(
            scene, code, body.type, body.words or ("values",), self.whole, body, *parts, separator=separator
        )


def indexed(scene: Scene, value: Value) -> Indexed | None:
    if value.flow and value.type.name.endswith("Stream"):
        words = plain(scene, value).words
        value = made(listed(scene, value.flow), generic("List", value.flow.item.type), value, words=words)
    element = scene.reach.element(value.type)
    if element is None or not (value.type.dims or scene.reach.is_a(value.type, "List")):
        return None
    whole = held(scene, value, "values", "items")._replace(flow=value.flow)
    return Indexed(whole, element, scene.unused_name("i", "index", "position"))


def numbers_of(scene: Scene, ints: str, words: tuple[str, ...], *parts: Value) -> Value:
    """`ints` is the code of an `IntStream`."""
    return stream_of(scene, f"{ints}.boxed()", INT, words, *parts)
