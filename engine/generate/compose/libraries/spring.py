"""Spring: SQL through a `JdbcTemplate`, and the responses of a controller."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.kinds import generic, held_by, is_jdk
from limner.engine.generate.compose.expressions.arguments import arguments_in
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.phrases import ELSE
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.values import Value, made, statement, text
from limner.engine.generate.hint.link import singular, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box, components, unbox
from limner.engine.java.types import INT, STRING, Type

_JDBC, _HTTP = "org.springframework.jdbc.core", "org.springframework.http"
_ENTITY = f"{_HTTP}.ResponseEntity"
_RUN = "run|execute|query|select|fetch|load|read|get|find|count|update|insert|delete"
_CHANGES = word_set("update insert delete merge")
_AROUND_SQL = word_set("""
    sql query statement for single one all result results row rows value values return and as list of to into from it
    them database db jdbc template jdbcTemplate , affected number count map mapped mapping the
""")
_BEFORE_ARGUMENTS = word_set("with using passing binding for by")
_IN_ARGUMENTS = word_set("as parameter parameters params argument arguments")
_STATUSES = {
    "OK": (200, "ok"),
    "CREATED": (201, ""),
    "ACCEPTED": (202, "accepted"),
    "NO_CONTENT": (204, "noContent"),
    "BAD_REQUEST": (400, "badRequest"),
    "UNAUTHORIZED": (401, ""),
    "FORBIDDEN": (403, ""),
    "NOT_FOUND": (404, "notFound"),
    "CONFLICT": (409, ""),
    "UNPROCESSABLE_ENTITY": (422, ""),
    "TOO_MANY_REQUESTS": (429, ""),
    "INTERNAL_SERVER_ERROR": (500, ""),
    "SERVICE_UNAVAILABLE": (503, ""),
}
_SAID = {
    said: name
    for name, (code, _) in _STATUSES.items()
    for words in [name.lower().replace("_", " ")]
    for said in (str(code), words, f"{code} {words}")
}
_STATUS = f"[http] [status] [code] status={any_of(_SAID)} [status|response]"
_RESPOND = "[respond|reply|answer|send|send_back] [with]"
NEEDS = _ENTITY, f"{_JDBC}.JdbcOperations"


@per_reader
def _template(reader: Reader) -> Value | None:
    return next((v for v in reader.variables if reader.reach.index.extends(v.type, f"{_JDBC}.JdbcOperations")), None)


def _statements(reader: Reader, words: Span) -> Iterator[tuple[Value, Span, list[Value]]]:
    """The SQL, the words about its result, and the values for its placeholders."""
    quoted = [word for word in words if re.match(r'(?i)"(?:select|insert|update|delete|merge|with) ', word)]
    held = [value for value in reader.variables if value.type == STRING and {"sql", "query"} & {*value.words}]
    options = [*map(text, quoted)] or [value for value in held if value.code in words] or held
    if len(options) != 1:
        return
    sql = options[0]
    words = tuple("sql" if word == sql.code else word for word in words)
    for cut in [len(words), *(at for at, word in enumerate(words) if word in _BEFORE_ARGUMENTS)]:
        given = tuple(word for word in words[cut:] if word != "sql" and word not in _IN_ARGUMENTS)
        is_bare = _BEFORE_ARGUMENTS.issuperset(given)
        for arguments in [[]] if is_bare else arguments_in(reader, given, ())[:1]:
            values = [each.value for each in arguments]
            fills = sql.constant is None or sql.code.count("?") == len(values)
            if fills and all(is_jdk(value.type) and not value.flow for value in values):
                yield sql, words[:cut], values


@rule("value", f"verb={_RUN} <words?>")
def queried(reader: Reader, verb: str, words: Span) -> Readings:
    jdbc, goal = _template(reader), reader.goal.type
    if jdbc is None:
        return
    for sql, about, values in _statements(reader, words):
        typed = {word for part in components(goal) for word in words_in(part.simple_name)} | {"int", "integer"}
        if not all(word in _AROUND_SQL | _CHANGES or singular(word) in typed for word in about):
            continue
        rest, element = "".join(f", {value.code}" for value in values), reader.reach.element(goal)
        one = element or held_by(goal) or goal
        how = f"{box(one)}.class" if is_jdk(one) else f"new {_JDBC}.BeanPropertyRowMapper<>({one}.class)"
        if not _CHANGES.isdisjoint((verb, *about, *sql.words, str(sql.constant).lower().partition(" ")[0])):
            code, type_ = f"update({sql.code}{rest})", INT
        elif reader.reach.mapping(one):
            code, type_ = f"queryFor{'List' if element else 'Map'}({sql.code}{rest})", goal
        elif not one.is_known or reader.goal.kind == "none" or not _is_mappable(reader, one):
            continue
        elif one != goal:
            code = f"query{'ForList' * is_jdk(one)}({sql.code}, {how}{rest})" + ".stream().findFirst()" * (not element)
            type_ = generic("List", one) if element else goal
        else:
            code, type_ = f"queryForObject({sql.code}, {how}{rest})", goal
        # The values that the hint leaves out may be what the placeholders wait for.
        unused = [v for v in reader.variables if not v.assumed and v.code not in {jdbc.code, sql.code}]
        is_doubtful = sql.constant is None and unused and not values
        yield jdbc.call(code, type_, sql, *values, words=("rows",)).assuming(
            *("unread result",) * 3 * bool(is_doubtful)
        )


def _is_mappable(reader: Reader, type_: Type) -> bool:
    """Spring fills a bean through its setters."""
    return is_jdk(type_) or any(not method.params for method in reader.reach.constructors(type_))


@rule("action", "delete from <table> where <column> is|=|equals <value:value>")
def deleted(reader: Reader, table: Span, column: Span, value: Value) -> Readings:
    names = (*table, *column)
    are_names = len(names) == 2 and all(name.isascii() and name.isidentifier() for name in names)
    is_a_variable = any(each.code == table[0] for each in reader.variables)
    if (jdbc := _template(reader)) and are_names and not is_a_variable and is_jdk(value.type) and not value.flow:
        code = f'{jdbc.code}.update("delete from {table[0]} where {column[0]} = ?", {value.code});'
        yield statement(code, jdbc, value).assuming("set phrase")


@rule("action", f"verb={_RUN} <words?>")
def updated(reader: Reader, verb: str, words: Span) -> Readings:
    for value in filter(None, queried(reader, verb, words)) if reader.goal.kind == "none" else ():
        yield statement(f"{value.code};", value) if ".update(" in value.code else None


@rule(
    "value",
    "count|number_of|how_many [all] rows|records [are] in|of <table> table",
    "count|number_of|how_many [all] rows|records [are] in|of table <table>",
)
def rows_counted(reader: Reader, table: Span) -> Readings:
    name = table[0].strip('"')
    is_variable = any(value.code == name and value.type == STRING for value in reader.variables)
    if (jdbc := _template(reader)) and len(table) == 1 and name.isidentifier() and not is_variable:
        type_ = box(reader.goal.type if unbox(reader.goal.type).name == "long" else INT)
        yield jdbc.call(f'queryForObject("select count(*) from {name}", {type_}.class)', type_, words=("count",))


def _has_optional(reader: Reader) -> bool:
    return any(held_by(value.type) for value in reader.variables)


def _response(status: str, body: str = "") -> str:
    name = _SAID[status]
    if name == "OK" and body:
        return f"{_ENTITY}.ok({body})"
    factory = "" if body and name in ("NOT_FOUND", "NO_CONTENT") else _STATUSES[name][1]
    start = f"{factory}()" if factory else f"status({_HTTP}.HttpStatus.{name})"
    return f"{_ENTITY}.{start}.{f'body({body})' if body else 'build()'}"


@rule(
    "value",
    f"{_RESPOND} {_STATUS}",
    f"{_RESPOND} {_STATUS} [,] with|and|containing [body|message] <body:value> [as|in] [body]",
    f"{_RESPOND} <body:value> [,] with|and|as {_STATUS}",
    f"wrap <body:value> in {_STATUS}",
)
def response(reader: Reader, status: str, body: Value | None = None) -> Readings:
    type_, body = reader.reach.place.return_type, body and plain(reader, body)
    lacks_body = not body and _SAID[status] == "OK" and any(arg.name != "java.lang.Void" for arg in type_.args)
    if (
        type_.name == _ENTITY
        and not (lacks_body and _has_optional(reader))
        and not (body and body.type.name == _ENTITY)
    ):
        found = made(_response(status, body.code if body else ""), type_, *filter(None, [body]), words=("response",))
        yield found.assuming("set phrase", "set phrase")


@rule("value", f"{_RESPOND} created|201|201_created at|with [location] <place:value> [with|and] <words?>")
def created(reader: Reader, place: Value, words: Span) -> Readings:
    type_ = reader.reach.place.return_type
    if type_.name == _ENTITY and place.type.name == "java.net.URI":
        start = made(f"{_ENTITY}.created({place.code})", type_, place).assuming("set phrase", "set phrase")
        yield from (start.call(f"body({body.code})", type_, body) for body in reader.values(words))
        yield None if words else start.call("build()", type_)


@rule("action", f"respond|reply|answer [with] {_STATUS} [with] <words?>")
def respond(reader: Reader, status: str, words: Span) -> Readings:
    for body in reader.values(words) if words else [None]:
        for value in filter(None, response(reader, status, body)):
            yield statement(f"return {value.code};", value, jumps=True)


@rule(
    "value",
    f"{_RESPOND} [200|ok|200_ok] [with] <found:value> [if|when] [it] [is] [present|found] [,] or|{ELSE} [return]"
    f" {_STATUS} [if_missing|if_empty|if_absent|if_not]",
    f"{_RESPOND} 200|ok|200_ok if|when <found:value> [is] present|found|exists [,] or|{ELSE} [return] {_STATUS}",
)
def response_if_found(reader: Reader, found: Value, status: str) -> Readings:
    type_ = reader.reach.place.return_type
    if type_.name == _ENTITY and held_by(found.type):
        code = f"map({_ENTITY}::ok).orElseGet(() -> {_response(status)})"
        yield found.call(code, type_, words=("response",)).assuming("set phrase", "set phrase")
