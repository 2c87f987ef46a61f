"""A snippet's class names as the file should have them, and the imports that this needs."""

from __future__ import annotations

import re

from limner.engine.java.resolve.import_choice import has_foreign_wildcard, likeliest_class
from limner.engine.java.text import Edit, apply_edits
from limner.engine.java.types import STATIC, Type
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import without_text

_NAME = r"(?:[^\W\d]|\$)[\w$]*"
_DOTTED = re.compile(rf"(?<![\w$.])(?<!::)(?<!case ){_NAME}(?:\.{_NAME})*")
_TEST_LIBRARIES = ("org.junit.", "org.assertj.", "org.mockito.")
_DECLARED_CLASS = re.compile(rf"\b(?:class|record|enum|interface) ({_NAME})")


class ClassNames:
    """Canonical names become simple ones, unless that would clash. A bare name gets the likeliest import."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._resolver = place.resolver
        self._claimed: dict[str, str] = {}

    @property
    def imports(self) -> list[str]:
        return [*self._place.missing_imports, *self._claimed.values()]

    def shortened(self, code: str) -> str:
        plain, edits, bare = without_text(code), [], []
        for found in _DOTTED.finditer(plain):
            pieces = found[0].split(".")
            prefixes = (".".join(pieces[:count]) for count in range(len(pieces), 1, -1))
            if canonical := next((name for name in prefixes if name in self._resolver.index), None):
                member, end = found[0][len(canonical) + 1 :], found.start() + len(canonical)
                if member and plain.startswith("(", found.end()) and self._is_called_bare(canonical, member):
                    edits.append(Edit(found.start(), end + 1, ""))
                else:
                    edits.append(Edit(found.start(), end, self.spelled(canonical)))
            elif pieces[0][0].isupper():
                bare.append(pieces)
        declared = _DECLARED_CLASS.findall(plain)
        for simple, *members in bare:
            if simple not in declared:
                self._import(simple, "".join(members[:1]))
        return apply_edits(code, edits)

    def spelled(self, canonical: str) -> str:
        outer, _, simple = canonical.rpartition(".")
        meant = self._resolver.class_named(simple, self._place.scope)
        if not outer or (meant and meant.name == canonical):
            return simple
        if outer in self._resolver.index:
            return f"{self.spelled(outer)}.{simple}"
        if meant or self._is_unresolved(simple) or self._claimed.setdefault(simple, canonical) != canonical:
            return canonical
        return simple

    def _is_called_bare(self, owner: str, name: str) -> bool:
        """Whether a static method goes without its class: as it is imported, or as others of its class are."""
        resolver = self._resolver
        declaring = {method.owner for method in resolver.index.methods_of(Type(owner), name) if method.flags & STATIC}
        if in_scope := resolver.methods_in_scope(name, self._place.scope)[1]:
            return owner != self._place.scope.class_name and any(method.owner in declaring for method in in_scope)
        imports = resolver.outline.imports
        is_usual = owner.startswith(_TEST_LIBRARIES) and all(entry.name != owner for entry in imports)
        is_wanted = is_usual or any(entry.static and entry.name.rpartition(".")[0] == owner for entry in imports)
        imported = f"static {owner}.{name}"
        return bool(declaring) and is_wanted and self._claimed.setdefault(f"{name}()", imported) == imported

    def _import(self, simple: str, member: str) -> None:
        resolver, scope = self._resolver, self._place.scope
        if resolver.class_named(simple, scope) or resolver.variable(simple, scope) or self._is_unresolved(simple):
            return
        if found := likeliest_class(resolver.index, simple, resolver.outline.package, member):
            self._claimed.setdefault(simple, found)

    def _is_unresolved(self, simple: str) -> bool:
        """The file may get the name from a package that the index lacks, and an import would take it away."""
        place = self._place
        if any(entry.name.endswith(f".{simple}") for entry in self._resolver.outline.imports):
            return True
        use = re.compile(rf"(?<![\w.]){re.escape(simple)}\b\s*[\w<.(]")
        text = place.file.text
        return has_foreign_wildcard(self._resolver) and bool(
            use.search(text, 0, place.start) or use.search(text, place.end)
        )
