"""Short method bodies with what their declarations say about them, for the Latent Predictor Network."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator
from random import Random
from typing import TYPE_CHECKING, Any

from limner.engine.generate.lpn.fields import likeliest_fields
from limner.engine.generate.lpn.methods import (
    body_of,
    class_fields,
    classes_of,
    compact,
    fields_of,
    is_stub,
    renamed,
    statement_count,
)
from limner.engine.java.lexer import TOKEN
from limner.engine.java.syntax import JavaFile
from limner.engine.storage import shipped

if TYPE_CHECKING:
    from limner.engine.training.corpus.project import Project

VERSION = 2
MOST_STATEMENTS = 6
LONGEST_BODY = 260  # characters, without layout
_LONGEST_SOURCE = 1200
_VARIATIONS = 2
_OTHER_NAMES = (
    *("a", "s", "x", "in", "arg", "src", "data", "item", "name", "text", "input", "value", "source", "content"),
    *("subject", "current", "given", "original", "payload", "config", "report", "userInput", "rawValue", "theData"),
)
_GETTER = re.compile(r"return (?:this\.)?(?!(?:this|true|false|null);)[A-Za-z_$][\w$]*;")
_SETTER = re.compile(r"(?:this\.)?[\w$]+=(?!(?:true|false|null);)[A-Za-z_$][\w$]*;(?:return this;)?")


def mine(file: JavaFile, project: Project) -> Iterator[dict[str, Any]]:
    if not project.permissive:
        return
    for members, methods in classes_of(file):
        declared = class_fields(members)
        for method in methods:
            block = method.child_by_field_name("body")
            if block is None or block.end_byte - block.start_byte > _LONGEST_SOURCE or method.has_error:
                continue
            body = body_of(method)
            if len(body) <= LONGEST_BODY and not is_stub(body) and statement_count(block) <= MOST_STATEMENTS:
                fields = fields_of(method, declared)
                yield {**fields._asdict(), "fields": likeliest_fields(fields), "body": body}


def finish(records: list[dict[str, Any]], project: Project) -> Iterable[dict[str, Any]]:
    """A body that a project repeats under one name is kept once, documented if any copy is."""
    by_doc = sorted(records, key=lambda record: bool(record["doc"]))
    return list({(record["name"], record["body"]): record for record in by_doc}.values())


def extra() -> Iterator[dict[str, Any]]:
    """The cookbook: each phrasing of a recipe stands as the Javadoc of a method with no name."""
    random = Random(0)
    for path in sorted(shipped("cookbook").glob("*.toml")):
        for recipe in tomllib.loads(path.read_text("utf-8"))["recipe"]:
            ((_, (method,)),) = classes_of(JavaFile(f"class Recipe {{ {recipe['signature']} {{}} }}"))
            fields, body = fields_of(method, []), compact(recipe["body"])
            for hint in recipe["hints"]:
                record = {**fields._asdict(), "name": "", "doc": hint, "body": body}
                yield record
                yield from (_varied(record, recipe.get("defaults", {}), random) for _ in range(_VARIATIONS))


def _varied(record: dict[str, Any], defaults: dict[str, str], random: Random) -> dict[str, Any]:
    """The recipe as a user might meet it: with other names in another order, and with literals given in the hint."""
    variables = [parameter.rpartition(" ")[::2] for parameter in record["parameters"]]
    taken, types = set(TOKEN.findall(record["body"])), [type_ for type_, _ in variables]
    doc, parameters, changes = record["doc"], [], {}
    for type_, name in variables:
        if name in defaults and random.random() < 0.6:
            changes[name] = compact(defaults[name])
            if type_ in ("String", "int", "long") and random.random() < 0.7:
                text = random.choice(_OTHER_NAMES) + random.choice(("", "", ":", ".txt", "-1", " it"))
                changes[name] = (
                    f'"{text}"' if type_ == "String" else str(random.randrange(2, 10 ** random.randint(1, 3)))
                )
                doc += f" {changes[name]}"
            continue
        other = random.choice(_OTHER_NAMES)
        # Where two have one type, only their names say which goes where.
        if types.count(type_) == 1 and other not in taken and random.random() < 0.6:
            taken.add(other)
            changes[name] = other
        parameters.append(f"{type_} {changes.get(name, name)}")
    if len(set(types)) == len(types):
        random.shuffle(parameters)
    return record | {"doc": doc, "parameters": parameters, "body": renamed(record["body"], changes)}


def is_accessor(body: str) -> bool:
    """Whether a compacted body only returns a variable or stores one in another."""
    return bool(_GETTER.fullmatch(body) or _SETTER.fullmatch(body))
