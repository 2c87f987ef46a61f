"""Reading a file as text or lines, and writing them to one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.generate.compose.code.fitting import as_text, plain
from limner.engine.generate.compose.code.flows import as_flow, flow_in, listed, mapped
from limner.engine.generate.compose.code.kinds import BYTES, FILE, PATH, generic, is_path
from limner.engine.generate.compose.files.paths import FILES, as_path, exists, on_paths
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import THEN
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import SUM, Flow, Value, made, statement, text
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, STRING

_UTF_8 = "java.nio.charset.StandardCharsets.UTF_8"
_OPTION = "java.nio.file.StandardOpenOption"
_READ = re.compile(rf"{FILES}\.(?:readString|readAllLines)\(([^,]*), {_UTF_8}\)")
_PER_LINE = (
    "one_per_line|each_on_own_line|each_on_its_own_line|on_separate_lines|line_by_line|as_lines|each_on_new_line"
)
_AS_LINE = "as_line|as_new_line|on_its_own_line|on_new_line|followed_by_newline|with_newline|with_trailing_newline"
_CREATING = (
    "[creating_it_if_needed|creating_it_if_missing|create_it_if_missing|creating_it_if_necessary"
    "|creating_file_if_needed"
    "|creating_it_if_it_does_not_exist|create_it_if_it_does_not_exist|which_may_not_exist_yet|create_it_if_needed"
    "|creating_file_if_missing|creating_file_if_it_does_not_exist]"
)
_PARENTS = (
    "[parents=creating_parent_directories|creating_parent_folders|creating_parent_dirs"
    "|creating_missing_parent_directories"
    "|creating_missing_directories|creating_missing_folders|creating_its_parent_directories]"
    " [if_needed|first|as_needed]"
)


def _may_read(reader: Reader, path: Value) -> bool:
    """A lambda cannot throw what reading does."""
    return not reader.elements and {"dir", "directory", "folder"}.isdisjoint(path.words[-1:])


@rule("member", "content|contents|text")
@on_paths
def content(reader: Reader, path: Value) -> Readings:
    if _may_read(reader, path):
        yield made(
            f"{FILES}.readString({path.code}, {_UTF_8})", STRING, path, words=("content",), requires=exists(path.bare())
        )


@rule("member", "kind=lines|line|rows")
@on_paths
def lines(reader: Reader, path: Value, kind: str = "lines") -> Readings:
    if _may_read(reader, path):
        code, there = f"{FILES}.readAllLines({path.code}, {_UTF_8})", exists(path.bare())
        found = made(code, generic("List", STRING), path, words=("lines",), requires=there)
        separator = '"\\n"' * (kind != "line" and "first" not in reader.reading.tokens.span)
        yield found._replace(
            flow=Flow(found.bare(), f"{code}.stream()", reader.item(STRING, ("lines",)), (), True, separator)
        )


@rule("member", "kind=words|word|characters|chars|numbers|integers|ints")
@on_paths
def parts_of_content(reader: Reader, path: Value, kind: str) -> Readings:
    for whole in filter(None, (lines if kind[0] in "ni" else content)(reader, path)):
        yield from reader.members((kind,), whole)


@rule(
    "value",
    "read|reads|load|slurp [in] [all|all_of] <file:value> [into|as|to] [one|single]"
    " [kind=string|text|lines|list|memory]",
)
def read(reader: Reader, file: Value, kind: str) -> Readings:
    if path := as_path(file):
        wants_lines = kind in ("lines", "list") or (not kind and reader.reach.element(reader.goal.type) == STRING)
        found = (lines if wants_lines else content)(reader, path)
        yield from (value and value.assuming("set phrase") for value in found if reader.goal.type != BYTES)


@rule("step", "<separator:value> separated|delimited", "csv")
@on_paths
def as_table(reader: Reader, path: Value, separator: Value | None = None) -> Readings:
    separator = separator or text('","')
    for rows in filter(None, lines(reader, path)) if isinstance(separator.constant, str) else ():
        line = flow_in(rows).item
        for cells in reader.about(line).steps(("split", "on", separator.code), line)[:1]:
            yield mapped(reader, rows, cells._replace(flow=None, words=("row",)))


@rule("test", "contain~|mention~ <part:value>")
def holds_text(reader: Reader, subject: Value, part: Value) -> Readings:
    if subject.type in (PATH, FILE) and part.type == STRING:
        yield from (whole and whole.call(f"contains({part.code})", BOOLEAN, part) for whole in content(reader, subject))


def _written(reader: Reader, value: Value, path: Value, *options: str, as_line: bool = False) -> Value | None:
    value = value if value.flow else plain(reader, value)
    ending = f", {_UTF_8}" * (value.type != BYTES) + "".join(f", {_OPTION}.{option}" for option in options)
    if value.type == BYTES:
        code = f"write({path.code}, {value.code}"
    elif (flow := as_flow(reader, value)) and not reader.reach.mapping(flow.type):
        item = flow_in(flow).item
        if not (item.type == STRING or item.type.is_primitive or item.type.name.startswith("java.lang.")):
            return None
        texts = mapped(reader, flow, as_text(item)) or flow
        is_list = not flow_in(texts).stages and reader.reach.is_a(texts.type, "Collection")
        code = f"write({path.code}, {texts.code if is_list else listed(reader, flow_in(texts))}"
    elif value.type == STRING or value.type.is_primitive:
        whole = as_text(value)
        code = (
            f'writeString({path.code}, {whole.within(SUM)} + "\\n"'
            if as_line
            else f"writeString({path.code}, {whole.code}"
        )
    else:
        return None
    return statement(f"{FILES}.{code}{ending});", value, path, topic=path.bare()).assuming("changes")


def _targets(reader: Reader, words: Span, value: Value) -> Iterator[Value]:
    named = reader.values(words) if words else [each for each in reader.subjects if is_path(each)]
    paths = [path for each in named if (path := as_path(each)) and _may_read(reader, path) and each.code != value.code]
    # A file that is read is only written where the hint names it.
    others = [path for path in paths if not path.uses & value.uses or (words and "by its type" not in path.assumed)]
    is_plain = len(others) == 1 or (len(others) > 1 and others[0].cost < others[1].cost)
    return iter(others[:1] if is_plain else ())


@rule(
    "action",
    f"verb=write|writes|save|dump|store|append|appends|add <value:value> [how={_PER_LINE}|{_AS_LINE}] [out]"
    " to|into|onto|in"
    f" [end=end_of] <target> [,] [after={_PER_LINE}|{_AS_LINE}] [,] {_CREATING} {_PARENTS}",
    f"verb=write|writes <value:value> [,] after={_PER_LINE}",
    "verb=overwrite <target> with <value:value>",
    "verb=write|writes <value:value>",
)
def write(
    reader: Reader,
    verb: str,
    value: Value,
    target: Span = (),
    how: str = "",
    after: str = "",
    end: str = "",
    parents: str = "",
) -> Readings:
    appends = verb.startswith(("append", "add")) or end
    is_line = bool(how or after) or ("line" in value.words and bool(appends))
    for path in _targets(reader, target, value) if not is_path(value) and (target or value.flow or after) else ():
        if appends and path.uses & value.uses:
            return
        found = _written(reader, value, path, *("CREATE", "APPEND") * bool(appends), as_line=is_line)
        if found and parents:
            found = found._replace(
                code=f"{FILES}.createDirectories({path.code}.toAbsolutePath().getParent());\n{found.code}"
            )
        yield found


@rule(
    "action",
    f"<value:value> {THEN} write|save [it|them|result|file] back [to_file|to_same_file|to_it]",
    f"<value:value> {THEN} save|overwrite [it|file]",
)
def write_back(reader: Reader, value: Value) -> Readings:
    sources = set(_READ.findall("\n".join((*value.setup, value.code))))
    is_changed = not _READ.fullmatch(value.code) and (value.type == STRING or value.flow)
    if len(sources) == 1 and is_changed and not reader.elements:
        yield _written(reader, value, Value(sources.pop(), PATH))


@rule("value", "in <file:value> [,] <words>", "<words> in|from <file:value>")
def in_a_file(reader: Reader, file: Value, words: Span) -> Readings:
    """`replace "a" with "b" in the file`."""
    if file.type in (PATH, FILE) and len(words) > 1 and reader.reading.is_spelled("step", words):
        for whole in filter(None, content(reader, file)):
            yield from (value.assuming("slightly unusual") for value in reader.steps(words, whole))
