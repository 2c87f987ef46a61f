"""A hint as the words, numbers, quoted texts and signs that the composer's grammar reads.

A token is a string: a word in lower case, a name such as `dueDate` as it was typed, digits, a Java string literal, or a
sign. Articles are dropped, and comparisons and contractions are spelled out.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from limner.engine.english.words import split_words
from limner.engine.generate.hint.parse import string_literal, unescape

Span = tuple[str, ...]

_TOKEN = re.compile(
    r"""(?P<quoted>"(?:\\.|[^"\\])*"|(?<![\w)])'(?:\\.|[^'\\])*'(?!\w)|“[^”]*”)
      | (?P<idiom>\b(?i:i\.e\.|a(?:-|\ to\ |\.\.)z\b|z(?:-|\ to\ |\.\.)a\b))
      | (?P<pattern>\b(?:yyyy|YYYY|yy|dd?|DD|M{1,4}|mm|HH?|hh?|E{3,4})
          (?:(?:[-/:._T]|,?[ ])?(?:yyyy|YYYY|yy|M{2,4}|dd|DD|HH|hh|mm|ss|SSS)|(?:[-/.]|(?<=MM)[ ])[dM]\b)+\b
          | \$?\{+\w+\}+
          | \b(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/\w+
          | \b[\w-]+\.(?:bak|cfg|csv|html|ini|jpg|json|md|pdf|png|tmp|txt|xml|ya?ml|zip)\b(?!\())
      | (?P<moment>\d{4}-\d\d-\d\d|\d\d?:\d\d(?![\d:])|\d\d?\s?[ap]m\b)
      | (?P<extension>(?<![\w)\]])\*?\.[a-z]\w{0,9}\b)
      | (?P<number>0x[0-9a-fA-F]+|(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*)(?:\.\d+)?)(?P<suffix>[a-zA-Z]*)
      | (?P<word>(?:[^\W\d]|\$(?!\d))[\w$]*(?:'[a-z]{1,2}\b|(?<=s)')?)(?:\(\))?
      | (?P<sign>->|=>|[<>=!+*-]=|&&|\|\||\.\.+|--|(?<=[\w)])[.-](?=[^\W\d])|(?<=\d)-(?=\d)|\S)""",
    re.VERBOSE,
)
_SIGNS = {
    ">=": "at least",
    "≥": "at least",
    "<=": "at most",
    "≤": "at most",
    ">": "greater than",
    "<": "less than",
    "==": "equals",
    "!=": "not equals",
    "&&": "and",
    "&": "and",
    "||": "or",
    "=>": "->",
    "→": "->",
    "..": "to",
    "%": "percent",
    "#": "number",
    "\N{MULTIPLICATION SIGN}": "*",
    **dict.fromkeys(("(", ")", "--", "\N{EM DASH}", "\N{EN DASH}"), ","),
    "?": "->",
    **dict.fromkeys("`$€£", ""),
}
_SHORT_FORMS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "let's": "",
    "non": "not",
    "dont": "do not",
    "doesnt": "does not",
    "isnt": "is not",
    "arent": "are not",
    "hasnt": "has not",
    "havent": "have not",
    "didnt": "did not",
    "cant": "can not",
    "w": "with",
    "half_up": "half up",
    "half_even": "half even",
    "o": "out",
}
_IDIOMS = {"i": (":",), "a": ("alphabetically",), "z": ("reverse", "alphabetically")}
_CLITICS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}
_PRONOUNS = frozenset({"it", "there", "that", "what", "who", "he", "she", "here", "one", "everything", "nothing"})
_UNITS = re.compile(r"(?:second|minute|hour|day|week|month|year|percent)\b")
_BEFORE_A_SIGN = re.compile(r"\b(?:with|a|an|the|on|by|at|first|last|single|leading|trailing|contains) $")
_COUNTS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
_NUMBERS = {word: value for value, word in enumerate(_COUNTS.split())}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
# The first group skips quoted text.
_CURLY = re.compile(r'("(?:\\.|[^"\\])*"|“[^”]*”)|\N{RIGHT SINGLE QUOTATION MARK}')
_OPERATOR = r"[-+*/]|&&|\|\||\b(?:plus|minus|times|divided|multiplied)\b"
_IN_A_GROUP = re.compile(rf"\w\)? ?(?:{_OPERATOR}|\b(?:and|or)\b) ?[\w(!]")
_BEFORE_A_GROUP = re.compile(rf"(?:^|{_OPERATOR}|[!(=]|\b(?:and|or|not|if|unless|by|of))\s*$")
_AFTER_A_GROUP = re.compile(rf"\s*(?:[+*/]|{_OPERATOR.partition('|')[2]})")
# `format as <id>: <name>` has no quotes, and runs to the end of the hint.
_BARE_TEMPLATE = re.compile(r"""^([^"'“<{]*\b(?:as|like):? )((?=(?:.*(?:<\w[\w ]*>|\{\w+\})){2})[^"“\\]*)$""")
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}


class Tokens(NamedTuple):
    """`capitalised` has the words that were typed with a capital, which may be meant as text."""

    span: Span
    capitalised: dict[str, str]


def tokenise(text: str, names: Container[str] = ()) -> Tokens:
    """`names` are the variables at hand: one called `a` is no article."""
    text = _CURLY.sub(lambda match: match[1] or "'", text).strip().rstrip(".!;?")
    text = _BARE_TEMPLATE.sub(r'\1"\2"', text)
    brackets = _grouping_brackets(text)
    tokens: list[str] = []
    capitalised = {}
    for match in _TOKEN.finditer(text):
        if word := match["word"]:
            if word[0].isupper() and (match.start() or word.isupper()):
                capitalised[word.lower()] = word
            tokens += _words(word, text[match.end() :].lstrip(), names)
        elif match["sign"] and match.start() in brackets:
            tokens.append(match[0])
        else:
            tokens += _others(match, text)
    joined = "\0".join(tokens).replace("with\0/\0out", "without").replace("with\0/\0", "with\0")
    return Tokens(_multiplied(filter(None, joined.split("\0"))), capitalised)


def _grouping_brackets(text: str) -> set[int]:
    """The offsets of those that stand in a formula or a condition. Other brackets hold an aside."""
    opened, found = [], set()
    for match in _TOKEN.finditer(text):
        if match[0] == "(":
            opened.append(match.start())
        elif match[0] == ")" and opened:
            start, end = opened.pop(), match.start()
            is_operand = _BEFORE_A_GROUP.search(text[:start]) or _AFTER_A_GROUP.match(text[end + 1 :])
            if is_operand and _IN_A_GROUP.search(text[start + 1 : end]):
                found |= {start, end}
    return found


def _multiplied(tokens: Iterable[str]) -> Span:
    """`2 million` is one number."""
    kept: list[str] = []
    for token in tokens:
        if token in _MULTIPLES and kept and (count := number_in(kept[-1])) is not None:
            kept[-1] = f"{(count * _MULTIPLES[token]).normalize():f}"
        else:
            kept.append(str(_MULTIPLES.get(token, token)))
    return tuple(kept)


def _words(word: str, following: str, names: Container[str]) -> list[str]:
    lower = word.lower()
    if word not in names:
        if lower in ("a", "an", "the"):
            return ["1"] if lower != "the" and _UNITS.match(following) else []
        if lower in _SHORT_FORMS:
            return _SHORT_FORMS[lower].split()
    if lower.endswith("n't"):
        return [lower[:-3], "not"]
    head, mark, clitic = word.partition("'")
    head = head if len(split_words(head)) > 1 else head.lower()
    if not mark:
        return [head]
    return [head, _CLITICS.get(clitic) or ("is" if head in _PRONOUNS else "'s")]


def _others(match: re.Match[str], text: str) -> Iterator[str]:
    if quoted := match["quoted"]:
        yield string_literal(unescape(quoted[1:-1]))
    elif idiom := match["idiom"]:
        yield from _IDIOMS[idiom[0].lower()]
    elif match["pattern"]:
        yield string_literal(match["pattern"])
    elif match["moment"]:
        yield match["moment"].replace(" ", "")
    elif match["extension"]:
        yield match["extension"].lstrip("*")
    elif match[0] in _ORDINALS:
        yield _ORDINALS[match[0]]
    elif digits := match["number"]:
        thousands = match["suffix"] == "k" and digits.isdigit()
        yield re.sub("[,_]", "", digits) + "000" * thousands
        yield "" if thousands or match["suffix"] == "L" else match["suffix"].lower()
    else:
        before, sign, after = text[match.start() - 1 : match.start()], match[0], text[match.end() : match.end() + 1]
        is_inside = bool(before.strip() and after.strip())
        if sign == "-" and is_inside:
            yield "to" if before.isdigit() and after.isdigit() else ""
        elif sign == ".":
            yield "'s" if is_inside else ";"
        elif (
            sign in "#&" and _BEFORE_A_SIGN.search(text, 0, match.start()) and not re.match(" of", text[match.end() :])
        ):
            yield sign
        elif sign == "!":
            yield "not" if after.strip() else ";"
        else:
            yield from _SIGNS.get(sign, sign).split()


@lru_cache(maxsize=1 << 12)
def number_in(token: str) -> Decimal | None:
    if token in _NUMBERS:
        return Decimal(_NUMBERS[token])
    if token.startswith("0x"):
        return Decimal(int(token, 16))
    return Decimal(token) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", token) else None


def is_word(token: str) -> bool:
    return token[0].isalpha() or token[0] in "_$"
