"""A comment's tags, from the syntax tree."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.conditions import Conditions
from limner.engine.comment.phrases import this
from limner.engine.comment.tags.parameters import parameter_texts, type_parameter_texts
from limner.engine.comment.tags.results import returned_by
from limner.engine.comment.tags.throws import thrown_by
from limner.engine.java.resolve.resolver import Resolver


class Tag(NamedTuple):
    """`text` has code between backticks. `name` is a parameter, `<T>` or an exception; empty for `return`."""

    kind: str
    name: str
    text: str


def tags_of(node: Node, own: Declaration, summary: str, resolver: Resolver) -> list[Tag]:
    runs = own.family != "type"
    conditions = Conditions(node.child_by_field_name("body") if runs else None, this(own.owner))
    thrown = thrown_by(node, conditions, resolver) if runs else []
    parameters = [*type_parameter_texts(node, own), *parameter_texts(node, own, [text for _, text in thrown])]
    tags = [Tag("param", name, text) for name, text in parameters]
    if own.kind == "method" and own.returns != "void":
        tags.append(Tag("return", "", returned_by(node, own, summary, conditions, resolver)))
    return tags + [Tag("throws", name, text) for name, text in thrown]
