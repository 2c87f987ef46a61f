"""Accessors, constructors, loggers, delegates and the names of fields."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.java.lombok.config import SEPARATOR
from limner.engine.java.lombok.target import (
    STUB,
    Options,
    Target,
    Variable,
    access,
    angled,
    capitalised,
    listed,
    modifiers_of,
    with_accessors,
)
from limner.engine.java.syntax import text_of
from limner.engine.java.text import Edit
from limner.engine.java.types import DELEGATE_MARKER

_LOGGERS = {
    "Slf4j": "org.slf4j.Logger",
    "XSlf4j": "org.slf4j.ext.XLogger",
    "Log": "java.util.logging.Logger",
    "Log4j": "org.apache.log4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
    "JBossLog": "org.jboss.logging.Logger",
    "Flogger": "com.google.common.flogger.FluentLogger",
}
_MADE_STATIC = ("method_declaration", "field_declaration", "class_declaration")
_EXCEPTION_PARAMETERS = ("", "String message", "Throwable cause", "String message, Throwable cause")


def plain_members(target: Target) -> list[str]:
    accessors = [member for field in target.fields for member in _accessors(target, field)]
    return [*accessors, *_constructors(target), *_logger(target), *_delegates(target), *_field_names(target)]


def added_modifiers(target: Target) -> list[Edit]:
    """`@UtilityClass` makes every member static, and others make fields private or final."""
    edits = []
    for member in target.members:
        added = target.implied_modifiers(member) if member.type == "field_declaration" else []
        if "UtilityClass" in target.annotations and member.type in _MADE_STATIC:
            added += {"static"} - modifiers_of(member)
        edits += [Edit(target.file.start(member), target.file.start(member), f"{modifier} ") for modifier in added]
    return edits


def assignable_fields(target: Target) -> list[Variable]:
    return [field for field in target.fields if not field.is_static and not (field.is_final and field.is_initialised)]


def _accessors(target: Target, field: Variable) -> Iterator[str]:
    def requested(annotation: str, *implied_by: str) -> str | None:
        if annotation in field.annotations:
            return access(field.annotations[annotation])
        if field.is_static:
            return None
        if annotation in target.annotations:
            return access(target.annotations[annotation])
        return "public" if any(name in target.annotations for name in implied_by) else None

    if (name := target.unprefixed(field)) is None:
        return
    style = with_accessors(target.config, field.annotations)
    is_fluent = style.get("accessors.fluent") == "true"
    is_chained = style.get("accessors.chain", style.get("accessors.fluent")) == "true" and not field.is_static
    is_flag = field.type == "boolean" and style.get("getter.noisprefix") != "true"
    stem = capitalised(name)
    if is_flag and name.startswith("is") and name[2:3].isupper():
        stem = name[2:]
    elif style.get("accessors.capitalization", "").lower() == "beanspec" and name[1:2].isupper():
        stem = name
    static = "static" if field.is_static else ""

    getter = name if is_fluent else ("is" if is_flag else "get") + stem
    field = field._replace(name=name)
    if (modifier := requested("Getter", "Data", "Value")) is not None and target.lacks(getter, 0):
        yield f"{modifier} {static} {field.type} {getter}() {STUB}"
    setter = name if is_fluent else f"set{stem}"
    if (modifier := requested("Setter", "Data")) is not None and not field.is_final and target.lacks(setter, 1):
        yield f"{modifier} {static} {target.type if is_chained else 'void'} {setter}({field}) {STUB}"
    is_fixed = field.is_static or (field.is_final and field.is_initialised)
    if (modifier := requested("With")) is not None and not is_fixed and target.lacks(f"with{stem}", 1):
        yield f"{modifier} {target.type} with{stem}({field}) {STUB}"


def _constructors(target: Target) -> Iterator[str]:
    annotations = target.annotations
    if target.is_record:
        return
    if "UtilityClass" in annotations and not target.constructors:
        yield f"private {target.name}() {STUB}"
    if "StandardException" in annotations and not target.constructors:
        yield from (f"public {target.name}({parameters}) {STUB}" for parameters in _EXCEPTION_PARAMETERS)
    every = assignable_fields(target)
    required = [f for f in every if not f.is_initialised and (f.is_final or "NonNull" in f.annotations)]
    kinds = {"NoArgsConstructor": [], "RequiredArgsConstructor": required, "AllArgsConstructor": every}
    wanted: list[tuple[list[Variable], Options]] = [
        (fields, annotations[kind]) for kind, fields in kinds.items() if kind in annotations
    ]
    if not wanted and not target.constructors and "SuperBuilder" not in annotations:
        if "Builder" in annotations:
            wanted = [(every, {"access": "PACKAGE"})]
        elif implying := next((name for name in ("Value", "Data") if name in annotations), None):
            factory = annotations[implying].get("staticConstructor", "")
            wanted = [(every if implying == "Value" else required, {"staticName": factory})]
    for fields, options in wanted:
        if (modifier := access(options, "access")) is None:
            continue
        if factory := options.get("staticName", ""):
            generic = angled(list(target.type_parameters.values()))
            yield f"{modifier} static {generic} {target.type} {factory}({listed(fields)}) {STUB}"
        yield f"{'private' if factory or target.is_enum else modifier} {target.name}({listed(fields)}) {STUB}"


def _logger(target: Target) -> Iterator[str]:
    custom = target.config.get("log.custom.declaration", "").partition("(")[0].split()
    known = _LOGGERS | ({"CustomLog": custom[0] if custom[1:] else custom[0].rpartition(".")[0]} if custom else {})
    name = target.config.get("log.fieldname", "log")
    static = "" if target.config.get("log.fieldisstatic") == "false" else "static"
    if all(field.name != name for field in target.fields):
        for annotation in [annotation for annotation in target.annotations if annotation in known][:1]:
            yield f"private {static} final {known[annotation]} {name} = null;"


def _delegates(target: Target) -> Iterator[str]:
    """Which methods these stand for depends on other files, so the index and the compiler each fill them in."""
    for number, member in enumerate(target.members):
        options = target.annotations_of(member).get("Delegate")
        if options is None or not (declared := text_of(member.child_by_field_name("type"))):
            continue
        excluded = filter(None, options.get("excludes", "").split(SEPARATOR))
        parameters = ", ".join(f"{type_} excluded{position}" for position, type_ in enumerate(excluded))
        for position, type_ in enumerate((options.get("types") or declared).split(SEPARATOR)):
            yield f"private {type_} {DELEGATE_MARKER}{number}_{position}({parameters}) {STUB}"


def _field_names(target: Target) -> Iterator[str]:
    if (options := target.annotations.get("FieldNameConstants")) is None:
        return
    holder = options.get("innerTypeName") or target.config.get("fieldnameconstants.innertypename", "Fields")
    is_opt_in = options.get("onlyExplicitlyIncluded") == "true"
    names = [
        field.name
        for field in target.fields
        if "Include" in field.annotations or not (is_opt_in or field.is_static or "Exclude" in field.annotations)
    ]
    if target.config.get("fieldnameconstants.uppercase") == "true":
        names = [re.sub(r"(?<=.)(?=[A-Z])", "_", name).upper() for name in names]
    if (modifier := access(options, "level")) is None or target.member_class(holder):
        return
    if options.get("asEnum") == "true":
        yield f"{modifier} enum {holder} {{ {', '.join(names)} }}"
    else:
        constants = "".join(f'{modifier} static final String {name} = "{name}"; ' for name in names)
        yield f"{modifier} static final class {holder} {{ private {holder}() {{}} {constants}}}"
