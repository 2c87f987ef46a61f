"""The one rule for credentials: one file's secret is never shown or offered in another, nor written to a cache.

Test what is about to be offered with `code_holds_secret` or `prose_holds_secret`. To read another file without ever
seeing its secrets, pass its text through `masked` or its lexemes through `without_secrets`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.java.lexer import LEXEME, LONGEST_LEXEME, NEWLINE, WITHHELD, is_name
from limner.engine.java.text import Edit, apply_edits

#: What `masked` leaves in a secret's place. Code that holds it came from a secret.
MASK = "~"

_TELLING_NAME = re.compile(
    r"(?i)passw|pwd|passphrase|secret|credential|bearer|authori[sz]ation|(?:api|access|private|signing|auth|licen[cs]e)"
    r"[-_. ]?(?:key|token)|token(?![a-z])|(?-i:(?<![A-Za-z])"
    r"(?:pass|PASS|KEY|salt|SALT|pin|PIN)(?![a-z])|[a-z](?:Pass|Salt|Pin)\b)"
)
_KNOWN_FORM = re.compile(
    r"\b(?:AKIA|ASIA)[0-9A-Z]{12}|\b(?:gh[pousr]|github_pat|glpat|xox[a-z]|[srp]k|hf|npm|whsec)[-_][\w-]{16}"
    r"|\bAIza[\w-]{20}|\beyJ[\w-]{8}|PRIVATE KEY|://[^/\s:@]*:[^/\s@]+@"
    # `user:password@host:/path`, as scp takes it. Without the port or path it could be `group:name@jar`, or `mailto:`.
    r"|(?<![\w.:/-])(?!mailto:|sips?:)[\w.-]+:[^/\s:@\"%{$]+@[\w.-]+[:/]"
    r"|(?i:(?:password|passwd|pwd|secret|token|api_?key|accountkey|sig)\\?\"?\s*[=:]\s*\\?\"?[^\s\"\\%{$?]{3}"
    r"|\b(?:bearer|basic) [\w+/=.-]*[\d=][\w+/=.-]*)"
)
_RUN = re.compile(r"[A-Za-z0-9+/_=-]{16,}")
_CHANGE_OF_KIND = re.compile(r"(?=[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z])")
# Calls that take a password as a plain argument, with nothing in their name to say so.
_SIGNS_IN = frozenset({"getConnection", "login", "logIn", "signIn", "authenticate", "basicAuth", "setBasicAuth"})
_LOOK_BACK = 8
_LOOK_BACK_FOR_METHOD = 400
# Prose speaks of passwords all the time, so only a value that is quoted, or that is no word, counts as one.
_TOLD_IN_PROSE = re.compile(
    r"(?i)(?:passw(?:or)?d|passphrase|secret|(?:api|access|private|signing|auth|licen[cs]e)[-_ ]?(?:key|token))\b"
    r"(?:[^.\r\n]{0,40}?(?:\b(?:is|was|defaults to)\s|[:=]))?[\s*]*"
    r"((?:\{@code |<code>|[\"'`])(?!(?:null|true|false)\b)[^\s\"'`<}]{3,}"
    r"|(?=\S{0,40}[a-z][\d!$%]|\d+[a-z]{3})[^\s{<]{6,})"
)
_WORD = re.compile(r"\S+")
_MASKED = re.compile(rf'"\s*{MASK}\d+{MASK}*\s*"|{MASK}{{6}}')
_WITHIN_LINE = re.compile(r"[^\r\n]")


def looks_secret(literal: str) -> bool:
    """Whether a string literal has the form of a well-known credential, or holds a long run of random characters."""
    return bool(_KNOWN_FORM.search(literal)) or any(map(_is_random, _RUN.findall(literal)))


def code_holds_secret(code: str, given_to: str = "") -> bool:
    """Whether Java text, its comments included, holds a secret or the mask of one.

    `given_to` names the method whose body `code` is, or the variable whose value it is.
    """
    head = f"{given_to}() {{" if given_to else ""
    return bool(_MASKED.search(code)) or any(_secrets_in_code(head + code))


def prose_holds_secret(text: str) -> bool:
    """Whether a comment or a sentence holds a secret or the mask of one."""
    return bool(_MASKED.search(text)) or any(_secrets_in_prose(text))


def masked(code: str) -> str:
    """Java text with its secrets overwritten. Offsets and lines stay as they were, and it compiles if it did."""
    return apply_edits(code, (Edit(start, end, _mask(code, start, end)) for start, end in _secrets_in_code(code)))


def without_secrets(lexemes: list[str]) -> list[str]:
    """Also withholds text blocks and very long literals, which nobody wants offered."""
    kept = list(lexemes)
    for at, lexeme in enumerate(lexemes):
        if lexeme[0] == '"' and (len(lexeme) > LONGEST_LEXEME or lexeme.startswith('"""') or _is_secret(lexemes, at)):
            kept[at] = WITHHELD
    return kept


def _secrets_in_code(code: str) -> Iterator[tuple[int, int]]:
    """The insides of secret literals, and the secret words of comments."""
    found = []
    for match in LEXEME.finditer(code):
        if match[0].startswith(("//", "/*")):
            inside = match[0][2:].removesuffix("*/")
            yield from (
                (match.start() + 2 + start, match.start() + 2 + end) for start, end in _secrets_in_prose(inside)
            )
        elif match[0] != NEWLINE:
            found.append(match)
    lexemes = [match[0] for match in found]
    for at, match in enumerate(found):
        if match[0][0] == '"' and _is_secret(lexemes, at):
            quotes = '"""' if match[0].startswith('"""') else '"'
            yield match.start() + len(quotes), match.end() - len(quotes) * match[0][len(quotes) :].endswith(quotes)


def _secrets_in_prose(text: str) -> Iterator[tuple[int, int]]:
    """Whole words, each once."""
    spans = [match.span() for match in _KNOWN_FORM.finditer(text)]
    spans += [match.span(1) for match in _TOLD_IN_PROSE.finditer(text)]
    # Without a digit, a run in a comment is far likelier to be the name of a method.
    spans += [run.span() for run in _RUN.finditer(text) if re.search(r"\d", run[0]) and _is_random(run[0])]
    if spans:
        covered = {at for start, end in spans for at in range(start, end)}
        yield from (word.span() for word in _WORD.finditer(text) if not covered.isdisjoint(range(*word.span())))


def _mask(code: str, start: int, end: int) -> str:
    secret = code[start:end]
    if code.endswith('"""', 0, start):
        opening = len(secret) - len(secret.lstrip())  # a text block must start with a line end
        return secret[:opening] + _WITHIN_LINE.sub(MASK, secret[opening:])
    if code.endswith('"', 0, start):
        return f"{MASK}{start % 9973}".ljust(len(secret), MASK)[: len(secret)]  # two constants may label one switch
    return MASK * len(secret)


def _is_random(run: str) -> bool:
    return len(_CHANGE_OF_KIND.findall(run)) >= len(run) / 4


def _is_secret(lexemes: list[str], at: int) -> bool:
    """A literal, however plain, is a secret if it is given to something that is named like a credential."""
    if len(lexemes[at]) <= len('""'):
        return False
    if looks_secret(lexemes[at]) or lexemes[at + 1 : at + 3] == [".", "toCharArray"]:
        return True
    is_compared = lexemes[at + 1 : at + 3] in ([".", "equals"], [".", "equalsIgnoreCase"], [".", "contentEquals"])
    if is_compared and _TELLING_NAME.search(" ".join(lexemes[at + 3 : at + 7])):
        return True
    for lexeme in reversed(lexemes[max(0, at - _LOOK_BACK) : at]):
        if lexeme in (";", "}"):
            break
        if lexeme in _SIGNS_IN or ((is_name(lexeme) or lexeme[0] == '"') and _TELLING_NAME.search(lexeme)):
            return True
    return "return" in lexemes[max(0, at - 1) : at] and bool(_TELLING_NAME.search(_method_around(lexemes, at)))


def _method_around(lexemes: list[str], at: int) -> str:
    """The name before the parameters of the nearest open block that is not a statement's."""
    closed = 0
    for brace in range(at - 1, max(0, at - _LOOK_BACK_FOR_METHOD), -1):
        closed += (lexemes[brace] == "}") - (lexemes[brace] == "{")
        if closed < 0:
            closed = depth = 0
            for before in range(brace - 1, max(0, brace - _LOOK_BACK_FOR_METHOD), -1):
                if lexemes[before] in (";", "{", "}"):
                    break
                depth += (lexemes[before] == ")") - (lexemes[before] == "(")
                if lexemes[before] == "(" and not depth:
                    if is_name(lexemes[before - 1]):
                        return lexemes[before - 1]
                    break
    return ""
