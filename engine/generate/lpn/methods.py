"""A method in a syntax tree, as the Latent Predictor Network sees it: fields, and a body without layout."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from limner.engine.generate.lpn.fields import Fields
from limner.engine.java.lexer import TOKEN
from limner.engine.java.syntax import (
    TYPE_DECLARATIONS,
    JavaFile,
    child_of_type,
    doc_comment,
    name_of,
    parts,
    text_of,
    walk,
)

METHODS = ("method_declaration", "constructor_declaration")
_STUB = re.compile(
    r'(?:return(?: null| false| 0(?:\.0)?[LlFfDd]?|"")?;'
    r"|throw new (?:[\w.]*(?:UnsupportedOperation|NotImplemented|NotYetImplemented)\w*\((?:\"[^\"]*\")?\)"
    r'|[\w.]+\("(?i:[^"]*(?:todo|implement)[^"]*)"\));)?'
)
_MARGIN = re.compile(r"^\s*(?:/\*\*+|///|\*+(?!/))|\*+/\s*$", re.MULTILINE)
_BLOCK_TAG = re.compile(r"^\s*@(\w+)", re.MULTILINE)
_INLINE_TAG = re.compile(r"\{@\w+\s*#?([^{}]*)}")
_HTML_TAG = re.compile(r"</?[a-z][^<>]*>")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?:\s|$)")
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^)]*\))?\s*")
_LONGEST_SUMMARY = 400


def compact(code: str) -> str:
    """Without comments, and with a space only where two tokens would otherwise join."""
    out: list[str] = []
    end = 0
    for match in TOKEN.finditer(code):
        token = match[0]
        if token.startswith(("//", "/*")):
            continue
        if out and match.start() > end and would_join(out[-1][-1], token[0]):
            out.append(" ")
        out.append(token)
        end = match.end()
    return "".join(out)


def would_join(left: str, right: str) -> bool:
    return (left == right and left in "+-") or all(letter.isalnum() or letter in "_$" for letter in (left, right))


def renamed(body: str, names: Mapping[str, str]) -> str:
    """A compacted body with variables replaced, all at once. Members and methods of the same names are left alone."""

    def replace(token: re.Match[str]) -> str:
        is_member = body.endswith((".", "::"), 0, token.start()) or body.startswith("(", token.end())
        return token[0] if is_member else names.get(token[0], token[0])

    return compact(TOKEN.sub(replace, body))


def body_of(method: Node) -> str:
    """What stands between the braces, compacted."""
    return compact(text_of(method.child_by_field_name("body"))[1:-1])


def is_stub(body: str) -> bool:
    """Whether a compacted body is what an editor or a programmer leaves in place of code."""
    return _STUB.fullmatch(body) is not None


def statement_count(body: Node) -> int:
    """Nested statements count too; blocks do not."""
    kinds = ("_statement", "local_variable_declaration", "explicit_constructor_invocation", "switch_expression")
    return sum(node.type.endswith(kinds) for node in walk(body))


def doc_sections(comment: str) -> list[tuple[str, str]]:
    """Each block tag's name and plain text. The description comes first, with an empty name."""
    description, *tagged = _BLOCK_TAG.split(_MARGIN.sub("", comment[: 10 * _LONGEST_SUMMARY]))

    def plain(text: str) -> str:
        text = _HTML_TAG.sub(" ", _INLINE_TAG.sub(r"\1", text.replace("{@return", "Returns {@code")))
        return " ".join(html.unescape(text).split())

    return [(tag, plain(text)) for tag, text in zip(["", *tagged[::2]], [description, *tagged[1::2]])]


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text)]


def summary_of(comment: str) -> str:
    """The first sentence of a doc comment as plain text, or else what its `@return` says."""
    texts = (f"Returns {text}" if tag else text for tag, text in doc_sections(comment) if tag in ("", "return"))
    return next(filter(None, (sentences_of(text)[0] for text in texts)), "")[:_LONGEST_SUMMARY]


def type_text(node: Node | None) -> str:
    text = " ".join(_ANNOTATION.sub("", text_of(node)).split())
    return text.replace(", ", ",").replace(" [", "[")


def parameters_of(declaration: Node) -> list[str]:
    """Of a method, a constructor or a record, each as `Type name`."""
    found = []
    for parameter in parts(declaration.child_by_field_name("parameters")):
        if parameter.type == "formal_parameter":
            found.append(_variable(parameter.child_by_field_name("type"), parameter))
        elif parameter.type == "spread_parameter":
            type_ = next((part for part in parts(parameter) if part.type != "modifiers"), None)
            found.append(
                f"{type_text(type_)}... {name_of(child_of_type(parameter, 'variable_declarator') or parameter)}"
            )
    return found


def has_modifier(declaration: Node, modifier: str) -> bool:
    modifiers = child_of_type(declaration, "modifiers")
    return modifiers is not None and any(text_of(child) == modifier for child in modifiers.children)


def class_fields(members: Node) -> list[tuple[str, bool]]:
    """The fields declared in a class's body, each as `Type name` and whether it is static."""
    owner = members.parent
    found = []
    if owner and owner.type == "record_declaration":
        found += [(component, False) for component in parameters_of(owner)]
    for member in members.named_children:
        if member.type in ("field_declaration", "constant_declaration"):
            static = member.type == "constant_declaration" or has_modifier(member, "static")
            for declarator in member.children_by_field_name("declarator"):
                if name_of(declarator) != "serialVersionUID":
                    found.append((_variable(member.child_by_field_name("type"), declarator), static))
    return found


def classes_of(file: JavaFile) -> Iterator[tuple[Node, list[Node]]]:
    """The members of each top-level and member class, and the methods and constructors among them."""
    stack = [node for node in file.root.named_children if node.type in TYPE_DECLARATIONS]
    while stack:
        body = stack.pop().child_by_field_name("body")
        if body is not None:
            members = child_of_type(body, "enum_body_declarations") or body
            stack += [node for node in members.named_children if node.type in TYPE_DECLARATIONS]
            yield members, [node for node in members.named_children if node.type in METHODS]


def fields_of(method: Node, declared: list[tuple[str, bool]]) -> Fields:
    """`declared` is what `class_fields` gives for the method's class."""
    static = has_modifier(method, "static")
    return Fields(
        name_of(method),
        type_text(method.child_by_field_name("type")),
        parameters_of(method),
        summary_of(doc_comment(method)),
        [variable for variable, shared in declared if shared or not static],
    )


def _variable(type_: Node | None, declarator: Node) -> str:
    return f"{type_text(type_)}{type_text(declarator.child_by_field_name('dimensions'))} {name_of(declarator)}"
