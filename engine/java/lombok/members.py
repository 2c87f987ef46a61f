"""Accessors, constructors and loggers."""

from __future__ import annotations

from collections.abc import Iterator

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
)
from limner.engine.java.text import Edit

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
_EXCEPTION_PARAMETERS = ("", "String message", "Throwable cause", "String message, Throwable cause")


def plain_members(target: Target) -> list[str]:
    members = [member for field in target.fields for member in _accessors(target, field)]
    members += _constructors(target)
    if all(field.name != "log" for field in target.fields):
        loggers = [_LOGGERS[name] for name in target.annotations if name in _LOGGERS]
        members += [f"private static final {logger} log = null;" for logger in loggers[:1]]
    return members


def static_modifiers(target: Target) -> list[Edit]:
    """`@UtilityClass` makes every member static."""
    if "UtilityClass" not in target.annotations:
        return []
    return [
        Edit(target.file.start(member), target.file.start(member), "static ")
        for member in target.members
        if member.type in ("method_declaration", "field_declaration", "class_declaration")
        and "static" not in modifiers_of(member)
    ]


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

    style = target.annotations.get("Accessors", {}) | field.annotations.get("Accessors", {})
    is_fluent = style.get("fluent") == "true"
    is_chained = style.get("chain", style.get("fluent")) == "true" and not field.is_static
    is_flag = field.type == "boolean"
    has_is = is_flag and field.name.startswith("is") and field.name[2:3].isupper()
    stem = field.name[2:] if has_is else capitalised(field.name)
    static = "static" if field.is_static else ""

    getter = field.name if is_fluent else ("is" if is_flag else "get") + stem
    if (modifier := requested("Getter", "Data", "Value")) is not None and target.lacks(getter, 0):
        yield f"{modifier} {static} {field.type} {getter}() {STUB}"
    setter = field.name if is_fluent else f"set{stem}"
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
