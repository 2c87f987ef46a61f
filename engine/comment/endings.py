"""What to add to a first sentence that only has the name's words, and how to fit it on."""

from __future__ import annotations

import re

from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.phrases import ACTIONS, capitalised, prose_of
from limner.engine.english.identifiers import third_person

LITERAL = re.compile(r"`(?:true|false|null|-?\d[\w.]*|\".*\")`|an empty .*")
_NAMED_CONSTANT = re.compile(r"zero|`(?:\w+\.)*[A-Z][A-Z_\d]+`")
_LONGEST_CONDITION = 90
_NAMES_A_RESULT = re.compile(r"(?:Return|Get|Retrieve|Obtain)s? (?:the|an?|all) ")
# The first pattern that fits the second sentence gives the ending.
_AFTER_A_RESULT = {
    r"it returns what was passed to the constructor": ", as it was passed to the constructor",
    r"it returns the field itself, not a copy": ", without making a copy",
    r"it returns ([^,]* if .*)": r", or \1",
    r"it (?:always )?returns (.*)": r": \1",
}
_AFTER_ANY = {
    r"it uses (.*)": r", using \1",
    r"delegates to (`[^`]*`)": r" by delegating to \1",
    r"((?:it|among) .*)": r"; \1",
}


def is_constant(value: str) -> bool:
    return bool(LITERAL.fullmatch(value) or _NAMED_CONSTANT.fullmatch(value))


def telling(facts: Facts, summary: str) -> list[str]:
    """At most one sentence: the answer in a special case, such as for `null`, or else the gist."""
    cases = [fact for fact in facts.of(Kind.RETURNS_INSTEAD) if 0 < len(fact.condition or "") < _LONGEST_CONDITION]
    answers = [f"it returns {fact.text} if {fact.condition}" for fact in cases if is_constant(fact.text)]
    if answers and not facts.gist.startswith("returns"):
        return answers[:1]
    quoted = re.findall(r"`[^`]*`", facts.gist)
    return [f"it {facts.gist}"] if facts.gist and not (quoted and all(text in summary for text in quoted)) else []


def standing_alone(sentence: str) -> str:
    """ "Returns the size. It returns" would stutter."""
    return re.sub(r"^it returns (?=`[^`]*`$)", "the result is ", sentence)


def joined(summary: str, sentence: str) -> str:
    """The two as one sentence; empty if they do not make one."""
    if ";" in prose_of(summary + sentence):
        return ""
    verb, _, rest = summary.partition(" ")
    if verb.lower() in ACTIONS:  # a command has no "it"
        summary = f"{capitalised(third_person(verb.lower()))} {rest}"
    endings = (_AFTER_A_RESULT if _NAMES_A_RESULT.match(summary) else {}) | _AFTER_ANY
    found = ((re.fullmatch(pattern, sentence), ending) for pattern, ending in endings.items())
    return next((summary + match.expand(ending) for match, ending in found if match), "")
