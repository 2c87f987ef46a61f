"""Which methods are tests, and what their names say that they test."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.declarations import modifiers_of, parameters_of, type_text
from limner.engine.comment.facts.body import Body
from limner.engine.comment.phrases import ACTIONS, code, name_words, spoken
from limner.engine.english.identifiers import PLAIN_VERBS, VERBS, third_person, word_set
from limner.engine.java.syntax import name_of

_MOST_WORDS = 10
_LINKING = word_set("is are has have does do can cannot should must will")
_CIRCUMSTANCES = word_set("with without on for after from")
_NOUNS_MORE_OFTEN = word_set("""
    attempts builds calls changes checks commits copies counts filters formats imports lists locks logs maps marks
    matches outputs processes queries records reports requests sets signals tests updates uploads visits
""")
_FINITE = _LINKING | (PLAIN_VERBS.keys() - _NOUNS_MORE_OFTEN)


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
    is_promise = words[0] in ("should", "can", "does") and words[1:] and words[1] in VERBS | {"not", "be", "have"}
    if is_promise or (name == body.own.name and words[0] in map(third_person, ACTIONS) and words[1:]):
        return f"tests that it {spoken(words, name)}"
    if method and rest[0] in _FINITE and rest[1:] and _FINITE.isdisjoint(rest[1:]):
        return f"tests that {code(method)} {spoken(rest, name)}"
    if method and rest[0] in _CIRCUMSTANCES and rest[1:] and _FINITE.isdisjoint(rest):
        return f"tests {code(method)} {spoken(rest, name)}"
    return f'tests the case "{spoken(words, name)}"'
