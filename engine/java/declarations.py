"""A file's outline: its imports and signatures, with type names as they are written."""

from __future__ import annotations

from msgspec import Struct
from tree_sitter import Node

from limner.engine.java.syntax import (
    TYPE_DECLARATIONS,
    JavaFile,
    child_of_type,
    import_kind,
    name_of,
    parts,
    text_of,
    type_node,
    walk,
)
from limner.engine.java.types import (
    ABSTRACT,
    ANNOTATION,
    CONSTRUCTOR,
    DEPRECATED,
    ENUM,
    EXTENDS,
    FINAL,
    INCOMPLETE,
    INTERFACE,
    PRIMITIVES,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    RECORD,
    STATIC,
    STRING,
    SUPER,
    UNKNOWN,
    VARARGS,
    VARIABLE,
    WILDCARD,
    Field,
    Method,
    Type,
    TypeParameter,
)
from limner.engine.limits import MAX_TYPE_DEPTH

OUTLINE_FORMAT = 2
ANNOTATIONS = frozenset({"annotation", "marker_annotation"})
_MODIFIERS = {
    "public": PUBLIC,
    "private": PRIVATE,
    "protected": PROTECTED,
    "static": STATIC,
    "final": FINAL,
    "abstract": ABSTRACT,
}
_KIND_FLAGS = {
    "interface_declaration": INTERFACE | ABSTRACT | STATIC,
    "annotation_type_declaration": ANNOTATION | INTERFACE | ABSTRACT | STATIC,
    "enum_declaration": ENUM | FINAL | STATIC,
    "record_declaration": RECORD | FINAL | STATIC,
}
_FIELDS = frozenset({"field_declaration", "constant_declaration", "local_variable_declaration"})
_METHODS = frozenset({"method_declaration", "constructor_declaration", "annotation_type_element_declaration"})


class Import(Struct, frozen=True, array_like=True):
    name: str
    static: bool = False
    wildcard: bool = False
    module: bool = False


class ClassOutline(Struct, frozen=True, array_like=True):
    """A default constructor is not listed."""

    name: str
    outer: str | None
    flags: int
    type_params: tuple[TypeParameter, ...]
    supertypes: tuple[Type, ...]
    fields: tuple[Field, ...]
    methods: tuple[Method, ...]


class Outline(Struct, frozen=True, array_like=True):
    """Two versions of a file that differ only inside bodies have equal outlines."""

    package: str
    imports: tuple[Import, ...]
    classes: tuple[ClassOutline, ...]


def outline(file: JavaFile) -> Outline:
    top = parts(file.root)
    package = next((_dotted(parts(node)[-1]) for node in top if node.type == "package_declaration" and parts(node)), "")
    imports = [_import(node) for node in top if node.type == "import_declaration" and parts(node)]
    if is_compact(file):
        classes = class_outlines(file.root, compact_class_name(file))
        return Outline(package, (*imports, Import("java.base", module=True)), tuple(classes))
    declarations = [node for node in members(file.root) if node.type in TYPE_DECLARATIONS]
    classes = [found for node in declarations for found in class_outlines(node, qualify(package, name_of(node)))]
    return Outline(package, tuple(imports), tuple(classes))


def is_compact(file: JavaFile) -> bool:
    """Whether methods stand outside any class. In a file with errors, that only means a brace is missing."""
    top = {node.type for node in file.root.named_children}
    broken = file.root.has_error and bool(top & TYPE_DECLARATIONS)
    return "method_declaration" in top and "package_declaration" not in top and not broken


def compact_class_name(file: JavaFile) -> str:
    return file.path.stem if file.path else "Main"


def qualify(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


def members(declaration: Node) -> list[Node]:
    """What a class, an anonymous class's body or a file declares, including what the parser filed under errors."""
    body = declaration if declaration.type in ("class_body", "program") else declaration.child_by_field_name("body")
    found, stack = [], parts(body)[::-1]
    while stack:
        node = stack.pop()
        if node.type in ("enum_body_declarations", "ERROR"):
            stack.extend(reversed(parts(node)))
        else:
            found.append(node)
    return found


def class_outlines(declaration: Node, name: str) -> list[ClassOutline]:
    """The class and its member classes."""
    found: list[ClassOutline] = []
    queue: list[tuple[Node, str, ClassOutline | None]] = [(declaration, name, None)]
    for node, canonical, outer in queue:
        inside = members(node)
        found.append(current := _class_outline(node, inside, canonical, outer))
        queue.extend((m, f"{canonical}.{name_of(m)}", current) for m in inside if m.type in TYPE_DECLARATIONS)
    return found


def flags_of(declaration: Node) -> int:
    flags = 0
    for modifier in parts(child_of_type(declaration, "modifiers")):
        if modifier.type not in ANNOTATIONS:
            flags |= _MODIFIERS.get(text_of(modifier), 0)
        elif name_of(modifier) == "Deprecated":
            flags |= DEPRECATED
    return flags


def annotations_of(declaration: Node) -> tuple[str, ...]:
    modifiers = parts(child_of_type(declaration, "modifiers"))
    return tuple(text_of(node)[1:].strip() for node in modifiers if node.type in ANNOTATIONS)


def written_type(node: Node | None, depth: int = 0) -> Type:
    """A type with its names unresolved."""
    if node is None or depth > MAX_TYPE_DEPTH:
        return UNKNOWN
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        return Type(text_of(node))
    inner = [part for part in parts(node) if part.type not in ANNOTATIONS]
    if kind in ("scoped_type_identifier", "scoped_identifier", "field_access"):
        return Type(_dotted(node))
    if kind == "generic_type":
        args = tuple(written_type(arg, depth + 1) for arg in parts(inner[-1]))
        return Type(written_type(inner[0], depth + 1).name, args)
    if kind == "array_type":
        return with_dimensions(written_type(node.child_by_field_name("element"), depth + 1), node)
    if kind == "wildcard":
        direction = SUPER if child_of_type(node, "super") else EXTENDS
        return Type("?", (written_type(inner[-1], depth + 1),), kind=direction) if inner else WILDCARD
    if kind == "annotated_type" and inner:
        return written_type(inner[-1], depth + 1)
    return PRIMITIVES.get(text_of(node), UNKNOWN)


def with_dimensions(type_: Type, node: Node) -> Type:
    """Add the brackets that follow a name, as in `int row[]`."""
    dimensions = node.child_by_field_name("dimensions")
    return type_.with_dims(type_.dims + text_of(dimensions).count("[")) if dimensions else type_


def type_parameters(declaration: Node) -> tuple[TypeParameter, ...]:
    return tuple(
        TypeParameter(
            text_of(child_of_type(node, "type_identifier")),
            tuple(map(written_type, parts(child_of_type(node, "type_bound")))),
        )
        for node in parts(declaration.child_by_field_name("type_parameters"))
    )


def parameters(declaration: Node) -> list[tuple[str, Type, Node]]:
    """The name, written type and node of each parameter of a method, constructor, record or typed lambda."""
    found = []
    for node in parts(declaration.child_by_field_name("parameters")):
        type_ = written_type(type_node(node))
        if node.type == "formal_parameter":
            found.append((name_of(node), with_dimensions(type_, node), node))
        elif node.type == "spread_parameter" and (declarator := child_of_type(node, "variable_declarator")):
            found.append((name_of(declarator), type_.with_dims(type_.dims + 1), node))
    return found


def _dotted(node: Node) -> str:
    skipped = {"type_arguments", *ANNOTATIONS}
    return ".".join(text_of(part) for part in walk(node, skipped) if part.type in ("identifier", "type_identifier"))


def _import(node: Node) -> Import:
    kind = import_kind(node)
    return Import(_dotted(node), kind == "static", child_of_type(node, "asterisk") is not None, kind == "module")


def _class_outline(node: Node, inside: list[Node], name: str, outer: ClassOutline | None) -> ClassOutline:
    flags = flags_of(node) | _KIND_FLAGS.get(node.type, 0)
    if outer and outer.flags & INTERFACE:
        flags |= PUBLIC | STATIC
    if node.has_error and any(child.is_error for child in parts(node.child_by_field_name("body"))):
        flags |= INCOMPLETE
    generics = type_parameters(node)
    this = Type(name, tuple(Type(p.name, kind=VARIABLE) for p in generics))
    fields: list[Field] = []
    methods: list[Method] = []
    for member in inside:
        if member.type in _METHODS:
            methods.append(_method(member, this, flags))
        elif member.type == "enum_constant":
            fields.append(Field(name, name_of(member), this, PUBLIC | STATIC | FINAL | ENUM))
        elif member.type in _FIELDS:
            type_ = written_type(member.child_by_field_name("type"))
            field_flags = flags_of(member) | (PUBLIC | STATIC | FINAL if flags & INTERFACE else 0)
            for declarator in member.children_by_field_name("declarator"):
                fields.append(Field(name, name_of(declarator), with_dimensions(type_, declarator), field_flags))
    if flags & ENUM:
        methods.append(Method(name, "values", (), this.with_dims(1), PUBLIC | STATIC))
        methods.append(Method(name, "valueOf", (STRING,), this, PUBLIC | STATIC, param_names=("name",)))
    if flags & RECORD:
        _add_record_members(node, this, flags, fields, methods)
    return ClassOutline(
        name,
        outer.name if outer else None,
        flags,
        generics,
        _supertypes(node, this, flags),
        tuple(fields),
        tuple(methods),
    )


def _supertypes(node: Node, this: Type, flags: int) -> tuple[Type, ...]:
    found = [written_type(part) for part in parts(node.child_by_field_name("superclass"))]
    if flags & ENUM:
        found.append(Type("java.lang.Enum", (this,)))
    elif flags & RECORD:
        found.append(Type("java.lang.Record"))
    elif not found:
        found.append(Type("java.lang.Object"))
    for listed in parts(child_of_type(node, "super_interfaces", "extends_interfaces")):
        found.extend(map(written_type, parts(listed)))
    return tuple(found)


def _method(node: Node, this: Type, class_flags: int) -> Method:
    flags, params = flags_of(node), parameters(node)
    if class_flags & INTERFACE:
        flags |= (0 if flags & PRIVATE else PUBLIC) | (0 if node.child_by_field_name("body") else ABSTRACT)
    if params and params[-1][2].type == "spread_parameter":
        flags |= VARARGS
    is_method = node.type not in ("constructor_declaration", "record_declaration")
    return Method(
        this.name,
        name_of(node) if is_method else CONSTRUCTOR,
        tuple(type_ for _, type_, _ in params),
        with_dimensions(written_type(node.child_by_field_name("type")), node) if is_method else this,
        flags,
        type_parameters(node) if node.type != "record_declaration" else (),
        tuple(map(written_type, parts(child_of_type(node, "throws")))),
        tuple(name for name, _, _ in params),
    )


def _add_record_members(node: Node, this: Type, flags: int, fields: list[Field], methods: list[Method]) -> None:
    canonical = _method(node, this, flags)
    implicit = [canonical._replace(flags=flags & (PUBLIC | PROTECTED | PRIVATE) | canonical.flags & VARARGS)]
    for name, type_ in zip(canonical.param_names, canonical.params):
        fields.append(Field(this.name, name, type_, PRIVATE | FINAL))
        implicit.append(Method(this.name, name, (), type_, PUBLIC))
    written = {(method.name, method.params) for method in methods}
    methods.extend(method for method in implicit if (method.name, method.params) not in written)
