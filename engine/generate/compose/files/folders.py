"""The files in a folder, and deleting, copying and moving them."""

from __future__ import annotations

import re
from functools import reduce

from limner.engine.generate.compose.code.comparisons import text_test
from limner.engine.generate.compose.code.flows import filtered, flow_in, loop, mapped, ordered, staged
from limner.engine.generate.compose.code.kinds import FILE, PATH, generic
from limner.engine.generate.compose.code.reductions import extreme, total
from limner.engine.generate.compose.files.paths import FILES, FOLDER, as_path, modified, name_of, on_paths, size_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count, on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Flow, Value, block, either, made, statement, text
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING

_SUBFOLDERS = "subfolders|subdirectories|subdirs|sub_folders|sub_directories|sub_dirs"
_DELETE = "delete|deletes|remove|removes|purge|wipe|erase|get_rid_of"
_OVERWRITING = (
    "overwriting|overwrite|replacing|replace|overwriting_it|replacing_it|overwrite_it|replace_it"
    " [existing|any_existing|target]"
    " [file|one|files] [if_it_exists|if_present|if_needed|if_there|if_it_already_exists|if_it_is_there]"
)
_EXTENSIONS = frozenset("txt log tmp java csv json xml html md bak png jpg pdf zip class jar".split())  # noqa: SIM905
_LISTING = re.compile(rf"{FILES}\.(?:list|walk)\(")
# What a reading may assume and still change files.
_HARMLESS = frozenset(
    {
        "filler",
        "inflected",
        "shortened",
        "synonym",
        "by its type",
        "owner",
        "subject",
        "field",
        "slightly unusual",
        "set phrase",
    }
    | {"ignores case", "other number", "minor word", "added word", "part of a name"}
)


def _listing(reader: Reader, folder: Value, test: str, noun: str, *, is_deep: bool = False) -> Value:
    name, stream = reader.unused_name(noun, f"{noun}Found"), reader.unused_name("listing", "paths")
    type_ = generic("List", PATH)
    opening = f"{FILES}.{'walk' if is_deep else 'list'}({folder.code})"
    own = ".skip(1)" * (is_deep and test != "isRegularFile") + f".filter({FILES}::{test})" * bool(test)
    fill = block(f"try (java.util.stream.Stream<{PATH}> {stream} = {opening})", f"{name} = {stream}{own}.toList();")
    found = made(name, type_, folder, words=(noun,))
    found = found._replace(setup=(*found.setup, f"{type_} {name};", fill))
    return found._replace(flow=Flow(found.bare(), f"{name}.stream()", reader.item(PATH, (noun,)), (), True))


@rule("member", f"[regular] kind=files|file|entries|{_SUBFOLDERS}|directories|folders")
@on_paths
def listed_in(reader: Reader, folder: Value, kind: str) -> Readings:
    """The rule for `recursively` and the like checks that this reading of the whole hint was right."""
    is_folder = (
        not set(FOLDER.split("|")).isdisjoint((*folder.words, *reader.reading.tokens.span)) or "root" in folder.words
    )
    if reader.elements or "file" in folder.words or (kind in ("file", "entries") and not is_folder):
        return
    test, noun = {"files": "isRegularFile", "file": "isRegularFile", "entries": ""}.get(kind, "isDirectory"), "files"
    found = _listing(
        reader, folder, test, "subdirectories" if test == "isDirectory" else noun, is_deep=_is_deep(reader)
    )
    yield found.assuming(*("slightly unusual",) * (kind == "file"))


def _is_deep(reader: Reader) -> bool:
    said = " ".join(reader.reading.tokens.span)
    if re.search(
        r"\b(?:not|no|without|skip\w*|ignor\w*|leav\w*) (?:\w+ ){0,2}(?:recurs|sub ?(?:folder|dir))|directly", said
    ):
        return False
    return bool(
        re.search(
            r"recurs|\btree\b|any depth|anywhere|(?:includ\w+|and|also|,) (?:\w+ ){0,3}sub ?(?:folder|dir)",
            said,
        )
    )


@rule("value", "<words> under|below|beneath <folder:value>", "<words> directly in|inside|under <folder:value>")
@rule("value", "<words> anywhere in|under|below <folder:value>", "<words> in <folder:value> tree")
def found_under(reader: Reader, words: Span, folder: Value) -> Readings:
    """`under` alone does not say how deep."""
    if folder.type in (PATH, FILE) and folder.code.isidentifier() and len(words) <= 3:
        is_unsure = not _is_deep(reader) and not re.search("directly|recurs|sub", " ".join(reader.reading.tokens.span))
        yield from (value for value in reader.values((*words, "in", folder.code)) if not is_unsure)


@rule(
    "step",
    "deep=recursively|recursive|at_any_depth",
    f"deep=including|and|also|and_in|also_in|and_all|including_all [those_in|ones_in] [its] {_SUBFOLDERS}",
    f", [in] deep={_SUBFOLDERS} [too|as_well]",
    "not|no recursive|recursively|recursion|recursing",
    "not|do_not|without|no [go_into|going_into|descend_into|look_in|in|into|recurse_into|touch|touching] [its]"
    f" {_SUBFOLDERS}",
    f"leave|leaving|skip|skipping|ignore|ignoring|keep|keeping {_SUBFOLDERS}|directories|folders [alone|untouched]",
    "top level [only]",
)
def so_deep(reader: Reader, subject: Value, deep: str = "") -> Readings:
    listing = _LISTING.search("\n".join(subject.setup))
    if listing and ("walk" in listing[0]) == bool(deep):
        yield subject.assuming("set phrase")


@rule("step", "total|combined bytes|size_in_bytes")
@on_flows
def total_size(reader: Reader, flow: Value) -> Readings:
    if flow_in(flow).item.type == PATH:
        yield (sizes := mapped(reader, flow, size_of(flow_in(flow).item))) and total(reader, sizes)


_DEGREE = "largest|biggest|smallest|newest|oldest|latest|most_recent|most_recently_modified"


@rule(
    "step",
    f"degree={_DEGREE} [one]",
    f"<count:value> degree={_DEGREE}",
    f"[sorted|sort] [,] degree={_DEGREE} sort=first",
)
@on_flows
def the_most(reader: Reader, flow: Value, degree: str, count: Value | None = None, sort: str = "") -> Readings:
    item = flow_in(flow).item
    if item.type == PATH and (count is None or is_count(count)):
        key = size_of(item) if degree in ("largest", "biggest", "smallest") else modified(item)
        keys = ((key, degree not in ("smallest", "oldest")),)
        ranked = ordered(reader, flow, keys) if count or sort else extreme(reader, flow, keys)
        yield ranked and (staged(ranked, "limit", count.code, count) if count else ranked)


@rule("step", "named|listed in <names:value>")
@on_flows
def named_in(reader: Reader, flow: Value, names: Value) -> Readings:
    item = flow_in(flow).item
    for test in reader.about(item).tests(("named", "in", names.code), item) if names.code.isidentifier() else ():
        yield filtered(flow, test.after(names))


def _is_sure(*values: Value) -> bool:
    return all(_HARMLESS.issuperset(value.assumed) for value in values)


def _some_files(reader: Reader, words: Span) -> list[Value]:
    flows = [value for value in reader.flows(words) if flow_in(value).item.type == PATH and _is_sure(value)]
    # All the files of a folder are never meant by `the file`.
    return [flow for flow in flows[:1] if "file" not in words or {"each", "every", "any"}.intersection(words)]


@rule("action", f"{_DELETE} <words> [,] [only] [lax=if_it_exists|if_present|if_it_is_there|if_exists]")
def delete(reader: Reader, words: Span, lax: str) -> Readings:
    if reader.elements:
        return
    for files in _some_files(reader, words):
        item = flow_in(files).item
        if "subdirectories" not in flow_in(files).source.words:
            yield statement(loop(reader, flow_in(files), f"{FILES}.delete({item.code});"), files).assuming(
                "changes", "set phrase"
            )
    named = [value for value in reader.values(words) if value.type in (PATH, FILE)]
    is_plain = len(named) == 1 or (len(named) > 1 and named[0].cost < named[1].cost)
    path = (
        as_path(named[0])
        if is_plain and _is_sure(named[0]) and "(" not in named[0].code.replace(".resolve(", "")
        else None
    )
    if path and set(FOLDER.split("|")).isdisjoint((*path.words, *words)):
        yield statement(f"{FILES}.delete{'IfExists' * bool(lax)}({path.code});", path, topic=named[0].bare()).assuming(
            "changes"
        )


@rule("action", "verb=copy|copies|move|moves|rename <words> to|into|over <target:value>")
@rule(
    "action", f"verb=copy|copies|move|moves|rename <words> to|into|over <target:value> [,] [and] replace={_OVERWRITING}"
)
def transfer(reader: Reader, verb: str, words: Span, target: Value, replace: str = "") -> Readings:
    goal = as_path(target) if target.type in (PATH, FILE) else None
    if reader.elements or goal is None or not _is_sure(target) or "by its type" in target.assumed:
        return
    call = f"{FILES}.{'copy' if verb.startswith('cop') else 'move'}"
    option = ", java.nio.file.StandardCopyOption.REPLACE_EXISTING" * bool(replace)
    for files in _some_files(reader, words):
        item = flow_in(files).item.code
        if not files.uses & goal.uses and not _is_deep(reader):
            code = loop(reader, flow_in(files), f"{call}({item}, {goal.code}.resolve({item}.getFileName()){option});")
            yield statement(code, files, goal).assuming("changes", "set phrase")
    for value in reader.values(words) if set(FOLDER.split("|")).isdisjoint(words) else ():
        source = as_path(value) if value.type in (PATH, FILE) and value.code.isidentifier() else None
        if source and source.code != goal.code and _is_sure(source) and set(FOLDER.split("|")).isdisjoint(source.words):
            is_into = not set(FOLDER.split("|")).isdisjoint(goal.words)
            place = f"{goal.code}.resolve({source.code}.getFileName())" if is_into else goal.code
            yield statement(f"{call}({source.code}, {place}{option});", source, goal, topic=target.bare()).assuming(
                "changes"
            )


@rule(
    "action",
    f"create|make [missing|its] parent|parents [{FOLDER}|directories|folders|dirs] [if_needed|if_missing|first]",
)
def make_parents(reader: Reader) -> Readings:
    paths = [value for value in reader.subjects if value.type == PATH]
    if len(paths) == 1:
        yield statement(f"{FILES}.createDirectories({paths[0].code}.toAbsolutePath().getParent());", paths[0]).assuming(
            "changes"
        )


@rule("value", "<endings> noun=files|file|names|file_names|ones <rest?>")
def with_an_ending(reader: Reader, endings: Span, noun: str, rest: Span) -> Readings:
    """`the .jpg and .png files`."""
    said = [
        f".{word}" if word in _EXTENSIONS else word.strip('"*') for word in endings if word not in (",", "and", "or")
    ]
    if (
        not all(re.fullmatch(r"\.[\w.]+", word) for word in said)
        or not said
        or not {",", "and", "then"}.isdisjoint(rest)
    ):
        return
    for flow in reader.flows((*noun.split(), *rest)):
        item = flow_in(flow).item
        name = item if item.type == STRING else (path := as_path(item)) and name_of(path)
        tests = [text_test(reader, name, "endsWith", text(f'"{word}"')) for word in said] if name else []
        if tests and all(tests):
            yield filtered(flow, reduce(either, filter(None, tests)))


@rule("action", "overwrite|replace <target:value> with|by [copy_of] <source>")
def overwrite(reader: Reader, target: Value, source: Span) -> Readings:
    if len(source) == 1 and set(FOLDER.split("|")).isdisjoint(target.words):
        yield from transfer(reader, "copy", source, target, "overwrite")
