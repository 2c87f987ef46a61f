"""Which methods are tests, and what their names say that they test."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.declarations import modifiers_of, parameters_of, type_text
from limner.engine.comment.facts.body import Body
from limner.engine.comment.phrases import acronyms_in, are_words, code, name_words
from limner.engine.english.identifiers import ACRONYMS
from limner.engine.java.syntax import name_of

_MOST_WORDS = 10


def is_test(method: Node, owner: str, source: str) -> bool:
    """By its annotation, or as JUnit 3 finds it, whose base class the file need not name."""
    modifiers = modifiers_of(method)
    if any(re.fullmatch(r"@\w*Test", mark) for mark in modifiers):
        return True
    is_shaped_so = name_of(method).startswith("test") and "public" in modifiers and not parameters_of(method)
    is_void = type_text(method.child_by_field_name("type")) == "void"
    return is_shaped_so and is_void and (bool(re.search("Test(?![a-rt-z])", owner)) or "junit" in source)


def subject_of(body: Body) -> str:
    """As a verb phrase; empty if the name does not split into words that can be read."""
    name = re.sub(r"^test_?(?![a-z])|_?Test$", "", body.own.name)
    words = name_words(name)
    if not words or not words[0].isalpha() or words[0].startswith("test"):
        return ""
    called = {name_of(node) for node in body.nodes if node.type == "method_invocation"}
    method = max((each for each in called if name_words(each) == words[: len(name_words(each))]), key=len, default="")
    rest = words[len(name_words(method)) :]
    if method and not rest:
        return f"tests {code(method)}"
    if len(words) > _MOST_WORDS or any(len(word) == 1 and word.isalpha() and word.isascii() for word in words):
        return ""  # `usingCAs` and `overIPv4` fall apart
    if not are_words(words, name):
        return ""
    written = " ".join(acronyms_in(name).get(word, word.upper() if word in ACRONYMS else word) for word in words)
    written = re.sub(r"(?<=[A-Z]{2}) (?=\d)", "", written)  # MD5
    return f'tests the case "{written}"'  # in quotes, since a name drops the words that grammar needs
