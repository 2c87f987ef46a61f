"""Keep credentials out of the index, so that one file's secret is never offered in another."""

from __future__ import annotations

import re

from limner.engine.java.lexer import LONGEST_LEXEME, WITHHELD, is_name

_TELLING_NAME = re.compile(
    r"(?i)passw|pwd|passphrase|secret|credential|bearer|authori[sz]ation|(?:api|access|private|signing|auth|licen[cs]e)"
    r"[-_. ]?(?:key|token)|token(?![a-z])|(?-i:(?<![A-Za-z])(?:pass|PASS|KEY|salt|SALT)(?![a-z])|[a-z](?:Pass|Salt)\b)"
)
_KNOWN_FORM = re.compile(
    r"\b(?:AKIA|ASIA)[0-9A-Z]{12}|\b(?:gh[pousr]|github_pat|glpat|xox[a-z]|[srp]k|hf|npm|whsec)[-_][\w-]{16}"
    r"|\bAIza[\w-]{20}|\beyJ[\w-]{8}|PRIVATE KEY|://[^/\s:@]*:[^/\s@]+@"
    r"|(?i:(?:password|passwd|pwd|secret|token|api_?key|accountkey|sig)\\?\"?\s*[=:]\s*\\?\"?[^\s\"\\%{$?]{3}"
    r"|\b(?:bearer|basic) [\w+/=.-]*[\d=][\w+/=.-]*)"
)
_RUN = re.compile(r"[A-Za-z0-9+/_=-]{16,}")
_CHANGE_OF_KIND = re.compile(r"(?=[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z])")
# Calls that take a password as a plain argument, with nothing in their name to say so.
_SIGNS_IN = frozenset({"getConnection", "login", "logIn", "signIn", "authenticate", "basicAuth", "setBasicAuth"})
_LOOK_BACK = 8


def looks_secret(literal: str) -> bool:
    """Whether a string literal has the form of a well-known credential, or holds a long run of random characters."""
    if _KNOWN_FORM.search(literal):
        return True
    return any(len(_CHANGE_OF_KIND.findall(run)) >= len(run) / 4 for run in _RUN.findall(literal))


def without_secrets(lexemes: list[str]) -> list[str]:
    """Also withholds a literal, however plain, that is given to something named like a credential."""
    kept = list(lexemes)
    for at, lexeme in enumerate(lexemes):
        if lexeme[0] == '"' and len(lexeme) > 2:
            unwieldy = len(lexeme) > LONGEST_LEXEME or lexeme.startswith('"""')
            if unwieldy or looks_secret(lexeme) or _is_labelled_secret(lexemes, at):
                kept[at] = WITHHELD
    return kept


def _is_labelled_secret(lexemes: list[str], at: int) -> bool:
    if lexemes[at + 1 : at + 3] == [".", "toCharArray"]:
        return True
    if lexemes[at + 1 : at + 3] == [".", "equals"] and _TELLING_NAME.search(" ".join(lexemes[at + 3 : at + 7])):
        return True
    for lexeme in reversed(lexemes[max(0, at - _LOOK_BACK) : at]):
        if lexeme in (";", "}"):
            break
        if lexeme in _SIGNS_IN or ((is_name(lexeme) or lexeme[0] == '"') and _TELLING_NAME.search(lexeme)):
            return True
    return False
