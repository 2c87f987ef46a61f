"""`@Builder` on a class, a record, a constructor or a method, and `@SuperBuilder`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from limner.engine.java.lombok.members import assignable_fields
from limner.engine.java.lombok.target import (
    STUB,
    Options,
    Target,
    Variable,
    angled,
    capitalised,
    modifiers_of,
    type_parameters_of,
)
from limner.engine.java.syntax import name_of, parts, text_of
from limner.engine.java.text import Edit

_PLURALS = (("children", "child"), ("ies", "y"), ("(ss|us|x|ch|sh)es", r"\1"), ("s", ""))
_WILDCARD = re.compile(r"^\?\s*extends\s+")


def builder_members(target: Target) -> list[Edit]:
    edits = []
    if "SuperBuilder" in target.annotations:
        edits += _super_builder(target, target.annotations["SuperBuilder"])
    for node in (target.node, *target.members):
        is_buildable = node is target.node or node.type.endswith(("constructor_declaration", "method_declaration"))
        if is_buildable and "Builder" in (annotations := target.annotations_of(node)):
            edits += _builder(target, node, annotations["Builder"])
    return edits


def _builder(target: Target, node: Node, options: Options) -> list[Edit]:
    is_method = node.type == "method_declaration"
    has_parameters = is_method or node.type == "constructor_declaration"
    variables = target.parameters_of(node) if has_parameters else _unprefixed_fields(target)
    built = text_of(node.child_by_field_name("type")) if is_method else target.type
    generics = type_parameters_of(node) if is_method else target.type_parameters
    name = options.get("builderClassName") or _class_name(target, capitalised(_raw(built).rpartition(".")[2]))
    builder, declared = name + angled(list(generics)), angled(list(generics.values()))
    static = "" if is_method and "static" not in modifiers_of(node) else "static"
    return _assemble(
        target,
        options,
        name,
        header=f"public {static} class {name}{declared}",
        methods=[*_setters(variables, builder, options), (options.get("buildMethodName", "build"), "", built)],
        factory=f"{static} {declared}",
        result=builder,
    )


def _super_builder(target: Target, options: Options) -> list[Edit]:
    name, generics = _class_name(target, target.name), target.type_parameters
    chained = name + angled([*generics, "C", "B"])
    header = f"public static abstract class {name}"
    header += angled([*generics.values(), f"C extends {target.type}", f"B extends {chained}"])
    body = STUB
    if superclass := parts(target.node.child_by_field_name("superclass")):
        parent = text_of(superclass[-1])
        header += f" extends {_raw(parent)}.{_class_name(target, _raw(parent).rpartition('.')[2])}"
        header += angled([*_arguments(parent), "C", "B"])
        body = "{ super(builder); throw null; }"
    result = name + angled([*generics, "?", "?"])
    methods = [*_setters(_unprefixed_fields(target), "B", options), (options.get("buildMethodName", "build"), "", "C")]
    is_abstract = "abstract" in modifiers_of(target.node)
    factory = None if is_abstract else f"static {angled(list(generics.values()))}"
    constructor = target.insertion([f"protected {target.name}({result} builder) {body}"])
    return constructor + _assemble(target, options, name, header, methods, factory, result)


def _class_name(target: Target, built: str) -> str:
    return target.config.get("builder.classname", "*Builder").replace("*", built)


def _unprefixed_fields(target: Target) -> list[Variable]:
    return [field._replace(name=target.unprefixed(field) or field.name) for field in assignable_fields(target)]


def _assemble(
    target: Target,
    options: Options,
    name: str,
    header: str,
    methods: list[tuple[str, str, str]],
    factory: str | None,
    result: str,
) -> list[Edit]:
    """`methods` are names, parameters and results. A builder class that the author began is filled in."""
    begun = target.member_class(name)
    inner = [
        f"public {returns} {method}({parameters}) {STUB}"
        for method, parameters, returns in methods
        if not begun or all(method != name_of(member) for member in begun.members)
    ]
    outer = [] if begun else [header, "{", *inner, "}"]
    if factory is not None and (entry := options.get("builderMethodName", "builder")) and target.lacks(entry, 0):
        outer.append(f"public {factory} {result} {entry}() {STUB}")
    if options.get("toBuilder") == "true" and target.lacks("toBuilder", 0):
        outer.append(f"public {result} toBuilder() {STUB}")
    return target.insertion(outer) + (begun.insertion(inner) if begun else [])


def _setters(variables: list[Variable], builder: str, options: Options) -> Iterator[tuple[str, str, str]]:
    def setter(name: str) -> str:
        return prefix + capitalised(name) if (prefix := options.get("setterPrefix")) else name

    for variable in variables:
        elements = [_WILDCARD.sub("", argument) for argument in _arguments(variable.type)]
        elements = ["Object" if element.startswith("?") else element for element in elements]
        if "Singular" not in variable.annotations or len(elements) not in (1, 2):
            yield setter(variable.name), str(variable), builder
            continue
        one = variable.annotations["Singular"].get("value") or _singular(variable.name)
        names = [one] if len(elements) == 1 else [f"{one}Key", f"{one}Value"]
        whole = "java.util.Collection" if len(elements) == 1 else "java.util.Map"
        whole += angled([f"? extends {element}" for element in elements])
        yield setter(one), ", ".join(f"{element} {name}" for element, name in zip(elements, names)), builder
        yield setter(variable.name), f"{whole} {variable.name}", builder
        yield f"clear{capitalised(variable.name)}", "", builder


def _singular(plural: str) -> str:
    for ending, replacement in _PLURALS:
        singular, found = re.subn(f"{ending}$", replacement, plural)
        if found:
            return singular
    return plural


def _raw(spelled: str) -> str:
    return spelled.partition("<")[0].strip()


def _arguments(spelled: str) -> list[str]:
    arguments, depth = [""], 0
    for character in spelled.partition("<")[2].rpartition(">")[0]:
        depth += (character == "<") - (character == ">")
        if character == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += character
    return [argument.strip() for argument in arguments if argument.strip()]
