"""How alike two names are, and the locals of a body."""

from __future__ import annotations

import re
from collections.abc import Sequence

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.methods import renamed
from limner.engine.java.syntax import JavaFile, name_of, text_of, walk

_DECLARES_LOCAL = frozenset({"variable_declarator", "enhanced_for_statement", "catch_formal_parameter", "resource"})
_SCOPE_PREFIXES = frozenset({"m", "f", "p", "a", "an", "my", "the", "new", "initial"})


def property_words(name: str) -> tuple[str, ...]:
    """A method's name without its verb."""
    words = split_words(name)
    return tuple(words[1:] if len(words) > 1 else words)


def likeness(these: Sequence[str], those: Sequence[str]) -> float:
    """The share of words that two names have in common. Plurals, abbreviations and other word breaks count."""
    if not these or not those:
        return 0.0
    if "".join(these) == "".join(those):
        return 1.0
    shared = sum(
        1
        if word in those
        else 0.8 * any(min(len(word), len(o)) > 2 and (word.startswith(o) or o.startswith(word)) for o in those)
        for word in these
    )
    return min(0.95, 2 * shared / (len(these) + len(those)))


def local_names(body: str) -> list[str]:
    """The variables that a compacted body declares, in order."""
    if not re.search(r"[\w>\]] ?[\w$]+[=:;),]|->", body.removeprefix("return ")):
        return []
    names = []
    for node in walk(JavaFile(f"class C{{C(){{{body}}}}}").root):
        if node.type in _DECLARES_LOCAL or node.type in ("formal_parameter", "instanceof_expression"):
            names.append(name_of(node))
        elif node.type == "lambda_expression" and (given := node.child_by_field_name("parameters")):
            names += [text_of(part) for part in (given, *given.named_children) if part.type == "identifier"]
    return list(dict.fromkeys(filter(None, names)))


def with_numbered_locals(body: str) -> str:
    return renamed(body, {name: f"${number}" for number, name in enumerate(local_names(body))})


def bare(variable: str) -> str:
    """Equal for `name`, `mName`, `_name` and `theName`."""
    words = split_words(variable) if variable.isascii() else [variable.lower()]
    return "".join(words[len(words) > 1 and words[0] in _SCOPE_PREFIXES :]) or variable
