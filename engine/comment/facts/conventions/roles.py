"""A type's role, from its annotations, supertypes and members."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from limner.engine.comment.declarations import describe, modifiers_of, parameters_of, type_text
from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.conventions.annotations import annotations_of, paths_of
from limner.engine.comment.facts.conventions.queries import entity_of
from limner.engine.comment.facts.conventions.subjects import is_test
from limner.engine.comment.facts.expressions.narrator import Narrator
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.facts.gist import member_gist
from limner.engine.comment.phrases import (
    agreeing,
    code,
    head_of,
    indefinite,
    is_plural,
    is_surely_thing,
    listed,
    name_words,
    thing,
    thing_named,
)
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of

_MOST_NAMED = 4
_STEREOTYPES = {
    "SpringBootApplication": "the entry point of the Spring Boot application",
    "RestControllerAdvice": "advice that applies to every controller",
    "ControllerAdvice": "advice that applies to every controller",
    "RestController": "a REST controller",
    "Controller": "a Spring MVC controller",
    "Path": "a JAX-RS resource",
    "Configuration": "a Spring configuration class",
    "Service": "a Spring service",
    "Component": "a Spring component",
    "Aspect": "an aspect",
    "Entity": "a JPA entity",
    "Embeddable": "an embeddable JPA value",
    "MappedSuperclass": "a base class for JPA entities",
}
_MARKERS = ("Serializable", "Cloneable", "Object")
_ROUTINE = ("toString", "hashCode", "equals", "clone", "compareTo")
_TARGETS = {"TYPE": "types", "METHOD": "methods", "FIELD": "fields", "PARAMETER": "parameters"}
_TARGETS |= {"CONSTRUCTOR": "constructors", "ANNOTATION_TYPE": "annotations", "TYPE_USE": "uses of types"}


def some(names: list[str], joint: str = "and") -> str:
    names = list(dict.fromkeys(names))
    if len(names) <= _MOST_NAMED:
        return listed(names, joint)
    return f"{', '.join(names[: _MOST_NAMED - 1])} {joint} {len(names) - _MOST_NAMED + 1} more"


class _Members:
    def __init__(self, node: Node) -> None:
        inside = parts(node.child_by_field_name("body"))
        inside += [each for part in inside if part.type == "enum_body_declarations" for each in parts(part)]
        self.all = inside
        self.methods = [part for part in inside if part.type == "method_declaration"]
        self.offered = [
            part for part in self.methods if "private" not in modifiers_of(part) and name_of(part) not in _ROUTINE
        ]
        fields = [part for part in inside if part.type in ("field_declaration", "constant_declaration")]
        self.constants = [part for part in fields if "static" in modifiers_of(part) or part.type[0] == "c"]
        self.state = [
            name_of(declarator)
            for part in fields
            if part not in self.constants
            for declarator in part.children_by_field_name("declarator")
        ]

    def names(self, annotation: str = "") -> list[str]:
        return [code(name_of(part)) for part in self.offered if not annotation or annotation in modifiers_of(part)]


def role_facts(body: Body) -> Iterator[Fact]:
    members = _Members(body.node)
    if said := _by_kind(body, members) or _by_annotation(body, members) or _by_members(body, members):
        yield Fact.at(body.node, Kind.ROLE, said)


def _held(names: list[str]) -> str:
    said = [thing_named(name) for name in names]
    is_prose = all(said) and all(is_surely_thing(name_words(name)) for name in names) and len(names) <= _MOST_NAMED
    return some(list(map(indefinite, said)) if is_prose else list(map(code, names)))


def _named(name: str) -> str:
    """A type's name as a noun phrase, if it is short and surely one."""
    words = name_words(name)
    return thing(words, name) if len(words) <= _MOST_NAMED and is_surely_thing(words) else ""


def _by_kind(body: Body, members: _Members) -> str:
    own = body.own
    named = _named(own.name)
    if own.kind == "enum" and (constants := [code(name_of(p)) for p in members.all if p.type == "enum_constant"]):
        if named and 1 < len(constants) <= _MOST_NAMED and not is_plural(named):
            return f"{indefinite(named)}: {some(constants, 'or')}"
        return f"an enumeration with the {'constants' if constants[1:] else 'constant'} {some(constants)}"
    if own.kind == "record" and own.parameters:
        return f"a record of {_held([parameter.name for parameter in own.parameters])}"
    if own.kind == "annotation":
        target = annotations_of(body.node).get("Target")
        places = (
            [_TARGETS.get(text_of(value).rpartition(".")[2], "") for value in target.get("value")] if target else []
        )
        return f"an annotation for {listed(places)}" if places and all(places) else ""
    if own.kind == "interface" and (entity := entity_of(own.supertypes)):
        return f"a repository of {code(entity[0])} entities, with {code(entity[1])} IDs"
    tests = [code(name_of(m)) for m in members.methods if is_test(m, own.name, body.resolver.file.text)]
    return _test_class(body, tests) if tests else _exception(body)


def _test_class(body: Body, tests: list[str]) -> str:
    subject = re.sub(r"^Test(?=[A-Z])|(?:Unit|Integration)?(?:Tests?|TestCase|IT)$", "", body.own.name)
    is_class = subject != body.own.name and re.search(rf"\b{re.escape(subject)}\b", text_of(body.node))
    opening = f"tests of {code(subject)}," if subject and is_class else "a test class"
    if len(tests) > 2:
        return f"{opening} with {len(tests)} test methods, such as {listed(tests[:2])}"
    return f"{opening} with the test {'methods' if tests[1:] else 'method'} {listed(tests)}"


def _exception(body: Body) -> str:
    resolver, written = body.resolver, next(iter(parts(child_of_type(body.node, "superclass"))), None)
    parent = resolver.type_named(written)
    if not resolver.index.extends(parent, "java.lang.Exception"):
        return ""
    said = "an unchecked" if resolver.index.extends(parent, "java.lang.RuntimeException") else "a checked"
    cause = cause_named(body.own.name)
    if not cause and parent.name in ("java.lang.Exception", "java.lang.RuntimeException"):
        return f"{said} exception"
    return f"{said} exception" + (
        f" that signals that {cause}" if cause else f" that extends {code(type_text(written))}"
    )


def cause_named(exception: str) -> str:
    """The clause that an exception's name spells out; empty if it does not."""
    words = name_words(exception.removesuffix("Exception"))
    forms: dict[tuple[str, ...], str] = {
        ("not", "found"): "is not found",
        ("already", "exists"): "already exists",
        ("not", "supported"): "is not supported",
        ("not", "allowed"): "is not allowed",
    }
    if words[-2:] in forms and (topic := thing(words[:-2], exception)):
        return f"the {topic} {forms[words[-2:]]}"
    if words[:2] == ("no", "such") and (topic := thing(words[2:], exception)):
        return f"there is no such {topic}"
    states = ("invalid", "unknown", "unsupported", "missing", "malformed", "insufficient", "illegal", "expired")
    if words and words[0] in states and (topic := thing(words[1:], exception)):
        return agreeing(f"the {topic}", f"is {words[0]}")
    return ""


def _by_annotation(body: Body, members: _Members) -> str:
    annotations = annotations_of(body.node)
    name = next((name for name in _STEREOTYPES if name in annotations), "")
    if not name or (name.endswith("Advice") and annotations[name].values):
        return ""
    said = _STEREOTYPES[name]
    if name in ("RestController", "Controller", "Path"):
        prefixes = [path for path in paths_of(body, annotations) or () if path]
        paths = [path for method in members.methods for path in paths_of(body, annotations_of(method)) or () if path]
        if prefixes or paths:
            where = "under" if prefixes else "to"
            return f"{said} that handles requests {where} {some([code(path) for path in prefixes or paths])}"
    if name == "Configuration" and (beans := members.names("@Bean")):
        return f"{said} that defines the {'beans' if beans[1:] else 'bean'} {some(beans)}"
    if "JPA" in said:
        table = annotations["Table"].get("name") if "Table" in annotations else []
        stored = f", stored in the table {code(text)}," if table and (text := body.text_constant(table[0])) else ""
        return f"{said}{stored} with {_held(members.state)}" if members.state else said + stored.rstrip(",")
    return f"{said} that offers {some(members.names())}" if members.offered and "entry" not in said else said


def _main_work(body: Body, members: _Members) -> str:
    """What the longest method does says more of a small class than a list of its members."""
    methods = [method for method in members.offered if "@Override" in modifiers_of(method)] or members.offered
    method = max(methods, key=lambda each: each.end_byte - each.start_byte, default=None)
    if method is None or len(methods) > _MOST_NAMED or [name_of(m) for m in members.methods].count(name_of(method)) > 1:
        return ""
    member = Body(method, describe(body.resolver.file, method, body.node), body.resolver)
    work = member_gist(Narrator(member, prose=False))
    return work and f"whose {code(name_of(method))} method {work}"


def _by_members(body: Body, members: _Members) -> str:
    own, offered = body.own, members.names()
    parents = [code(kind.partition("<")[0]) for kind in own.supertypes if head_of(kind) not in _MARKERS]
    named = _named(own.name)
    if own.kind == "interface":
        extending = f" that extends {some(parents)}" if parents else ""
        if offered:
            return f"an interface{extending} {'and' if parents else 'that'} declares {some(offered)}"
        return f"an interface{extending}" if parents else ""
    if own.kind != "class":
        return ""
    if parents:
        relation = "subclass" if child_of_type(body.node, "superclass") else "implementation"
        kind = indefinite(f"{'abstract ' * ('abstract' in own.modifiers)}{relation}")
        whole = f"{kind} of {parents[0] if relation == 'subclass' else some(parents)}"
        if work := _main_work(body, members):
            return f"{whole} {work}"
        if overridden := members.names("@Override") if relation == "subclass" else []:
            return f"{whole} that overrides {some(overridden)}"
        if members.state and (not offered or (relation != "subclass" and len(members.state) <= _MOST_NAMED)):
            return f"{whole} that holds {_held(members.state)}"
        return f"{whole} that defines {some(offered)}" if offered else whole
    is_static = all("static" in modifiers_of(method) for method in members.methods) and not members.state
    if is_static and offered:
        is_program = offered == ["`main`"]
        if len(offered) == 1 and (work := _main_work(body, members)):
            return f"{'a program' if is_program else 'a utility class'} {work}"
        return (
            "a program with a `main` method"
            if is_program
            else f"a utility class with the static {'methods' if len(set(offered)) > 1 else 'method'} {some(offered)}"
        )
    if is_static and members.constants and not members.methods:
        names = [code(name_of(d)) for field in members.constants for d in field.children_by_field_name("declarator")]
        return f"a holder of the static {'fields' if names[1:] else 'field'} {some(names)}"
    built = [m for m in members.offered if name_of(m) == "build" and not parameters_of(m)]
    if built and own.name.endswith("Builder"):
        return f"a builder of {code(head_of(type_text(built[0].child_by_field_name('type'))))} objects"
    subject = indefinite(named) if named and not is_plural(named) else "a class"
    is_data = all(re.match("(?:get|set|is)[A-Z]", name_of(m)) or name_of(m) in members.state for m in members.offered)
    if is_data and members.state:
        return f"{subject} {'of' if subject.endswith('holder') else 'that holds'} {_held(members.state)}"
    if len(members.offered) == 1 and (work := _main_work(body, members)):
        return f"{subject} {work}"
    return f"{subject} with the {'methods' if len(set(offered)) > 1 else 'method'} {some(offered)}" if offered else ""
