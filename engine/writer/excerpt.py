"""The method around a place, as a prompt shows it: at the margin, without secrets, and shortened where it is long."""

from __future__ import annotations

import re

from limner.engine.java.lexer import with_line_feeds
from limner.engine.java.resolve.scope import Local
from limner.engine.java.secrets import masked
from limner.engine.snippet import insertion
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import INDENT
from limner.engine.writer.outlines import plain

_GAP = "// ..."


class Excerpt:
    """`heading` runs to the body's opening brace, `before` from there to the place, and `after` on to the end."""

    def __init__(self, place: Place) -> None:
        self._place, file = place, place.file
        method = place.method or [link.callable for link in place.scope.chain() if link.callable][-1]
        first = file.start(method)
        body = min(file.start(method.child_by_field_name("body") or method) + 1, place.start)
        text = masked(file.text[first : max(file.end(method), place.end)])
        self._margin = len(file.source.indent_at(first).expandtabs(len(INDENT)))
        self.heading = self._at_margin(text[: body - first]).strip()
        self.before = self._at_margin(text[body - first : place.start - first]).rstrip()
        self.after = self._at_margin(text[place.end - first :]).rstrip()
        self.indent = insertion.indent_of(place).expandtabs(len(INDENT))[self._margin :] or INDENT

    def upper(self, room: int) -> str:
        """The heading and the last lines before the place. Locals that the other lines declare are listed."""
        if len(self.before) <= room:
            return self.heading + self.before
        cut = self.before.find("\n", len(self.before) - room)
        kept = self.before[cut:] if cut >= 0 else ""
        hidden = [
            f"\n{INDENT}{plain(type_)} {name};"
            for name, type_, declared in reversed(self._place.variables)
            if isinstance(declared, Local) and not re.search(rf"[\w>\]] {re.escape(name)}\b", self.heading + kept)
        ]
        return f"{self.heading}{''.join(hidden[-room // 40 :])}\n{INDENT}{_GAP}{kept}"

    def lower(self, room: int) -> str:
        """The first lines after the place, each after a line end."""
        after = self.after if self.after.startswith("\n") else f"\n{self.after.lstrip()}"
        return after if len(after) <= room else f"{after[: after.rfind(chr(10), 0, room)]}\n{INDENT}{_GAP}\n}}"

    def _at_margin(self, text: str) -> str:
        text = re.sub(r"\n\s*\n", "\n", with_line_feeds(text).expandtabs(len(INDENT)))
        return re.sub(rf"\n {{0,{self._margin}}}", "\n", text)
