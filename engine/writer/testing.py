"""A test for a method: where it goes, in which framework, and the empty test method that the writer fills."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import accumulate, count
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.errors import LimnerError
from limner.engine.generate.lpn.methods import body_of, is_stub
from limner.engine.implement.description import describe
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.declarations import flags_of, parameters
from limner.engine.java.imports import import_edits
from limner.engine.java.lexer import code_only, with_line_feeds
from limner.engine.java.secrets import masked
from limner.engine.java.syntax import TYPE_DECLARATIONS, JavaFile, doc_comment, name_of, parts, path_to, text_of
from limner.engine.java.text import Edit, apply_edits
from limner.engine.java.types import PRIVATE, Type
from limner.engine.snippet.checker import SnippetChecker
from limner.engine.snippet.statements import INDENT
from limner.engine.snippet.style import Style, style_of, styled
from limner.engine.workspace import Workspace
from limner.engine.writer.jobs import Job
from limner.engine.writer.outlines import plain

_CLASS_NAMES = ("{}Test", "{}Tests", "Test{}", "{}TestCase")
_HOLDS_TESTS = re.compile(r"(?m)^import (?:static )?org\.(?:junit|testng)\.")
_NAMED_SCOPES = frozenset({"program", "class_body", "interface_body", "enum_body", "enum_body_declarations"})
_ASSERTION = re.compile(r"(?<![\w$.])(assert[A-Z]\w*|expectThrows|fail)\s*\(")
_LONGEST_METHOD = 1200


class Framework(NamedTuple):
    name: str
    annotation: str
    assertions: str
    modifier: str


_FRAMEWORKS = (
    Framework("JUnit 5", "org.junit.jupiter.api.Test", "org.junit.jupiter.api.Assertions", ""),
    Framework("TestNG", "org.testng.annotations.Test", "org.testng.Assert", "public "),
    Framework("JUnit 4", "org.junit.Test", "org.junit.Assert", "public "),
)


class AddedTest(NamedTuple):
    """`edits` change `text`, which is what the file at `path` holds. It is None if the file has to be created."""

    path: Path
    text: str | None
    edits: list[Edit]


def method_to_test(file: JavaFile, offset: int) -> Node | None:
    """The written method around `offset`, if a test could call it and it is no test itself."""
    path = path_to(
        file.root, file.node_at(max(offset, file.source.line_start(offset) + len(file.source.indent_at(offset))))
    )
    at = next((at for at, node in enumerate(path) if node.type == "method_declaration"), 0)
    if at < 3 or not file.path or _HOLDS_TESTS.search(file.text):
        return None
    is_reached = all(node.type in _NAMED_SCOPES | TYPE_DECLARATIONS for node in path[:at])
    is_private = any(flags_of(node) & PRIVATE for node in path[: at + 1] if node.type not in _NAMED_SCOPES)
    return path[at] if is_reached and not (is_private or path[at].has_error or is_stub(body_of(path[at]))) else None


class UnitTestJob(Job):
    """Its place is in `scaffold`: the test class with an empty test, and with every assertion imported."""

    def __init__(self, file: JavaFile, method: Node, workspace: Workspace, checker: SnippetChecker) -> None:
        resolver = workspace.resolver(file)
        scope = resolver.scope_at(file.start(method.child_by_field_name("body") or method) + 1)
        self._tested, self._owner = name_of(method), resolver.this_type(scope)
        taken = [resolver.resolve(type_, scope) for _, type_, _ in parameters(method)]
        self._types = [self._owner, *taken, resolver.return_type(scope)]
        source = file.source.indent_at(file.start(method)) + masked(text_of(method))[:_LONGEST_METHOD]
        self._source = dedent(with_line_feeds(source).expandtabs(len(INDENT))).replace("```", "` ` `")
        package, outermost = resolver.outline.package, name_of(path_to(file.root, method)[1])
        self._path, self._text = _test_file(file, package, outermost, workspace)
        self._framework = _framework(workspace.types(self._path), self._text or "")
        old = JavaFile(self._text or self._new_class(file, package), self._path)
        self._every_assertion = f"import static {self._framework.assertions}.*;"
        self.scaffold, inside = self._with_empty_test(old, style_of(old if self._text and ";" in self._text else file))
        place = checker.place(self.scaffold, inside, self.scaffold.text.index("}", inside))
        if place is None:
            raise LimnerError(f"{self._path.name} has a syntax error, so no test can be added to it.")
        summary = describe(masked(doc_comment(method))).prose
        super().__init__(place, f"{self._tested}. {summary}")
        self._summary = f" {summary}." * bool(summary)

    @property
    def wish(self) -> str:
        return (
            f"This is a method of {plain(self._owner.name)}.{self._summary}\n```java\n{self._source}\n```\n"
            f"Replace the TODO with a short {self._framework.name} test: call `{self._tested}` with simple values, "
            "and assert the result."
        )

    def types(self) -> list[Type]:
        return [*self._types, *super().types()]

    def objection(self, code: str) -> str:
        if not re.search(rf"(?<![\w$]){re.escape(self._tested)}\b(?!\s*=)", code_only(code)):
            return f"That does not call `{self._tested}`."
        return "That asserts nothing." * (not re.search(r"\b(?:assert\w+|expectThrows|verify)\s*\(", code_only(code)))

    def narrowing(self, code: str) -> list[Edit]:
        """Imports only the assertions that `code` needs, unless the file imported them all before."""
        old, text, newline = self._text or "", self.scaffold.text, self.scaffold.source.newline
        if self._every_assertion in old:
            return []
        known = {method.name for method in self.place.resolver.index.methods_of(Type(self._framework.assertions))}
        names = known.intersection(_ASSERTION.findall(code_only(code))) - set(_ASSERTION.findall(code_only(old)))
        start = text.index(self._every_assertion)
        end, members = start + len(self._every_assertion + newline), sorted(names)
        if "import static " not in text[:start]:
            return [Edit(start, end, "".join(self._every_assertion.replace("*", name) + newline for name in members))]
        wanted = [f"static {self._framework.assertions}.{name}" for name in members]
        # The wildcard is the last static import, so the others' offsets hold without it.
        return [*import_edits(JavaFile(text[:start] + text[end:]), wanted), Edit(start, end, "")]

    def added(self, edits: list[Edit]) -> AddedTest:
        """`edits` are for the scaffold."""
        old, new = (
            re.findall(r"[^\n]*\n|[^\n]+", text) for text in (self._text or "", apply_edits(self.scaffold.text, edits))
        )
        starts = [0, *accumulate(map(len, old))]
        changes = [
            Edit(starts[first], starts[last], "".join(new[start:end]))
            for kind, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes()
            if kind != "equal"
        ]
        return AddedTest(self._path, self._text, changes)

    def _new_class(self, file: JavaFile, package: str) -> str:
        heading = styled(f"{self._framework.modifier}class {self._path.stem} {{\n}}", style_of(file), "")
        return file.source.newline.join([*([f"package {package};", ""] if package else []), *heading, ""])

    def _with_empty_test(self, old: JavaFile, style: Style) -> tuple[JavaFile, int]:
        """Also gives the offset after the test's opening brace."""
        owner = next((node for node in parts(old.root) if name_of(node) == self._path.stem), None)
        body = owner and owner.child_by_field_name("body")
        if not body or body.has_error:
            raise LimnerError(f"{self._path.name} has no sound class of that name, so no test can be added to it.")
        stem, newline = f"test{self._tested[0].upper()}{self._tested[1:]}", old.source.newline
        name = next(name for n in count(1) if (name := f"{stem}{n if n > 1 else ''}") not in old.text)
        lines = styled(f"@Test\n{self._framework.modifier}void {name}() {{\n}}", style, "")
        test = newline * bool(parts(body)) + "".join(newline + style.unit + line for line in lines) + newline
        end = old.end(body) - 1
        edits = [*import_edits(old, [self._framework.annotation]), Edit(len(old.text[:end].rstrip()), end, test)]
        file = JavaFile(apply_edits(old.text, edits))
        text = file.text if self._every_assertion in file.text else apply_edits(file.text, [self._static_import(file)])
        return JavaFile(text, self._path), text.index("{", text.index(f"void {name}()")) + 1

    def _static_import(self, file: JavaFile) -> Edit:
        """After the other static imports, or as a group above the rest."""
        imports, newline = [node for node in parts(file.root) if node.type == "import_declaration"], file.source.newline
        if static := [node for node in imports if text_of(node).split()[1:2] == ["static"]]:
            at = file.source.line_end(file.start(static[-1]))
            return Edit(at, at, newline + self._every_assertion)
        at = file.start(imports[0])
        return Edit(at, at, self._every_assertion + newline * 2)


def _test_file(file: JavaFile, package: str, name: str, workspace: Workspace) -> tuple[Path, str | None]:
    assert file.path
    folder = workspace.test_root(file.path).joinpath(*package.split("."))
    names = [pattern.format(name) for pattern in _CLASS_NAMES]
    declared = (workspace.source_of(f"{package}.{name}".lstrip(".")) for name in names)
    for path in (*(folder / f"{name}.java" for name in names), *filter(None, declared)):
        if path.exists() or workspace.key(path) in workspace.buffers():
            return path, workspace.read(path)
    return folder / f"{names[0]}.java", None


def _framework(index: TypeIndex, text: str) -> Framework:
    """That of the test class, or else the first that the project's tests can use."""
    known = [one for one in _FRAMEWORKS if one.annotation in index and one.assertions in index]
    used = [one for one in known if re.search(rf"import {one.annotation.removesuffix('Test')}(?:Test|\*);", text)]
    if not known:
        raise LimnerError("The project's tests have neither JUnit nor TestNG. Add one to the build, and fetch it.")
    return (used or known)[0]
