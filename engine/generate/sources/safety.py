"""What a snippet may not do unasked. Recipes are written to be safe; sketches from elsewhere are checked here."""

from __future__ import annotations

from collections.abc import Iterable

from limner.engine.english.stems import keywords_of
from limner.engine.generate.hint.request import Request
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.types import Type
from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Sketch, Step, Try, calls_of

DELETING = frozenset(
    keywords_of("delete remove erase clear wipe purge unlink drop clean cleanup rm rid empty truncate")
)
WRITING = frozenset(
    keywords_of(
        """write save store export update overwrite replace dump output put persist move rename copy append serialize
        zip unzip gzip gunzip extract compress decompress download create truncate edit rewrite prepend insert merge
        concatenate convert touch log print pack unpack archive writer make generate add record"""
    )
)
ENDING = frozenset(keywords_of("exit quit terminate kill halt stop destroy"))
_OVERWRITING = frozenset(
    keywords_of("write save store export dump persist serialize overwrite replace substitute force update modify put")
)
# Within each, one word asks for the same damage as another.
_SYNONYMS = [
    frozenset(keywords_of(words))
    for words in ("delete erase wipe purge unlink rm rid", "write save store dump persist")
]
_KEEPING = frozenset(keywords_of("append"))
# These ask for damage at the start of a hint, and elsewhere only describe something.
_ONLY_AS_VERB = frozenset(keywords_of("empty clean clear log output archive export update"))
_ASKED_BY = {
    ("java.io.File.delete", "java.nio.file.Files.delete"): DELETING,
    (
        *(
            f"java.io.{name}"
            for name in ("FileWriter.new", "FileOutputStream.new", "RandomAccessFile.new", "File.renameTo")
        ),
        *(
            f"java.io.{name}.new({param}"
            for name in ("PrintWriter", "PrintStream")
            for param in ("java.io.File", "java.lang.String")
        ),
        *(f"java.nio.file.Files.{name}" for name in ("write", "move", "newOutputStream", "newBufferedWriter")),
    ): WRITING,
    ("java.lang.System.exit", "java.lang.Runtime.halt", "java.lang.Runtime.exit", "java.lang.Process.destroy"): ENDING,
}
# A sketch cannot hold the options that make these safe: cipher modes, parameters, parser features, path checks.
_NEEDS_CARE = (
    "javax.crypto.Cipher.",
    "java.sql.Statement.execute",
    "javax.xml.parsers.",
    "javax.xml.stream.XMLInputFactory.",
    "javax.xml.transform.TransformerFactory.",
    "org.xml.sax.helpers.XMLReaderFactory.",
    "java.util.zip.ZipEntry.getName",
)
_CHARSET = "java.nio.charset.Charset"
_DECODERS = (
    *(f"java.io.{name}.new(" for name in ("FileReader", "FileWriter", "InputStreamReader", "OutputStreamWriter")),
    *("java.lang.String.getBytes()", "java.lang.String.new(byte[]", "java.io.ByteArrayOutputStream.toString()"),
)


def may_do_damage(described: Iterable[str], request: Request) -> bool:
    """For a recipe that deletes or overwrites: whether the hint has one of the words by which it says so."""
    asked = _asked(request)
    says = (DELETING | _OVERWRITING).intersection(described)
    says = says.union(*(words for words in _SYNONYMS if not words.isdisjoint(says)))
    return not asked.isdisjoint(says) and asked.isdisjoint(_KEEPING)


def does_only_what_is_asked(sketch: Sketch, request: Request) -> bool:
    """Whether the hint has a word, or a label, for each call that deletes, overwrites or ends something."""
    asked = _asked(request)
    return not any(
        call.signature.startswith(calls) and words.isdisjoint(asked)
        for call in _unlabelled(sketch, request)
        for calls, words in _ASKED_BY.items()
    )


def is_safe(sketch: Sketch, request: Request) -> bool:
    """For a sketch that comes without a recipe's arguments."""
    needs_care = any(call.signature.startswith(_NEEDS_CARE) for call in _unlabelled(sketch, request))
    return not needs_care and does_only_what_is_asked(sketch, request)


def _unlabelled(sketch: Sketch, request: Request) -> list[Call]:
    """A call that the hint names in a label is the user's own choice."""
    calls, types = request.labels.calls, tuple(f".{name}" for name in request.labels.types)
    return [c for c in calls_of(sketch) if c.name not in calls and not (c.name == "new" and c.owner.endswith(types))]


def _asked(request: Request) -> set[str]:
    words = request.labels.keywords
    labelled = keywords_of(" ".join((*request.labels.calls, *request.labels.types)))
    return {*words[:1], *(word for word in words if word not in _ONLY_AS_VERB), *labelled}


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
