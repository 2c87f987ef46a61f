"""Values that code needs more than once, and streams that no variable holds."""

from __future__ import annotations

import re

from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import PRIMARY, Flow, Value, made
from limner.engine.java.generics import box
from limner.engine.java.types import Type

_CHEAP = re.compile(r"[\w$.]+(?:\[[\w$]+\]|\(\))?")


def local_name(scene: Scene, value: Value, *wishes: str) -> str:
    """A name that neither the place nor the value's set-up has."""
    declared = set(re.findall(r"([\w$]+)(?: = |;$)", "\n".join(value.setup), re.MULTILINE))
    numbered = (f"{wishes[0]}{number}" for number in range(2, len(declared) + 3))
    return scene.unused_name(*(wish for wish in (*wishes, *numbered) if wish not in declared))


def held(scene: Scene, value: Value, *wishes: str) -> Value:
    """In a local, where one can be declared and the value is some work."""
    if _CHEAP.fullmatch(value.code) or value.constant is not None or scene.elements or value.requires:
        return value if value.binding == PRIMARY else value._replace(code=f"({value.code})", binding=PRIMARY)
    name = local_name(scene, value, *wishes)
    found = made(name, value.type, value, words=value.words)
    return found._replace(setup=(*found.setup, f"{value.type} {name} = {value.code};"))


def stream_of(
    scene: Scene, code: str, element: Type, words: tuple[str, ...], *parts: Value, separator: str = ""
) -> Value:
    found = made(code, Type("java.util.stream.Stream", (box(element),)), *parts, words=words)
    return found._replace(flow=Flow(found.bare(), code, scene.item(element, words), (), True, separator))
