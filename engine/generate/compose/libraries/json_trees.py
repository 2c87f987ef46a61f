"""Reading and building JSON trees: Jackson's nodes and Gson's objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile, product

from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, LONG, is_boolean, is_number
from limner.engine.generate.compose.libraries.json_tools import (
    ELEMENT,
    GSON,
    GSON_OBJECT,
    JACKSON,
    NODE,
    OBJECT_NODE,
    is_gson,
    is_tree,
    tools,
)
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.phrases import MAKE
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.values import CHOICE, Value, made, negated, statement, text
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.parse import string_literal
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.generics import unbox
from limner.engine.java.types import BOOLEAN, INT, STRING, Type

_FIELD = "field|property|attribute|key|member"
_TYPES = {"text": STRING, "string": STRING, "int": INT, "integer": INT, "long": LONG, "double": DOUBLE}
_TYPES |= {"boolean": BOOLEAN, "decimal": DECIMAL, "BigDecimal": DECIMAL}
# How Jackson and Gson give a leaf as each type.
_LEAVES = {
    STRING: ("asText", "getAsString"),
    INT: ("asInt", "getAsInt"),
    LONG: ("asLong", "getAsLong"),
    DOUBLE: ("asDouble", "getAsDouble"),
    BOOLEAN: ("asBoolean", "getAsBoolean"),
    DECIMAL: ("decimalValue", "getAsBigDecimal"),
}
_MISSING = "if|when [it] [is] missing|absent|not_there|not_present|not_set"
_NESTED = Rule(f"<inner> [{_FIELD}] [nested] under|inside|in|of|within <outer> [{_FIELD}|object] <rest?>", list)
NEEDS = NODE.name, ELEMENT.name


@per_reader
def _trees(reader: Reader) -> list[Value]:
    """Those at hand; else that of a text which is called JSON."""
    found = [value for value in reader.subjects if is_tree(reader, value)]
    texts = [value for value in reader.subjects if value.type == STRING and "json" in value.words]
    for value, tool in product(texts, tools(reader)[:1]) if texts and not found else ():
        found.append(_parsed(value, tool).assuming("converted"))
    return found


def _parsed(source: Value, tool: Value) -> Value:
    code = f"fromJson({source.code}, {GSON_OBJECT}.class)" if is_gson(tool) else f"readTree({source.code})"
    return tool.call(code, GSON_OBJECT if is_gson(tool) else NODE, source)


def _keys(reader: Reader, words: Span) -> list[Value]:
    """Of `"a"`, `a.b` or a variable that holds the key. Empty for any other words."""
    if len(words) == 1 and words[0].startswith('"'):
        return [text(f'"{part}"') for part in words[0][1:-1].split(".")]
    if any(word != "'s" for word in words[1::2]) or len(words) % 2 == 0:
        return []
    held = [value for value in reader.variables if (value.code,) == words and value.type == STRING]
    if held and {"key", "field", "property", "path"} & {*held[0].words}:
        return held
    is_plain = all(is_word(word) and word not in FUNCTION_WORDS for word in words[::2])
    return [text(string_literal(word)) for word in words[::2]] if is_plain else []


def _object(tree: Value) -> str:
    return tree.code + ".getAsJsonObject()" * (tree.type == ELEMENT)


def _leaf(tree: Value, keys: list[Value], type_: Type, default: Value | None) -> Value | None:
    called = words_in(str(keys[-1].constant or "value")) or ("value",)
    parts, how = (tree, *keys, *filter(None, [default])), _LEAVES.get(unbox(type_))
    if not is_gson(tree):
        code = tree.code + "".join(f".path({key.code})" for key in keys)
        if how is None:
            return None if default else made(code, NODE, *parts, words=called)
        return made(f"{code}.{how[0]}({default.code if default else ''})", unbox(type_), *parts, words=called)
    holder = _object(tree) + "".join(f".getAsJsonObject({key.code})" for key in keys[:-1])
    code = f"{holder}.get({keys[-1].code})"
    if how is None:
        return None if default else made(code, ELEMENT, *parts, words=called)
    if default:
        code = f"{holder}.has({keys[-1].code}) ? {code}.{how[1]}() : {default.code}"
        return made(code, unbox(type_), *parts, words=called, binding=CHOICE) if len(keys) == 1 else None
    return made(f"{code}.{how[1]}()", unbox(type_), *parts, words=called)


def _fields(reader: Reader, words: Span, is_marked: bool) -> Iterator[tuple[Value, list[Value]]]:
    """A bare word is a key only if the hint says so somehow: any word at all could be one."""
    if nested := _NESTED.matches(words):
        match = min(nested, key=lambda match: len(match["inner"] + match["outer"]))
        if len(match["inner"]) == 1 == len(match["outer"]) and match["inner"][0][0] == match["outer"][0][0] == '"':
            words = (f"{match['outer'][0][:-1]}.{match['inner'][0][1:]}", "field", *match["rest"])
    cut = next((at for at, word in enumerate(words) if word in ("of", "from", "in", "under")), len(words))
    path = tuple(word for word in words[:cut] if word not in (*_FIELD.split("|"), "nested", "value")) or words[:cut]
    trees = _trees(reader)
    if owner := words[cut + 1 :]:
        is_vague = set(owner) <= {"json", "object", "node", "tree"}
        trees = trees if is_vague else [value for value in reader.values(owner) if is_tree(reader, value)]
    elif path[1:2] == ("'s",) and (named := [tree.bare() for tree in trees if tree.code == path[0]]):
        trees, path = named, path[2:]
    is_variable = len(path) == 1 and any(value.code == path[0] and value.type != STRING for value in reader.variables)
    # A quoted text beside a JSON text is more often to be looked for or added than a key.
    trees = [tree for tree in trees if "converted" not in tree.assumed or is_marked or path != words]
    is_variable = is_variable or any(path[:1] == (value.code,) for value in reader.variables if path[1:])
    if path and not is_variable and (is_marked or path != words or len(path) > 1 or path[0].startswith('"')):
        yield from ((tree, keys) for tree in trees if (keys := _keys(reader, path)))


@rule(
    "value",
    "<words>",
    f"<words> [,] as kind={'|'.join(_TYPES)} [value]",
    f"kind={'|'.join(_TYPES)} value|field [of] <words>",
    "kind=text|string of <words>",
    f"<words> kind={'|'.join(_TYPES)}",
    f"<words> [as] [kind={'|'.join(_TYPES)}] [,] [or] <default:value> {_MISSING}",
    f"<words> [as] [kind={'|'.join(_TYPES)}] [,] or|default|defaulting_to|default_to|with_default <default:value>",
)
def field(reader: Reader, words: Span, kind: str = "", default: Value | None = None) -> Readings:
    is_quoted = len(words) == 1 and not kind and not default and words != reader.reading.tokens.span[-1:]
    for tree, keys in _fields(reader, words, bool(kind or default)) if _trees(reader) and not is_quoted else ():
        goal = reader.goal.type
        type_ = _TYPES.get(kind) or (default.type if default and unbox(goal) not in _LEAVES else goal)
        if not default or (default := fit(reader, default, type_)):
            leaf = _leaf(tree, keys, type_, default)
            yield leaf and leaf.assuming(*("unusual",) * (len(words) == 1 and not kind))


@rule(
    "test",
    f"[does] [denied=not] has|have|contain~ [denial=no] [{_FIELD}] [called|named] <words> [{_FIELD}]",
    f"[is] denied=missing|lacks|without [{_FIELD}] <words> [{_FIELD}]",
)
def has_field(reader: Reader, subject: Value, words: Span, denied: str, denial: str = "") -> Readings:
    if _trees(reader) and is_tree(reader, subject) and len(keys := _keys(reader, words)) == 1:
        found = made(f"{_object(subject)}.has({keys[0].code})", BOOLEAN, subject, *keys)
        yield negated(found) if denied or denial else found


def _entries(reader: Reader, words: Span) -> list[tuple[Value, Value]]:
    """Of `name and age`, or `"id" set to 7`. Empty unless each part is understood."""
    entries = []
    parts: list[Span] = [()]
    for word in words:
        parts[-1:] = [parts[-1], ()] if word in (",", "and") else [(*parts[-1], word)]
    for part in filter(None, parts):
        rest = tuple(dropwhile(("set", "to", "=", ":", "as", "of", "field").__contains__, part[1:]))
        named = [] if part[0].startswith('"') else reader.values(part)
        pairs = [(text(string_literal(camel_case(v.words))), v) for v in named if v.uses and v.words]
        pairs += [(key, value) for key in _keys(reader, part[:1])[:1] for value in reader.values(rest)]
        pairs = [
            pair for pair in pairs if pair[1].type == STRING or is_number(pair[1].type) or is_boolean(pair[1].type)
        ]
        if not pairs:
            return []
        entries.append(min(pairs, key=lambda pair: pair[1].cost))
    return entries


@rule(
    "value",
    f"[{MAKE}] [new|empty] json_object|object_node|json_node|ObjectNode|JsonObject [with|containing|holding|from]"
    " [fields|properties] <words?> [fields|properties]",
)
def new_object(reader: Reader, words: Span) -> Readings:
    entries = _entries(reader, words) if tools(reader) else []
    parts = [part for entry in entries for part in entry]
    for tool in (
        tools(reader) if entries or (not words and not any(is_tree(reader, v) for v in reader.variables)) else ()
    ):
        if is_gson(tool):
            name = reader.unused_name("json", "object")
            lines = [f"{name}.addProperty({key.code}, {value.code});" for key, value in entries]
            found = made(name, GSON_OBJECT, tool, *parts, words=("json",))
            found = found._replace(setup=(f"{GSON_OBJECT} {name} = new {GSON_OBJECT}();", *lines))
        else:
            calls = "".join(f".put({key.code}, {value.code})" for key, value in entries)
            found = made(f"{tool.code}.createObjectNode(){calls}", OBJECT_NODE, tool, *parts, words=("node",))
        yield found.assuming("set phrase")


@rule("action", f"put|add|set [{_FIELD}] <words> in|into|on|to <tree:value>")
def put(reader: Reader, words: Span, tree: Value) -> Readings:
    if tree.type in (OBJECT_NODE, GSON_OBJECT) and (entries := _entries(reader, words)):
        lines = [f"{tree.code}.{'addProperty' if is_gson(tree) else 'put'}({k.code}, {v.code});" for k, v in entries]
        parts = (part for entry in entries for part in entry)
        yield statement("\n".join(lines), tree, *parts, topic=tree.bare()).assuming("set phrase")


@rule("action", f"put|add|store|set <words> in|into|on|to <tree:value> under|as|with [{_FIELD}] <key>")
def put_under(reader: Reader, words: Span, tree: Value, key: Span) -> Readings:
    if len(key) == 1 and key[0].startswith('"') and {",", "and"}.isdisjoint(words):
        yield from (found and found.assuming("set phrase") for found in put(reader, (*key, *words), tree))


@rule("value", "parse~|read <source:value> [as_json] [,] and|then get|read|extract|return|take|pull_out <words>")
def parsed_field(reader: Reader, source: Value, words: Span) -> Readings:
    imports = [entry.name for entry in reader.reach.place.resolver.outline.imports]
    is_meant = any(name.startswith((JACKSON, GSON)) for name in imports) and source.type == STRING
    for tool in tools(reader)[:1] if is_meant else ():
        tree = _parsed(source, tool)
        inner = reader.following(statement("", topic=tree))
        yield from (value.after(source) for value in inner.values(words) if value.code.startswith(tree.code))


@rule(
    "action",
    f"remove|delete|drop|strip [{_FIELD}] <words> [{_FIELD}|fields]",
    f"remove|delete|drop|strip <words> [{_FIELD}|fields] from <tree:value>",
)
def remove(reader: Reader, words: Span, tree: Value | None = None) -> Readings:
    is_key = words[0].startswith('"') or not set(_FIELD.split("|")).isdisjoint(reader.reading.tokens.span)
    for each in [tree] if tree else _trees(reader):
        if each.type in (OBJECT_NODE, GSON_OBJECT) and each.code.isidentifier() and is_key:
            said = [word for word in words if word not in (",", "and")]
            keys = [key for word in said if "." not in word for key in _keys(reader, (word,))]
            if len(keys) == len(said) and (len(words) == 1 or all(word.startswith('"') for word in said)):
                code = "\n".join(f"{each.code}.remove({key.code});" for key in keys)
                yield statement(code, each, topic=each.bare()).assuming("set phrase")


@rule(
    "value", "number_of|count|how_many [elements|items|entries] [are] in <words> array", "size|length of <words> array"
)
def array_size(reader: Reader, words: Span) -> Readings:
    for tree, keys in _fields(reader, words, True) if _trees(reader) else ():
        if array := _leaf(tree, keys, NODE, None):
            yield array.call("getAsJsonArray().size()" if is_gson(tree) else "size()", INT, words=("size",))
