"""Objects to JSON and back, and the mapper's options."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.kinds import BYTES, FILE, PATH, generic, is_jdk, is_path_text
from limner.engine.generate.compose.libraries.classes import class_called
from limner.engine.generate.compose.libraries.json_tools import (
    ELEMENT,
    GSON,
    GSON_OBJECT,
    GSON_TOOL,
    JACKSON,
    MAPPER,
    NODE,
    is_gson,
    is_tree,
    tools,
    without_tool,
)
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.phrases import MAKE
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made, statement
from limner.engine.generate.hint.link import is_plural, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import OBJECT, STRING, UNKNOWN, Type

_DESERIALISE = "deserialize~|deserialise~|unmarshal~"
_READ = f"parse~|read|decode~|load~|{_DESERIALISE}"
_SERIALISE = "serialize~|serialise~|marshal~|stringify|jsonify"
_WRITE = f"{_SERIALISE}|convert~|turn~|write|render~|dump~|encode~|format~|export~"
_PRETTY = "pretty|pretty_printed|pretty_print|prettified|indented|formatted|readable|human_readable|nicely_formatted"
_OTHER_FORMATS = word_set("xml csv yaml yml toml properties html")
_FOR_JSON = word_set("json string text str content contents data payload body document input request response raw")
_FOR_A_TREE = word_set("tree node nodes model jsonnode JsonNode JsonElement element json")
_CONTAINERS = {"list": "List", "set": "Set", "collection": "List", "array": ""}
_UTF_8 = "java.nio.charset.StandardCharsets.UTF_8"
NEEDS = MAPPER.name, GSON_TOOL.name


def _sources(reader: Reader, words: Span) -> Iterator[Value]:
    """`the json string` is the one text at hand, whatever it is called."""
    shorter = tuple(word for word in words if word != "json")
    found = [value for said in dict.fromkeys((words, shorter)) for value in reader.values(said) if value.uses]
    if _FOR_JSON.issuperset(words):
        inputs = [value for value in reader.subjects if _is_input(reader, value.type) or not words]
        found += [value.bare() for value in inputs if "json" in value.words] or inputs
    return (value for value in found if _OTHER_FORMATS.isdisjoint(value.words))


def _is_input(reader: Reader, type_: Type) -> bool:
    is_stream = any(reader.reach.index.extends(type_, f"java.io.{name}") for name in ("InputStream", "Reader"))
    return is_stream or type_ in (STRING, BYTES, FILE, PATH)


def _target(reader: Reader, words: Span, tool: Value) -> Type | None:
    """The type that `a list of orders` stands for."""
    goal, reach = reader.goal.type, reader.reach
    tree = ELEMENT if is_gson(tool) else NODE
    if words in (("json", "object"), ("JsonObject",)):
        return GSON_OBJECT if is_gson(tool) else tree
    if not words or words == ("object",):
        return goal if goal.is_known and (not is_jdk(goal) or reach.has_elements(goal)) else None
    if _FOR_A_TREE.issuperset(words):
        return goal if reach.index.extends(goal, tree.name) and is_gson(tool) else tree
    if words[0] in ("map", "HashMap", "hashmap"):
        typed = {word for part in goal.args for word in words_in(part.simple_name)}
        typed |= {"of", "from", "to", "and", "int", "less", "than", ","}
        is_said = all(word in typed or word[:-1] in typed or word == "greater" for word in words[1:])
        # `a map of skill name to years` says what the texts and numbers stand for.
        is_glossed = words[1:2] in (("of",), ("from",)) and "to" in words and len(words) <= 7
        is_said |= is_glossed and all(map(is_jdk, goal.args))
        return goal if reach.mapping(goal) and is_said else None if words[1:] else generic("Map", STRING, OBJECT)
    words = words[:-1] if words[1:] and words[-1] in ("object", "instance", "pojo") else words
    words = ("list", "of", *words[:-1]) if words[1:] and words[-1] == "objects" else words
    words = (words[-1], "of", *words[:-1]) if words[1:] and words[-1] in _CONTAINERS else words
    kind, element = (words[0], words[2:]) if words[0] in _CONTAINERS and words[1:2] in ((), ("of",)) else ("", words)
    held = reach.element(goal) or UNKNOWN
    named = class_called(reader, element, held if held.is_known else goal) if element else held
    if named is None or not named.is_known or reach.is_enum(named):
        return None
    if kind or (is_plural(element[-1]) and not named.simple_name.endswith("s")):
        container = _CONTAINERS[kind or "list"]
        return goal if held == named else generic(container, named) if container else named.with_dims(1)
    return None if is_jdk(named) else named


def _token(tool: Value, type_: Type) -> str:
    if not type_.args:
        return f"{type_}.class"
    if is_gson(tool):
        return f"new {GSON}.reflect.TypeToken<{type_}>() {{}}.getType()"
    return f"new {JACKSON}.core.type.TypeReference<{type_}>() {{}}"


def _read(reader: Reader, tool: Value, source: Value, type_: Type) -> str | None:
    code, kind, token = source.code, source.type, _token(tool, type_)
    if is_path_text(source):
        code, kind = f"new {FILE}({code})", FILE
    is_input = _is_input(reader, kind)
    if is_gson(tool):
        if kind in (FILE, PATH):
            code = f"java.nio.file.Files.readString({code}{'.toPath()' * (kind == FILE)})"
        elif kind == BYTES or reader.reach.index.extends(kind, "java.io.InputStream"):
            code = f"new {'String' if kind == BYTES else 'java.io.InputStreamReader'}({code}, {_UTF_8})"
        elif not is_input and not is_gson(source):
            return f"{tool.code}.toJsonTree({code})" if type_ == ELEMENT else None
        return f"{tool.code}.fromJson({code}, {token})"
    code += ".toFile()" * (kind == PATH)
    if type_ == NODE:
        return f"{tool.code}.{'readTree' if is_input else 'valueToTree'}({code})"
    is_loose = reader.reach.mapping(kind) or is_tree(reader, source) or reader.reach.mapping(type_)
    if not is_input and (is_gson(source) or not is_loose or (is_jdk(kind) and reader.reach.mapping(type_))):
        return None
    return f"{tool.code}.{'readValue' if is_input else 'convertValue'}({code}, {token})"


@rule(
    "value",
    f"verb={_READ}|convert~|turn~|map|bind <source?> as|to|into <kind>",
    f"verb={_READ}|get|{MAKE} <kind> from|out_of|in <source>",
    f"<kind> verb={_READ} from <source>",
    f"<source> verb={_READ} as|to|into <kind>",
    f"verb={_READ} <source>",
    f"verb={_READ} <kind>",
    "<source> as|to|into <kind>",
    "<kind> from <source>",
)
def from_json(reader: Reader, verb: str = "", source: Span = (), kind: Span = ()) -> Readings:
    said = reader.reading.tokens.span
    for tool in tools(reader) if _OTHER_FORMATS.isdisjoint(said) else ():
        if not (type_ := _target(reader, without_tool(reader, kind), tool)):
            continue
        for value in _sources(reader, without_tool(reader, source)):
            if any(call in value.code for call in (".fromJson(", ".readTree(", ".readValue(")):
                continue
            is_named = not {"json", "jackson", "gson"}.isdisjoint((*said, *value.words, *words_in(type_.simple_name)))
            is_reading = verb.startswith(("pars", "read", "load", "decod")) or not _is_input(reader, value.type)
            is_meant = is_named or verb.startswith(("deser", "unmar")) or is_tree(reader, value)
            is_meant = (is_meant or bool(tool.uses and verb and is_reading)) and value.type != type_
            if is_meant and (code := _read(reader, tool, value, type_)):
                yield made(code, type_, tool, value, words=_called(reader, type_)).assuming("set phrase")


def _called(reader: Reader, type_: Type) -> tuple[str, ...]:
    element = reader.reach.element(type_)
    *first, last = words_in((element or type_).simple_name)
    return (*first, last + "s" * bool(element))


def _writer(tool: Value, is_pretty: bool) -> str:
    if not is_pretty:
        return tool.code
    if not is_gson(tool):
        return f"{tool.code}.writerWithDefaultPrettyPrinter()"
    return f"{f'{tool.code}.newBuilder()' if tool.uses else f'new {GSON}.GsonBuilder()'}.setPrettyPrinting().create()"


@rule(
    "value",
    f"[{_WRITE}] <value:value> [{_WRITE}] as|to|into|in [pretty={_PRETTY}] json [form=string|text|bytes|format]"
    " <rest?>",
    f"[pretty={_PRETTY}] json [form=string|text|bytes|representation] of|for|from <value:value> <rest?>",
    "pretty=pretty_print|prettify <value:value> [as|to|in] [json] <rest?>",
    f"{_SERIALISE} <value:value> [as|to|into] [form=string|text|bytes] <rest?>",
)
def to_json(reader: Reader, value: Value, rest: Span, pretty: str = "", form: str = "") -> Readings:
    said, rest = reader.reading.tokens.span, tuple(word for word in without_tool(reader, rest) if word != ",")
    is_pretty = " ".join(rest) in (*_PRETTY.replace("_", " ").split("|"), "with indentation", "with pretty printing")
    value = plain(reader, value)
    if ".toJson(" in value.code or ".writeValueAs" in value.code:
        return
    for tool in tools(reader) if value.uses and (is_pretty or not rest) and _OTHER_FORMATS.isdisjoint(said) else ():
        writer, code = _writer(tool, bool(pretty or is_pretty)), value.code
        if value.type == STRING and (pretty or is_pretty):
            code = _read(reader, tool, value, ELEMENT if is_gson(tool) else NODE) or code
        is_bytes = form == "bytes" or (not form and reader.goal.type == BYTES)
        call = f"toJson({code}){f'.getBytes({_UTF_8})' * is_bytes}"
        call = call if is_gson(tool) else f"writeValueAs{'Bytes' if is_bytes else 'String'}({code})"
        if (tool.uses or not {"json", "jackson", "gson"}.isdisjoint(said)) and value.type not in (MAPPER, GSON_TOOL):
            found = made(f"{writer}.{call}", BYTES if is_bytes else STRING, tool, value, words=("json",))
            yield found.assuming("set phrase")


@rule(
    "action",
    f"{_WRITE}|save|store <value:value> [as] [pretty={_PRETTY}] [json] to|into|in [json] <target:value> <rest?>",
)
def write_json(reader: Reader, value: Value, pretty: str, target: Value, rest: Span) -> Readings:
    said, rest = reader.reading.tokens.span, without_tool(reader, rest)
    is_known = set(rest) <= {"as", "in", "json", "format", ",", "pretty", "printed", "indented"}
    is_pretty = bool(pretty) or not {"pretty", "indented"}.isdisjoint(rest)
    is_sink = any(reader.reach.index.extends(target.type, f"java.io.{name}") for name in ("OutputStream", "Writer"))
    for tool in tools(reader) if is_known and value.type not in (STRING, BYTES) and not value.flow else ():
        if (is_sink or target.type in (FILE, PATH)) and ("json" in said or (tool.uses and not is_jdk(value.type))):
            writer, sink = _writer(tool, is_pretty), target.code
            code = f"{writer}.writeValue({sink}{'.toFile()' * (target.type == PATH)}, {value.code});"
            if is_gson(tool):
                path = sink + ".toPath()" * (target.type == FILE)
                code = f"java.nio.file.Files.writeString({path}, {writer}.toJson({value.code}));"
                code = f"{writer}.toJson({value.code}, {sink});" if is_sink else code
            yield statement(code, tool, value, target).assuming("set phrase")


_FIELDS = "[json] [properties|property|fields|field|keys|values|attributes]"
_OPTIONS = [
    (Rule(pattern, list), {MAPPER: jackson, GSON_TOOL: gson})
    for pattern, jackson, gson in (
        (
            f"ignore~|skip~|allow~|tolerate~|not_fail_on|does_not_fail_on|do_not_fail_on unknown|extra {_FIELDS}",
            f"disable({JACKSON}.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)",
            "",
        ),
        (
            f"ignore~|skip~|omit~|exclude~|drop~|leave_out|leaves_out null|nulls {_FIELDS}",
            f"setSerializationInclusion({JACKSON}.annotation.JsonInclude.Include.NON_NULL)",
            "",
        ),
        (f"serialize~|include~|keep~|write~ null|nulls {_FIELDS}", "", "serializeNulls()"),
        (
            "[enable~] pretty_print|pretty_prints|pretty_printing|indent~|indentation [output|json]",
            f"enable({JACKSON}.databind.SerializationFeature.INDENT_OUTPUT)",
            "setPrettyPrinting()",
        ),
        (
            "[use~] snake_case [names|naming|keys|properties|property_names|field_names]",
            f"setPropertyNamingStrategy({JACKSON}.databind.PropertyNamingStrategies.SNAKE_CASE)",
            f"setFieldNamingPolicy({GSON}.FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)",
        ),
        (
            "write~|serialize~ dates as iso [strings|text]",
            f"disable({JACKSON}.databind.SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)",
            "",
        ),
        ("disable~|without|no html escaping", "", "disableHtmlEscaping()"),
    )
]
_A_MAPPER = "mapper|object_mapper|ObjectMapper|objectMapper|json_mapper|jackson_mapper|jackson"


def _options(words: Span, tool: Type) -> str | None:
    """The chained calls for `ignores unknown fields and indents`."""
    parts = [tuple(part.split()) for part in " ".join(words).replace(",", "and").split(" and ")]
    calls = [next((how[tool] for pattern, how in _OPTIONS if pattern.matches(part)), "") for part in parts if part]
    return "".join(f".{call}" for call in calls) if all(calls) else None


@rule("value", f"[{MAKE}] [new] which={_A_MAPPER}|gson [instance] [that|which|with] <options?>")
def new_tool(reader: Reader, which: str, options: Span) -> Readings:
    tool = GSON_TOOL if which == "gson" else MAPPER
    is_new = not any(value.uses for value in tools(reader)) or reader.reading.tokens.span[0] in MAKE.split("|")
    if tool.name in reader.reach.index and is_new and (calls := _options(options, tool)) is not None:
        code = f"new {GSON}.GsonBuilder(){calls}.create()" if calls and tool == GSON_TOOL else f"new {tool}(){calls}"
        yield Value(code, tool, words=("mapper" if tool == MAPPER else "gson",)).assuming("set phrase")


@rule(
    "action",
    f"make|configure|tell|let|have|set_up|set {_A_MAPPER} [to|so_it] <options>",
    f"{_A_MAPPER} should|must <options>",
    f"<options> in|on|for {_A_MAPPER}",
    "<options> when|while|during parsing|reading|deserializing|deserialization|serializing|writing|serialization",
)
def configure(reader: Reader, options: Span) -> Readings:
    for tool in tools(reader):
        if tool.uses and not is_gson(tool) and (calls := _options(options, MAPPER)):
            yield statement(f"{tool.code}{calls};", tool, topic=tool.bare()).assuming("set phrase")


@rule("action", "verb=ignore|skip|omit|allow|do_not|enable|use <options>")
def configure_unsaid(reader: Reader, verb: str, options: Span) -> Readings:
    if any(value.uses and "field" not in value.assumed for value in tools(reader)):
        yield from configure(reader, (*verb.split(), *options))
