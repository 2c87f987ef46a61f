"""The kinds of type that English tells apart."""

from __future__ import annotations

from functools import lru_cache

from limner.engine.generate.compose.values import Value
from limner.engine.java.generics import box, is_numeric, unbox, upper
from limner.engine.java.types import BOOLEAN, INT, PRIMITIVES, STRING, Type

LONG, DOUBLE, CHAR = PRIMITIVES["long"], PRIMITIVES["double"], PRIMITIVES["char"]
DECIMAL = Type("java.math.BigDecimal")
DATE, DATE_TIME, TIME, INSTANT, DURATION = (
    Type(f"java.time.{name}") for name in ("LocalDate", "LocalDateTime", "LocalTime", "Instant", "Duration")
)
ZONED = (Type("java.time.ZonedDateTime"), Type("java.time.OffsetDateTime"))
YEAR_MONTH = Type("java.time.YearMonth")
MOMENTS = (DATE, DATE_TIME, TIME, INSTANT, *ZONED, YEAR_MONTH)
PATH, FILE = Type("java.nio.file.Path"), Type("java.io.File")
BYTES = PRIMITIVES["byte"].with_dims(1)
ENTRY = "java.util.Map.Entry"
_PATH_WORDS = frozenset({"path", "file", "filename", "filepath", "dir", "directory", "folder"})
_OPTIONAL_NUMBERS = {"java.util.OptionalInt": INT, "java.util.OptionalLong": LONG, "java.util.OptionalDouble": DOUBLE}


def is_number(type_: Type) -> bool:
    return type_ == DECIMAL or (is_numeric(type_) and unbox(type_) != CHAR)


def is_whole(type_: Type) -> bool:
    return not type_.dims and unbox(type_).name in ("int", "long", "short", "byte")


def is_boolean(type_: Type) -> bool:
    return unbox(type_) == BOOLEAN


@lru_cache(maxsize=4096)
def is_jdk(type_: Type) -> bool:
    return bool(type_.is_primitive or type_.dims or type_.name.startswith(("java.", "javax.")))


def held_by(type_: Type) -> Type | None:
    """What an optional holds."""
    if type_.name == "java.util.Optional" and type_.args and not type_.dims:
        return upper(type_.args[0])
    return _OPTIONAL_NUMBERS.get(type_.name)


def generic(name: str, *arguments: Type) -> Type:
    """A class of `java.util`, such as `generic("List", INT)`."""
    return Type(f"java.util.{name}", tuple(map(box, arguments)))


def is_path_text(value: Value) -> bool:
    """Whether a text is named as the way to a file."""
    return (
        value.type == STRING
        and value.code.isidentifier()
        and (not _PATH_WORDS.isdisjoint(value.words[-1:]) or value.words[-2:] == ("file", "name"))
    )


def is_path(value: Value) -> bool:
    return value.type in (PATH, FILE) or is_path_text(value)
