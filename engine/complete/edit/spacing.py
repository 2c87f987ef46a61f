"""Put spaces between lexemes the way the file does."""

from __future__ import annotations

import re
from collections.abc import Sequence

from limner.engine.java.lexer import KEYWORDS, NEWLINE, is_name, is_word, shape

_TIGHT_BEFORE = frozenset({".", "::", ",", ";", "[", "]", "}", "...", NEWLINE})
_TIGHT_AFTER = frozenset({".", "::", "[", "{", "!", "~", "@", NEWLINE})
_VALUE_KEYWORDS = frozenset({"this", "super", "null", "true", "false", "class"})
_CONTROLS = frozenset({"if", "for", "while", "switch", "catch", "try", "synchronized"})


class Spacing:
    def __init__(self, text: str) -> None:
        def usual(spaced: str, tight: str, default: bool) -> bool:
            lead = len(re.findall(spaced, text)) - len(re.findall(tight, text))
            return lead > 0 if lead else default

        self._inside_brackets = usual(r"\( \w", r"\(\w", False)
        self._after_control = usual(r"if \(", r"if\(", True)
        self._after_comma = usual(r", \w", r",\w", True)
        self._after_cast = usual(r"\([A-Z]\w*\) \w", r"\([A-Z]\w*\)\w", True)
        self._before_brace = usual(r"\) \{", r"\)\{", True)

    def spell(self, written: Sequence[str], following: Sequence[str]) -> str:
        """The text of `following`, with the space that parts it from `written` if one does."""
        line, text = list(written), ""
        for lexeme in following:
            text += " " + lexeme if line and self._is_spaced(line, lexeme) else lexeme
            line.append(lexeme)
        return text

    def _is_spaced(self, line: list[str], right: str) -> bool:
        left = line[-1]
        if right in _TIGHT_BEFORE or left in _TIGHT_AFTER:
            return False
        if left == "(" or right == ")":
            return self._inside_brackets and left + right != "()"
        if left == ",":
            return self._after_comma
        if left == "<" and _opens_type_arguments(line, len(line) - 1):
            return False
        if left in ("-", "+", "++", "--") and not (len(line) > 1 and _ends_operand(line[-2])):
            return False
        if right == "(":
            if left in _CONTROLS:
                return self._after_control
            return not (is_name(left) or left in ("this", "super") or _closed_opener(line[:-1], left))
        if right == "<":
            return not _opens_type_arguments([*line, right], len(line))
        if right in ("++", "--"):
            return not _ends_operand(left)
        if right == ":":
            return line[0] not in ("case", "default")
        if left == ")" and (right == "{" or is_word(right)):
            is_cast = len(line) > 2 and line[-3] == "(" and shape(line[-2]) == "<Type>"
            return self._before_brace if right == "{" else self._after_cast or not is_cast
        if (opener := _closed_opener(line[:-1], left)) and line[opener - 1] == ".":
            return False
        return not _closed_opener(line, right) and left + right != ">>"


def _ends_operand(lexeme: str) -> bool:
    if lexeme in KEYWORDS:
        return lexeme in _VALUE_KEYWORDS
    return lexeme in (")", "]") or is_word(lexeme) or lexeme[0].isdigit() or lexeme[0] in "\"'"


def _opens_type_arguments(line: list[str], at: int) -> bool:
    return at > 0 and (shape(line[at - 1]) == "<Type>" or line[at - 1] == ".")


def _closed_opener(line: list[str], lexeme: str) -> int | None:
    """Where the type arguments begin that `lexeme` would close."""
    opened: list[int] = []
    for at, other in enumerate(line if lexeme == ">" else ()):
        if other == "<" and _opens_type_arguments(line, at):
            opened.append(at)
        elif other == ">":
            del opened[-1:]
    return opened[-1] if opened else None
