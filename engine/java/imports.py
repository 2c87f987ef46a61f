"""Where a new import goes, and whether it is needed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.java.syntax import (
    COMMENTS,
    TYPE_DECLARATIONS,
    JavaFile,
    child_of_type,
    import_kind,
    name_of,
    parts,
    text_of,
)
from limner.engine.java.text import Edit

# The public packages that `import module` brings in, as prefixes. A package that is in none is taken as not covered.
_NOT_IN_JAVA_BASE = {
    "java.desktop": (
        "java.applet",
        "java.awt",
        "java.beans",
        "javax.imageio",
        "javax.print",
        "javax.sound",
        "javax.swing",
    ),
    "java.logging": ("java.util.logging",),
    "java.prefs": ("java.util.prefs",),
    "java.net.http": ("java.net.http",),
    "java.sql": ("java.sql",),
    "java.rmi": ("java.rmi",),
    "java.management": ("java.lang.management", "javax.management"),
    "java.instrument": ("java.lang.instrument",),
    "java.xml": ("javax.xml.parsers", "javax.xml.stream", "javax.xml.transform", "javax.xml.xpath", "org.xml.sax"),
}
_JAVA_BASE = (
    *("java.io", "java.lang", "java.math", "java.net", "java.nio", "java.security", "java.text", "java.time"),
    *("java.util", "javax.crypto", "javax.net"),
)
# Simple names that two packages of the JDK share. Only a single-type import settles which is meant.
_AMBIGUOUS = {
    "Annotation": ("java.lang.annotation", "java.text"),
    "Array": ("java.lang.reflect", "java.sql"),
    "Certificate": ("java.security", "java.security.cert"),
    "Date": ("java.sql", "java.util"),
    "Document": ("javax.swing.text", "org.w3c.dom"),
    "Duration": ("java.time", "javax.xml.datatype"),
    "Element": ("javax.swing.text", "org.w3c.dom"),
    "FileFilter": ("java.io", "javax.swing.filechooser"),
    "Formatter": ("java.util", "java.util.logging"),
    "List": ("java.awt", "java.util"),
    "Proxy": ("java.lang.reflect", "java.net"),
    "Signature": ("java.lang.classfile", "java.security"),
    "Statement": ("java.beans", "java.sql"),
    "Timer": ("java.util", "javax.swing"),
    "Timestamp": ("java.security", "java.sql"),
    "X509Certificate": ("java.security.cert", "javax.security.cert"),
}
_REST_OF_LINE = re.compile(r"(?:[ \t\f]|/\*(?:(?!\*/)[^\r\n])*\*/)*+(?://[^\r\n]*+)?(?=[\r\n]|\Z)")
_BLANK_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")
_ORDERED_ROOTS = ("java", "javax")


class _Import(NamedTuple):
    kind: str  # "", "static" or "module"
    name: str
    start: int
    end: int


def import_edits(file: JavaFile, canonical_names: Iterable[str]) -> list[Edit]:
    """Insertions that make each type, or each member after `static `, usable by its simple name.

    The caller has ruled out a clash of names.
    """
    imports = [_read_import(file, node) for node in file.root.children if node.type == "import_declaration"]
    wanted = sorted({name for name in canonical_names if not _is_covered(file, imports, name)})
    if not wanted:
        return []
    newline = file.source.newline
    plain = [line for line in imports if not line.kind]
    statics = [line._replace(name=f"static {line.name}") for line in imports if line.kind == "static"]
    if not plain and not (statics and all(name.startswith("static ") for name in wanted)):
        return [_first_group(file, imports, newline.join(f"import {name};" for name in wanted))]
    texts: dict[int, str] = {}
    # At one offset, what follows an import comes before what precedes the next.
    placed = ((_place(file, statics if statics and " " in name else plain, name), name) for name in wanted)
    for (offset, follows), name in sorted(placed, key=_in_file_order):
        line = f"import {name};"
        texts[offset] = texts.get(offset, "") + (newline + line if follows else line + newline)
    return [Edit(offset, offset, text) for offset, text in texts.items()]


def _in_file_order(placed: tuple[tuple[int, bool], str]) -> tuple[int, bool, str]:
    (offset, follows), name = placed
    return offset, not follows, name


def _read_import(file: JavaFile, node: Node) -> _Import:
    return _Import(import_kind(node), ".".join(map(_dotted_name, parts(node))), file.start(node), file.end(node))


def _dotted_name(node: Node) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*|\s", "", text_of(node), flags=re.DOTALL)


def _is_covered(file: JavaFile, imports: list[_Import], name: str) -> bool:
    container, _, simple = name.rpartition(".")
    declaration = child_of_type(file.root, "package_declaration")
    package = _dotted_name(parts(declaration)[-1]) if declaration and parts(declaration) else ""
    if container in ("", "java.lang", package) or any(line.name == name for line in imports):
        return True
    own = [f"{package}.{name_of(node)}".lstrip(".") for node in file.root.children if node.type in TYPE_DECLARATIONS]
    if container in own:
        return True
    starred = {line.name.removesuffix(".*") for line in imports if line.name.endswith(".*") and not line.kind}
    modules = {line.name for line in imports if line.kind == "module"}
    if not declaration and child_of_type(file.root, "method_declaration"):
        modules.add("java.base")  # A compact source file.
    rivals = [other for other in _AMBIGUOUS.get(simple, ()) if other != container]
    if starred.intersection(rivals):
        return False
    return container in starred or (
        _module_of(container) in modules and not any(_module_of(rival) in modules for rival in rivals)
    )


def _module_of(package: str) -> str | None:
    if not package.islower():
        return None  # A member type, which no module import brings in.
    for module, prefixes in [*_NOT_IN_JAVA_BASE.items(), ("java.base", _JAVA_BASE)]:
        if any(f"{package}.".startswith(f"{prefix}.") for prefix in prefixes):
            return module
    return None


def _place(file: JavaFile, plain: list[_Import], name: str) -> tuple[int, bool]:
    """In order among the imports of the same group. Gives the offset, and whether it follows an import there."""
    root = name.partition(".")[0]
    is_jdk = root in _ORDERED_ROOTS
    group = (
        [line for line in plain if line.name.partition(".")[0] == root]
        or [line for line in plain if (line.name.partition(".")[0] in _ORDERED_ROOTS) == is_jdk]
        or plain
    )
    earlier = [line for line in group if line.name < name]
    if earlier:
        return _after_trailing_comment(file, max(earlier, key=lambda line: line.name).end), True
    return group[0].start, False


def _after_trailing_comment(file: JavaFile, offset: int) -> int:
    rest = _REST_OF_LINE.match(file.text, offset)
    return rest.end() if rest else offset


def _first_group(file: JavaFile, imports: list[_Import], lines: str) -> Edit:
    gap = file.source.newline * 2
    package = child_of_type(file.root, "package_declaration")
    modules = [line for line in imports if line.kind == "module"]
    if imports and not modules:
        return Edit(imports[0].start, imports[0].start, lines + gap)
    if modules or package:
        end = modules[-1].end if modules or not package else file.end(package)
        end = _after_trailing_comment(file, end)
        is_spaced = _BLANK_LINE.match(file.text, end) and file.source.line_end(end) == end
        return Edit(end, end, gap + lines + ("" if is_spaced or end == len(file.text) else file.source.newline))
    start = _start_of_code(file)
    opens_line = start == len(file.text) and file.text.lstrip("\ufeff")[-1:] not in "\r\n"
    return Edit(start, start, (file.source.newline if opens_line else "") + lines + gap)


def _start_of_code(file: JavaFile) -> int:
    """After a byte order mark, a script header and the licence, but before the first type's own doc comment."""
    text = file.text
    start = int(text.startswith("\ufeff"))
    if text.startswith("#!", start):
        # The grammar knows no such line, so the rest is parsed alone.
        starts = file.source.line_starts
        return starts[1] + _start_of_code(JavaFile(text[starts[1] :])) if len(starts) > 1 else len(text)
    nodes = file.root.children
    first = next((index for index, node in enumerate(nodes) if node.type not in COMMENTS), None)
    if first is None:
        return len(text)
    code = file.start(nodes[first])
    for comment in reversed(nodes[:first]):
        words = text_of(comment)
        is_header = re.search(r"(?i)copyright|licen[cs]e|^///usr/bin/env|^//[A-Z_]{4,} ", words)
        is_apart = _BLANK_LINE.match(text, file.source.line_end(file.end(comment) - 1), code)
        if is_header or (is_apart and not words.startswith("/**")) or not words.startswith(("/**", "///")):
            break
        code = file.start(comment)
    line_start = max(start, file.source.line_start(code))
    return code if text[line_start:code].strip() else line_start
