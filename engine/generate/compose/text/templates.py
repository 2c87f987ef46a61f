"""Text in a shape that the hint shows: by an example, by a template, or with placeholders."""

from __future__ import annotations

import re
from decimal import Decimal

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import flow_in, mapped
from limner.engine.generate.compose.code.indexing import indexed
from limner.engine.generate.compose.code.kinds import generic, is_whole
from limner.engine.generate.compose.code.reuse import held, stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count, on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.adding import concatenated
from limner.engine.generate.compose.text.pieces import CHARS, PATTERN, on_text
from limner.engine.generate.compose.text.replacing import replacement
from limner.engine.generate.compose.values import CHOICE, SUM, Value, made, text
from limner.engine.generate.hint.parse import string_literal, unescape
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING

_WORD = re.compile(r"[^\W\d]+")
_RUN = re.compile(r"[^\W\d]\w*(?: [^\W\d]\w*)*|\d+")
_TEXTS = word_set("format label text string line caption title description build make display render return")
_SPECIAL = re.compile(r"[\\.|*+?^$(){}\[\]]")
_MATCHER = "java.util.regex.Matcher"


def _quoted(words: Span) -> str:
    return unescape(words[0][1:-1]) if len(words) == 1 and words[0][0] == '"' else ""


def _escaped(content: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", content)


@rule(
    "step",
    "[turn|convert|change|rewrite|reformat|flip|swap] [it] [from] <old> into|to|->|becomes <new>",
    "[turn|convert|change|rewrite|reformat|flip|swap] [it] [from] <old> into|to|->|becomes <new> [,] [or|leave_it|left]"
    " unchanged|as_is|as_it_is|alone if|when <otherwise>",
)
@on_text
def reshaped(reader: Reader, subject: Value, old: Span, new: Span, otherwise: Span = ()) -> Readings:
    """`"city/street" into "street, city"`: the words that both have stand for any text."""
    before, after = _quoted(old), _quoted(new)
    names, marks = [name.lower() for name in _WORD.findall(before)], _WORD.split(before)
    is_shape = len(set(names)) == len(names) > 1 and {name.lower() for name in _WORD.findall(after)} == set(names)
    if is_shape and not re.search(r"\d", before + after) and (not otherwise or {"no", "not"}.intersection(otherwise)):
        loose = [rf"\s*{_escaped(mark.strip())}\s*" if mark.strip() else r"\s+" * bool(mark) for mark in marks]
        pattern = string_literal(f"^{'(.*?)'.join(loose)}$")
        result = _WORD.sub(lambda word: f"${names.index(word[0].lower()) + 1}", re.sub(r"[\\$]", r"\\\g<0>", after))
        yield subject.call(f"replaceFirst({pattern}, {string_literal(result)})", STRING).assuming("set phrase")


@rule("value", "<parts> [,] [formatted] like|as|as_in|in_form <example>")
def by_example(reader: Reader, parts: Span, example: Span) -> Readings:
    """`day and month like "07/3"`: each number of the example stands for one of the values."""
    shown = _quoted(example)
    groups = [tuple(group.split()) for group in re.split(" and | , ", " ".join(parts))]
    if len(re.findall(r"\d+", shown)) != len(groups) or len(groups) < 2:
        return
    values = [next((value for value in reader.values(group) if is_whole(value.type)), None) for group in groups]
    form = re.sub(r"\d+", lambda run: f"%0{len(run[0])}d" if run[0][0] == "0" else "%d", shown.replace("%", "%%"))
    # `12` does not show whether 7 is written `07`.
    is_plain = all(len(run) != 2 or run[0] == "0" for run in re.findall(r"\d+", shown))
    if len(found := [value for value in values if value]) == len(groups):
        code = f"String.format({string_literal(form)}, {', '.join(value.code for value in found)})"
        yield made(code, STRING, *found).assuming(*("far-fetched",) * (not is_plain))


@rule(
    "step",
    "number [them|each] [starting] [from|at|with] [start=1|0|one|zero] [,] like|as <example>",
    "prefix|prepend [each|them] with [its|their] [start=1|0|one|zero] [based] index|position|number|line_number"
    " [,] [starting] [from|at] [after=1|0|one|zero] [,] and|then|followed_by <example>",
)
@on_flows
def numbered(reader: Reader, flow: Value, start: str, example: Span, after: str = "") -> Readings:
    form = re.fullmatch(r"(\W*)([01])(\W+)\w[\w ]*", _quoted(example))
    marks = [value.constant for value in reader.values(example) if isinstance(value.constant, str)]
    is_from_zero = (start or after or (form[2] if form else "")) in ("0", "zero")
    if (form or (marks and (start or after) and not _WORD.search(marks[0]))) and (items := indexed(reader, flow)):
        front, back = (form[1], form[3]) if form else ("", unescape(marks[0]))
        place = items.counter if is_from_zero else f"({items.counter} + 1)"
        code = " + ".join((*[string_literal(front)] * bool(front), place, string_literal(back), items.at().code))
        yield items.stream(reader, items.places(), Value(code, STRING, words=("lines",))).assuming("set phrase")


@rule(
    "step",
    "replace|fill|fill_in|substitute|expand [all|each|every] <mark> [placeholder|placeholders] with"
    " [its|their|matching]"
    " value|values|entry [from|in] <table?>",
    "replace|fill|fill_in|substitute|expand [all|each|every] <mark> [placeholder|placeholders] from|using <table>",
)
@on_text
def filled_in(reader: Reader, subject: Value, mark: Span, table: Span) -> Readings:
    form = re.fullmatch(r"(\W+)\w+(\W*)", _quoted(mark))
    maps = [
        value for value in (reader.values(table) if table else reader.variables) if reader.reach.mapping(value.type)
    ]
    if form and len(maps) == 1 and (pair := reader.reach.mapping(maps[0].type)) and pair[0] == STRING:
        name = f"[^{_escaped(form[2][0])}{_escaped(form[1][-1])}]+" if form[2] else r"\w+"
        pattern, key = string_literal(f"{_escaped(form[1])}({name}){_escaped(form[2])}"), "match.group(1)"
        value = f"{maps[0].code}.getOrDefault({key}, match.group())"
        if pair[1] != STRING:
            value = f"({maps[0].code}.containsKey({key}) ? String.valueOf({maps[0].code}.get({key})) : match.group())"
        code = f"{PATTERN}.compile({pattern}).matcher({subject.code})"
        code += f".replaceAll(match -> {_MATCHER}.quoteReplacement({value}))"
        yield made(code, STRING, subject, maps[0], words=subject.words).assuming("set phrase")


@rule(
    "step",
    "join|joined|separate|separated [them] with|by|using <between:value> [,] [but|and] [use|using|with|put]"
    " <last:value> before|for|between last|final [two] [one|item|element|separator]",
)
@on_flows
def joined_as_prose(reader: Reader, flow: Value, between: Value, last: Value) -> Readings:
    items = indexed(reader, fit(reader, flow, generic("List", STRING)) or flow)
    if items and items.element == between.type == last.type == STRING and not items.whole.type.dims:
        whole, end = items.whole.code, f"{items.size} - 1"
        mark = text(f'" {last.constant} "') if str(last.constant).isalpha() else last
        several = f"String.join({between.code}, {whole}.subList(0, {end})) + {mark.code} + {items.at(end).code}"
        code = f'{items.size} < 2 ? String.join("", {whole}) : {several}'
        yield made(code, STRING, items.whole, between, last, binding=CHOICE).assuming("set phrase")


@rule(
    "step",
    f"insert|put|add <mark:value> [after|between] every <count:value> {CHARS}|digits|letters"
    " [back=from_right|from_end]",
    f"group|split|format [it] [{CHARS}|digits] in|into [groups|blocks|chunks] of <count:value> [{CHARS}|digits]"
    " [back=from_right|from_end] [,]"
    " [separated|joined] by|with <mark:value>",
)
@on_text
def in_groups(reader: Reader, subject: Value, mark: Value, count: Value, back: str) -> Readings:
    if isinstance(count.constant, Decimal) and is_count(count) and mark.type == STRING and mark.constant:
        pattern = f"(.)(?=(?:.{{{count.code}}})+$)" if back else f"(.{{{count.code}}})(?=.)"
        if not replacement(mark)[1].isdigit():
            yield subject.call(f'replaceAll("{pattern}", "$1{replacement(mark)[1:]})', STRING, mark, count)


@rule("step", f"split|break|cut|chop [it] into [chunks|pieces|groups|blocks|parts] of <count:value> [{CHARS}]")
@on_text
def in_chunks(reader: Reader, subject: Value, count: Value) -> Readings:
    if is_count(count):
        whole, at, size = (
            (subject := held(reader, subject, "text")).code,
            reader.unused_name("i", "start"),
            count.within(SUM - 1),
        )
        places = f"java.util.stream.IntStream.iterate(0, {at} -> {at} < {whole}.length(), {at} -> {at} + {size})"
        code = f"{places}.mapToObj({at} -> {whole}.substring({at}, Math.min({at} + {size}, {whole}.length())))"
        yield stream_of(reader, code, STRING, ("chunks",), subject, count)


@rule("member", "[mark=@|#] kind=mentions|hashtags|tags|handles [without] [bare=@|#|number]")
@on_text
def marked_words(reader: Reader, owner: Value, mark: str, kind: str, bare: str) -> Readings:
    if mark or kind in ("mentions", "hashtags"):
        pattern = string_literal(rf"{mark or ('#' if kind == 'hashtags' else '@')}(\w+)")
        code = f"{PATTERN}.compile({pattern}).matcher({owner.code}).results()"
        code += f".map(match -> match.group({'1' * bool(bare)}))"
        yield stream_of(reader, code, STRING, (kind,), owner)


@rule(
    "step",
    "[,] key and value [separated|joined] by|with <between:value>",
    "key ,|then <between:value> ,|then|and value",
)
@on_flows
def entries_as_text(reader: Reader, flow: Value, between: Value) -> Readings:
    entry = flow_in(flow).item
    if entry.type.simple_name == "Entry" and between.type == STRING and between.constant:
        yield mapped(
            reader,
            flow,
            made(
                f"{entry.code}.getKey() + {between.code} + {entry.code}.getValue()",
                STRING,
                entry,
                between,
                binding=SUM,
                words=("line",),
            ),
        )


@rule("value", "<parts> [,] [formatted] like|as|as_in|in_form <example>")
@rule("value", "<noun?> like|as_in|in_form <example> [,] from|using|with|made_of|built_from <parts>")
def by_mixed_example(reader: Reader, parts: Span, example: Span, noun: Span = ()) -> Readings:
    """`name and year like "Old Town (2019)"`: each run of words, and each number, stands for one of the values."""
    shown = _quoted(example)
    runs = list(_RUN.finditer(shown))
    groups = [tuple(group.split()) for group in re.split(" , and | and | , ", " ".join(parts))]
    is_label = all(word in _TEXTS or reader.are_foreign((word,)) for word in noun)
    if len(runs) != len(groups) or len(groups) < 2 or not is_label or all(run[0].isdigit() for run in runs):
        return
    pieces, done = [], 0
    for run, group in zip(runs, groups):
        fitting = (value for value in reader.values(group) if value.uses and _looks_like(reader, value, run[0]))
        if not (value := next(fitting, None)):
            return
        pieces += [text(string_literal(shown[done : run.start()])), value]
        done = run.end()
    pieces = [piece for piece in (*pieces, text(string_literal(shown[done:]))) if piece.code != '""']
    yield concatenated(*pieces)


def _looks_like(reader: Reader, value: Value, shown: str) -> bool:
    if shown.isdigit():
        return is_whole(value.type) and (shown == "0" or shown[0] != "0")
    return value.type == STRING or (reader.reach.is_enum(value.type) and shown.isupper())
