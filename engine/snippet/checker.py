"""Any Java text becomes an edit that is safe and compiles, or is refused."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.imports import import_edits
from limner.engine.java.javac.compiler import CompileOptions, Compiler
from limner.engine.java.repair import mend_other_lines
from limner.engine.java.resolve.import_choice import assume_missing_imports
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit
from limner.engine.snippet import exceptions, goal, insertion
from limner.engine.snippet.braceless import braceless_at, with_braces
from limner.engine.snippet.class_names import ClassNames
from limner.engine.snippet.place import Place
from limner.engine.snippet.safety import is_safe
from limner.engine.snippet.statements import Statements
from limner.engine.snippet.style import style_of, styled
from limner.engine.workspace import Workspace

MOST_SUGGESTIONS = 3
_LONGEST_TITLE = 110
_OLDEST_RELEASE = 8
# javac names one uncaught exception for each call, so a call that throws several takes several rounds.
_MOST_ROUNDS = 5
_NOT_CHECKED = "not checked: "


class UncheckedError(LimnerError):
    """javac gave no verdict: time ran out, or it failed."""


class Suggestion(NamedTuple):
    """`code` is the snippet without its indent, and `given` the text that it was made from.

    `edits` put it in place, with its `imports` and the exceptions that its method now `throws`.
    """

    title: str
    code: str
    edits: list[Edit]
    given: str = ""
    imports: tuple[str, ...] = ()
    throws: tuple[str, ...] = ()


class Refusal(NamedTuple):
    cause: Literal["syntax", "safety", "goal", "javac"]
    errors: tuple[str, ...] = ()


class SnippetChecker:
    """Takes statements with four spaces a level and opening braces at the ends of lines.

    They name classes by canonical or by simple names, and need not care for checked exceptions.
    """

    def __init__(self, workspace: Workspace, compiler: Compiler) -> None:
        self._workspace = workspace
        self._compiler = compiler

    def place(self, file: JavaFile, start: int, end: int) -> Place | None:
        """For code that replaces a comment, or all between a body's braces. None outside a body."""
        style = style_of(file)
        braceless = braceless_at(file, start, end) if file.text.startswith("//", start) else None
        if braceless:
            file, start, end = with_braces(file, start, end, braceless), start + 1, end - 1
        resolver = self._workspace.resolver(mend_other_lines(file, start))
        jdk = self._workspace.jdk
        release = self._workspace.module_of(file.path).release or (jdk.version if jdk else _OLDEST_RELEASE)
        place = Place(resolver, start, end, release, style, tuple(assume_missing_imports(resolver, start)), braceless)
        return place if place.is_in_body else None

    def check(self, place: Place, code: str, asked: str, budget: Budget) -> Suggestion | None:
        """None for code that is unsafe, misses the place's goal or does not compile. `asked` is the user's text."""
        found = self.review(place, code, asked, budget)
        return found if isinstance(found, Suggestion) else None

    def review(
        self, place: Place, code: str, asked: str, budget: Budget, *, may_recurse: bool = False
    ) -> Suggestion | Refusal:
        """As `check`, for a source that can mend its code."""
        statements = Statements(code := code.strip())
        if not statements.nodes:
            return Refusal("syntax")
        if not is_safe(place, code, statements, asked, may_recurse):
            return Refusal("safety")
        if not goal.is_met(place, statements):
            return Refusal("goal")
        thrown: list[str] = []
        declares = False
        for _ in range(_MOST_ROUNDS):
            made, analysed = _written(place, code, thrown, declares)
            errors = self.errors(place, analysed, budget)
            if not errors:
                return made
            more = exceptions.widest(place.resolver.index, [*thrown, *exceptions.unreported(errors)])
            if more != thrown:
                declares, thrown = declares if thrown else exceptions.may_declare(place), more
            elif declares:
                declares = False
            else:
                break
        return Refusal("javac", errors)

    def errors(self, place: Place, edits: Sequence[Edit], budget: Budget) -> tuple[str, ...]:
        """javac's, for edits to `place.file`."""
        options = CompileOptions(*self._workspace.module_of(place.file.path))
        errors = self._compiler.check(place.file, [edits], options, budget)[0].errors
        if errors and errors[0].startswith(_NOT_CHECKED):
            raise UncheckedError(
                f"There was code to offer, but it could not be checked: {errors[0].removeprefix(_NOT_CHECKED)}."
            )
        return errors


def _written(place: Place, code: str, thrown: Sequence[str], declares: bool) -> tuple[Suggestion, list[Edit]]:
    """The suggestion, and the same edits for `place.file`."""
    names = ClassNames(place)
    title = title_of(names.shortened(code))
    text = names.shortened(exceptions.wrapped(place, code, thrown) if thrown and not declares else code)
    lines = styled(text, place.style, insertion.indent_of(place))
    throws = tuple(map(names.spelled, thrown if declares else ()))
    imports = import_edits(place.file, names.imports)
    beside = [*imports, *([exceptions.throws_edit(place, throws)] if throws else [])]
    added = tuple(sorted({name for name in names.imports if any(f" {name};" in edit.text for edit in imports)}))
    made = Suggestion(title, "\n".join(lines), [*beside, *insertion.own_edits(place, lines)], code, added, throws)
    return made, [*beside, insertion.analysed_edit(place, lines)]


def title_of(code: str) -> str:
    """The code on one line. A long one keeps both ends, since snippets for one request tend to start alike."""
    line = " ".join(line.strip() for line in code.splitlines()).replace(") .", ").")
    half = _LONGEST_TITLE // 2
    return line if len(line) <= _LONGEST_TITLE else f"{line[: half + 10]} … {line[13 - half :]}"
