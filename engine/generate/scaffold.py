"""Files that hold a hint which was not typed into one: for the command line."""

from __future__ import annotations

from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.hint.parse import HintError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.declarations import type_parameters
from limner.engine.java.resolve.import_choice import likeliest_class
from limner.engine.java.syntax import JavaFile, parts, text_of, walk


def in_method(signature: str, hint: str, index: TypeIndex) -> tuple[JavaFile, int]:
    """A class whose one method has this signature and holds the hint, and the hint's offset."""
    head = f"class Snippet {{\n    {signature.strip()} {{\n        "
    tail = f"{_comment(hint)}\n    }}\n}}\n"
    bare = JavaFile(head + tail)
    members = [] if bare.root.has_error else parts(parts(bare.root)[0].child_by_field_name("body"))
    if len(parts(bare.root)) != 1 or [member.type for member in members] != ["method_declaration"]:
        raise HintError(f'{signature!r} is not a method signature, such as "List<String> run(Path file)"')
    named = {text_of(node) for node in walk(members[0], ("scoped_type_identifier",)) if node.type == "type_identifier"}
    named -= {parameter.name for parameter in type_parameters(members[0])}
    head = "".join(f"import {_class_named(name, index)};\n" for name in sorted(named)) + "\n" + head
    return JavaFile(head + tail), len(head)


def at_line(file: JavaFile, offset: int, hint: str) -> tuple[JavaFile, int]:
    """The file with the hint on a line of its own before the one at `offset`, or in place of a hint on that one."""
    source = file.source
    if old := hint_at(file, offset, invoked=False):
        head, tail = file.text[: old.start], file.text[old.end :]
    else:
        start = source.line_start(offset)
        head, tail = file.text[:start] + source.indent_at(offset), source.newline + file.text[start:]
    hinted = JavaFile(head + _comment(hint) + tail, file.path)
    if hint_at(hinted, len(head), invoked=False) is None:
        raise HintError(f"line {source.line_of(offset) + 1} of {file.path} is not inside the body of a method")
    return hinted, len(head)


def _comment(hint: str) -> str:
    text = " ".join(hint.removeprefix("///").splitlines()).strip()
    if not text:
        raise HintError("the hint is empty")
    return f"/// {text}"


def _class_named(simple_name: str, index: TypeIndex) -> str:
    if found := likeliest_class(index, simple_name):
        return found
    raise HintError(f"the signature names {simple_name}, which is not a known class; add its jar with --classpath")
