"""A comment's tags, from the facts and the signature."""

from __future__ import annotations

from typing import NamedTuple

from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.tags.parameters import parameter_texts, type_parameter_texts
from limner.engine.comment.tags.results import returned_by
from limner.engine.comment.tags.throws import thrown_by


class Tag(NamedTuple):
    """`text` has code between backticks. `name` is a parameter, `<T>` or an exception; else empty."""

    kind: str
    name: str
    text: str


def tags_of(body: Body, facts: Facts, summary: str) -> list[Tag]:
    node, own = body.node, body.own
    thrown = thrown_by(node, facts)
    parameters = [*type_parameter_texts(node, own), *parameter_texts(body, facts)]
    tags = [Tag("param", name, text) for name, text in parameters]
    if own.kind == "method" and own.returns != "void":
        tags.append(Tag("return", "", returned_by(body, facts, summary)))
    tags += [Tag("throws", name, text) for name, text in thrown]
    return tags + [Tag("deprecated", "", fact.text) for fact in facts.of(Kind.DEPRECATED)]
