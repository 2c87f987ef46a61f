"""The query that Spring Data derives from the name of a repository's method."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.comment.declarations import describe, owner_of
from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.name_sentence import given
from limner.engine.comment.phrases import head_of, is_adjective, noun, plural, type_noun

_REPOSITORY = re.compile(r"\w*Repository<\s*([\w.]+)\s*,\s*([\w.]+)\s*>")
_NAME = re.compile(
    r"(find|read|get|query|search|stream|count|exists|delete|remove)\w*?(?:(?:First|Top)(\d*)\w*?)?By(\w*?)"
    r"(AllIgnoreCase)?(?:OrderBy(\w+?)(Asc|Desc)?)?"
)
_OPERATORS = {
    "Between": "is between {} and {}",
    "LessThanEqual": "is at most {}",
    "LessThan": "is less than {}",
    "GreaterThanEqual": "is at least {}",
    "GreaterThan": "is greater than {}",
    "After": "is after {}",
    "Before": "is before {}",
    "NotNull": "is not `null`",
    "Null": "is `null`",
    "NotEmpty": "is not empty",
    "Empty": "is empty",
    "NotLike": "does not match {}",
    "Like": "matches {}",
    "StartingWith": "starts with {}",
    "StartsWith": "starts with {}",
    "EndingWith": "ends with {}",
    "EndsWith": "ends with {}",
    "NotContaining": "does not contain {}",
    "Containing": "contains {}",
    "Contains": "contains {}",
    "NotIn": "is not among {}",
    "In": "is among {}",
    "Not": "is not {}",
    "True": "is `true`",
    "False": "is `false`",
    "Equals": "is {}",
    "": "is {}",
}
_CRITERION = re.compile(rf"(\w+?)(?:Is)?({'|'.join(_OPERATORS)})(IgnoreCase)?")
_MANY = ("List", "Set", "Collection", "Iterable", "Stream", "Page", "Slice", "Flux")


def entity_of(supertypes: tuple[str, ...]) -> tuple[str, str] | None:
    """The types of a repository's entities and of their IDs."""
    found = next(filter(None, map(_REPOSITORY.fullmatch, supertypes)), None)
    return (found[1], found[2]) if found else None


def query_facts(body: Body) -> Iterator[Fact]:
    own, file = body.own, body.resolver.file
    name, owner = _NAME.fullmatch(own.name), owner_of(file, body.node)
    if not name or body.block or not owner or "@Query" in own.modifiers:
        return
    entity = entity_of(describe(file, owner, None).supertypes)
    restriction = _restriction(body, name[3]) if entity else None
    if not entity or restriction is None:
        return
    verb, limit, order = name[1], name[2], name[5]
    one = type_noun(entity[0])
    many = plural(one) + restriction + ", ignoring case" * bool(name[4])
    one += restriction + ", ignoring case" * bool(name[4])
    is_simple = order and not re.search("(?:Asc|Desc)[A-Z]", order)
    sorting = f", sorted by {noun(order)}{' in descending order' * (name[6] == 'Desc')}" if is_simple else ""
    if verb in ("delete", "remove"):
        yield Fact.at(body.node, Kind.CHANGES, f"deletes the {many}")
    elif verb == "count":
        yield Fact.at(body.node, Kind.RETURNS, f"the number of {many}")
    elif verb == "exists":
        yield Fact.at(body.node, Kind.TRUE_IF, f"there is any {one}")
    elif head_of(own.returns) in _MANY and limit != "":
        page = "a page of " * (head_of(own.returns) in ("Page", "Slice"))
        yield Fact.at(body.node, Kind.RETURNS, f"{page}the {f'first {limit} ' if limit else ''}{many}{sorting}")
    elif entity[0] in own.returns:
        absent = ", or an empty `Optional` if there is none" * (head_of(own.returns) == "Optional")
        yield Fact.at(body.node, Kind.RETURNS, f"the {'first ' * (limit is not None)}{one}{sorting}{absent}")


def _restriction(body: Body, criteria: str) -> str | None:
    """None unless the criteria use up the parameters."""
    parameters = [p for p in body.own.parameters if head_of(p.type) not in ("Pageable", "Sort", "Limit", "Class")]
    arguments, said = [given(parameter, parameters) for parameter in parameters], ""
    for place, piece in enumerate(re.split("(?<=[a-z0-9])(And|Or)(?=[A-Z])", criteria) if criteria else ()):
        found = _CRITERION.fullmatch(piece)
        if place % 2:
            said += f" {piece.lower()}"
            continue
        if not found or len(arguments) < (count := _OPERATORS[found[2]].count("{}")):
            return None
        field, test = noun(found[1]), _OPERATORS[found[2]].format(*arguments[:count])
        flag = " flag" * is_adjective(field.rpartition(" ")[2])
        said += f" whose {field}{flag} {test}{' (ignoring case)' * bool(found[3])}"
        del arguments[:count]
    return None if arguments else said
