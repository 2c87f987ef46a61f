"""What a path is called, and what is known of its file without opening it."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from functools import wraps

from limner.engine.generate.compose.code.arithmetic import calculated, shifted
from limner.engine.generate.compose.code.comparisons import compared, text_test
from limner.engine.generate.compose.code.fitting import number
from limner.engine.generate.compose.code.kinds import DATE, DURATION, FILE, INSTANT, LONG, PATH, is_path, is_whole
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import PRIMARY, Value, made, negated
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, STRING

FILES = "java.nio.file.Files"
FOLDER = "directory|folder|dir"
_BYTES = {"bytes": 1, "byte": 1, "kb": 1024, "kib": 1024, "kilobytes": 1024, "mb": 1 << 20, "megabytes": 1 << 20}
_ABOUT_A_NAME = "end~|start~|begin~|contain~|match~|prefixed|has_prefix|with_prefix|has_suffix|with_suffix"


def as_path(value: Value) -> Value | None:
    if value.type == FILE:
        return value.call("toPath()", PATH)
    if value.type == STRING and (is_path(value) or re.search(r"\w\.\w+$", str(value.constant or ""))):
        return made(f"{PATH}.of({value.code})", PATH, value, words=value.words)
    return value if value.type == PATH and not value.code.endswith(".getFileName()") else None


def on_paths(build: Callable[..., Readings]) -> Callable[..., Readings]:
    """For a phrase about a `Path`, a `File`, or a text that is named as one."""

    @wraps(build)
    def checked(reader: Reader, subject: Value, **matched: object) -> Readings:
        path = as_path(subject)
        return build(reader, path, **matched) if path else ()

    return checked


def _as_file(path: Value) -> Value:
    """Its methods throw nothing, so they may stand in a lambda."""
    code = path.code.removesuffix(".toPath()")
    return path._replace(code=code, type=FILE) if code != path.code else path.call("toFile()", FILE)


def name_of(path: Value) -> Value:
    return path.call("getFileName().toString()", STRING, words=("name",))


def size_of(path: Value) -> Value:
    return _as_file(path).call("length()", LONG, words=("size",))


def modified(path: Value) -> Value:
    return made(f"{INSTANT}.ofEpochMilli({_as_file(path).code}.lastModified())", INSTANT, path, words=("modified",))


def exists(path: Value) -> Value:
    return made(f"{FILES}.exists({path.code})", BOOLEAN, path, opposite=(f"{FILES}.notExists({path.code})", 0))


@rule("member", "name|names|file_name|file_names|filename|filenames")
def its_name(reader: Reader, owner: Value) -> Readings:
    if owner.type == PATH:
        yield name_of(owner)


@rule("member", "[file] extension|extensions")
def its_extension(reader: Reader, owner: Value) -> Readings:
    if owner.type in (PATH, FILE) and (path := as_path(owner)):
        yield from reader.members(("extension",), name_of(path))


@rule("member", "[file] size|sizes|size_in_bytes")
@on_paths
def its_size(reader: Reader, path: Value) -> Readings:
    if not reader.reach.element(reader.goal.type) or reader.elements:
        yield size_of(path).assuming("set phrase")


@rule("member", "[last] modified|modification [time|date]")
@on_paths
def its_time(reader: Reader, path: Value) -> Readings:
    yield modified(path)


@rule("test", "exists|exist|existing|there|present [on_disk|yet|already]", "none=missing|absent")
@on_paths
def is_there(reader: Reader, path: Value, none: str = "") -> Readings:
    if not path.code.startswith(f"{PATH}.of(") or {"exist", "exists"}.intersection(reader.reading.tokens.span):
        yield negated(exists(path)) if none else exists(path)


@rule(
    "test",
    f"kind={FOLDER}|directories|folders|regular_file|regular_files|regular|file|readable|writable|executable|hidden"
    "|empty",
)
@on_paths
def of_a_kind(reader: Reader, path: Value, kind: str) -> Readings:
    is_text = path.code.startswith(f"{PATH}.of(")
    if kind == "empty":
        is_folder = not {"dir", "directory", "folder"}.isdisjoint((*path.words, *reader.reading.tokens.span))
        if not is_text and (reader.elements or not is_folder) and "subdirectory" not in path.words:
            yield compared(reader, size_of(path), "==", number(Decimal(0)))
    elif kind == "hidden":
        yield _as_file(path).call("isHidden()", BOOLEAN)
    else:
        name = (
            "RegularFile"
            if kind.startswith(("regular", "file"))
            else kind.title()
            if kind.endswith("able")
            else "Directory"
        )
        yield made(f"{FILES}.is{name}({path.code})", BOOLEAN, path).assuming(*("unusual",) * (kind == "file"))


@rule("test", f"verb={_ABOUT_A_NAME} <words>", "verb=named|called <words>")
def by_name(reader: Reader, subject: Value, verb: str, words: Span) -> Readings:
    """What is said of a file's text is not: `files that contain` may mean either."""
    if subject.type in (PATH, FILE) and (path := as_path(subject)) and not verb.startswith("contain"):
        said = words if verb in ("named", "called") else (*verb.split(), *words)
        yield from reader.tests(said, name_of(path))


@rule("test", "[has|have|with] [extension] <words> [extension]")
def by_extension(reader: Reader, subject: Value, words: Span) -> Readings:
    """Also the whole name, as in `except index.html`."""
    if len(words) > 1 or subject.type not in (PATH, FILE, STRING):
        return
    is_text, is_said = subject.type == STRING, "extension" in reader.reading.tokens.span
    name = subject if is_text else name_of(as_path(subject) or subject)
    for value in reader.values(words):
        if value.type != STRING or (is_text and (value.words != ("extension",) or value.constant is None)):
            continue
        content = str(value.constant or "")
        if re.fullmatch(r"\*?\.[\w.]+", content) or (is_said and re.fullmatch(r"\w+", content)):
            ending = value._replace(code=f'".{content.lstrip("*.")}"', constant=f".{content.lstrip('*.')}")
            yield text_test(reader, name, "endsWith", ending)
        elif content and "*" not in content:
            yield compared(reader, name, "==", value)


@rule(
    "test",
    f"how=larger|bigger|smaller|greater|more|less than <amount:value> [unit={'|'.join(_BYTES)}]",
    f"how=over|above|under|below|at_least|at_most <amount:value> unit={'|'.join(_BYTES)}",
)
def by_size(reader: Reader, subject: Value, how: str, amount: Value, unit: str) -> Readings:
    if subject.type in (PATH, FILE) and (path := as_path(subject)) and is_whole(amount.type) and not amount.unit:
        factor = _BYTES.get(unit, 1)
        limit = amount if factor == 1 else calculated(reader, amount, "*", Value(f"{factor}L", LONG))
        sign = {"at least": ">=", "at most": "<="}.get(
            how, "<" if how in ("smaller", "less", "under", "below") else ">"
        )
        yield limit and compared(reader, size_of(path), sign, limit)


@rule("test", "how=older|newer than <limit:value>", "[last] modified|changed how=before|after|since <limit:value>")
@rule(
    "test",
    "[last] modified|changed how=more_than|over <limit:value> ago",
    "[last] modified|changed how=in|within [last|past] <limit:value>",
)
def by_age(reader: Reader, subject: Value, how: str, limit: Value) -> Readings:
    if subject.type not in (PATH, FILE) or not (path := as_path(subject)):
        return
    is_length = limit.type == DURATION and how not in ("before", "after", "since")
    edge = (now := reader.now(INSTANT)) and shifted(now, "-", limit) if is_length else limit
    if edge and edge.type != DATE:
        yield compared(reader, modified(path), "<" if how in ("older", "before", "more than", "over") else ">", edge)


@rule("value", "[file] <name:value> in|inside|under <folder:value>", "resolve <name:value> against|in <folder:value>")
def inside(reader: Reader, name: Value, folder: Value) -> Readings:
    is_name = name.type == STRING and (as_path(name) or "name" in name.words) and not name.assumed
    if is_name and folder.type == PATH and not {"dir", "directory", "folder", "root", "base"}.isdisjoint(folder.words):
        yield folder.call(f"resolve({name.code})", PATH, name, words=("file",))


@rule("value", f"<name> file|path|{FOLDER}")
def as_called(reader: Reader, name: Span) -> Readings:
    """`the output file`."""
    for value in reader.variables if len(name) == 1 else ():
        if value.type in (PATH, FILE) and (assumed := reader.link(name, value.words)) is not None:
            yield value.assuming(*assumed)


@rule("test", "how=newer|older [than] <words?>")
def newer_file(reader: Reader, subject: Value, how: str, words: Span) -> Readings:
    """A file that is not there is older than any."""
    others = reader.values(words) if words else [value for value in reader.variables if value.code != subject.code]
    paths = [path for value in others if value.type in (PATH, FILE) and (path := as_path(value))]
    if subject.type in (PATH, FILE) and (path := as_path(subject)) and paths and (words or len(paths) == 1):
        times = [_as_file(each).call("lastModified()", LONG) for each in (path, paths[0])]
        yield compared(reader, times[0], ">" if how == "newer" else "<", times[1])


@rule(
    "step",
    "[sibling|same_folder|same_directory|next_to_it] [,] [with] [same_name] [,] with|plus <ending:value>"
    " [added|appended|stuck] [at_end|on_end|to_name|to_its_name]",
)
def with_a_longer_name(reader: Reader, subject: Value, ending: Value) -> Readings:
    if subject.type == PATH and str(ending.constant).startswith("."):
        yield subject.call(f"resolveSibling({subject.within(PRIMARY)}.getFileName() + {ending.code})", PATH, ending)
