"""Sketches name their charsets."""

from __future__ import annotations

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.types import Type
from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Sketch, Step, Try

_CHARSET = "java.nio.charset.Charset"
_DECODERS = (
    *(f"java.io.{name}.new(" for name in ("FileReader", "FileWriter", "InputStreamReader", "OutputStreamWriter")),
    *("java.lang.String.getBytes()", "java.lang.String.new(byte[]", "java.io.ByteArrayOutputStream.toString()"),
)


def with_charsets(sketch: Sketch, index: TypeIndex) -> Sketch:
    """Calls that would use the platform's charset become the overloads that take one."""

    def explicit(call: Call) -> Call:
        if not call.signature.startswith(_DECODERS):
            return call
        options = [(*call.params[:place], _CHARSET, *call.params[place:]) for place in range(len(call.params) + 1)]
        overloads = [Call(method.signature) for method in index.methods_of(Type(call.owner), call.name)]
        return next((overload for overload in overloads if overload.params in options), call)

    def mended(step: Step) -> Step:
        match step:
            case Call():
                return explicit(step)
            case Branch():
                return Branch(step.condition, with_charsets(step.then, index), with_charsets(step.otherwise, index))
            case Loop():
                return Loop(step.condition, with_charsets(step.body, index))
            case Try():
                catches = tuple(Catch(catch.exception, with_charsets(catch.body, index)) for catch in step.catches)
                return Try(with_charsets(step.body, index), catches)
            case Lambda():
                return Lambda(with_charsets(step.body, index))

    return tuple(map(mended, sketch))
