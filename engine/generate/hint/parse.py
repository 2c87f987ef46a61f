"""Reading a hint: its labels, its words, and the literals in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from limner.engine.errors import LimnerError
from limner.engine.generate.hint.questions import as_order
from limner.engine.java.types import INT, PRIMITIVES, STRING, Type
from limner.engine.limits import MAX_HINT_CHARACTERS

_NAME = r"(?:[^\W\d]|\$)[\w$]*"
_ITEM = rf"{_NAME}(?:(?:\.|#|::){_NAME})*(?:<[^<>]*>)?(?:\([^()]*\))?"
_KIND = r"(?:calls?|types?|keywords?)\s*:"
_LABEL = re.compile(rf"(?<![\w.])({_KIND})\s*({_ITEM}(?:\s*,\s*(?!{_KIND}){_ITEM})*)", re.IGNORECASE)
_BARE_CALL = re.compile(rf"\s*({_NAME}(?:\.{_NAME})*)\([^()]*\)[.;]?\s*")
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*)"|(?<!\w)'((?:\\.|[^'\\])+)'(?!\w)|“([^”]*)”|`([^`]+)`""")
_UNQUOTED = re.compile(
    r"""(?<![\w/.])(?:
        https?://\S*[^\s.,;)]
      | [\w./~-]*\w\.(?:txt|csv|json|xml|log|properties|zip|gz|java|html|md|ya?ml|png|jpg|pdf|tmp|bin|dat)
      | (?:yyyy|dd|MM|HH)(?:[-/:.,T ]{0,2}(?:yyyy|yy|M{2,4}|dd|HH|hh|mm|ss|SSS))+
      | (?:Africa|America|Asia|Australia|Europe|Pacific)/\w+
    )(?!\w)""",
    re.VERBOSE,
)
_EXTENSION = re.compile(r"(?<=[\s*])\.[a-z]\w{0,9}\b")
_NUMBER = re.compile(r"(?<![\w.-])(?<!base )(?<!sha )(?<!utf )(?<!iso )-?\d{1,18}(\.\d+)?(?!\w|\.\d)", re.IGNORECASE)
_ESCAPE = re.compile(r"""\\(?:u+([0-9a-fA-F]{4})|([0-3]?[0-7]{1,2})|([btnfrs"'\\]))""")
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "s": " "}
_SPELLED = {'"': '\\"', "\\": "\\\\", "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r"}
_ALGORITHM = re.compile(r"(?i)\b(?:sha[- ]?(1|224|256|384|512)|md5)\b")
_ONE_UNIT = re.compile(r"(?i)\ban? (minute|hour|day|week|month|year)\b")
_NUMBER_WORDS = dict(zip("two three four five six seven eight nine ten".split(), range(2, 11))) | {  # noqa: SIM905
    "zero": 0,
    "one": 1,
    "twice": 2,
    "hundred": 100,
    "thousand": 1000,
}
#: The words that mean a sign wherever they stand. "hash" and "period" need a grammar to tell.
SIGN_WORDS = {
    "comma": ",",
    "semicolon": ";",
    "colon": ":",
    "space": " ",
    "tab": "\t",
    "newline": "\n",
    "dash": "-",
    "hyphen": "-",
    "pipe": "|",
    "underscore": "_",
    "dot": ".",
    "slash": "/",
    "asterisk": "*",
}
_SYMBOL_WORDS = SIGN_WORDS | {"dashe": "-", "slashe": "/", "zero": "0", "zeroe": "0"}
_SYMBOL_ROLES = "separator padding target replacement regex letter character"


class HintError(LimnerError):
    """A hint that cannot be understood as it is written."""


class Literal(NamedTuple):
    """`java` is source text. One that a word only implies names the `roles` that it can play."""

    java: str
    type: Type
    position: int
    spoken: str = ""
    roles: str = ""


class Hint(NamedTuple):
    """`prose` is the text without labels, with quoted text blanked. A call label may be qualified."""

    text: str
    prose: str
    calls: tuple[str, ...]
    types: tuple[str, ...]
    literals: tuple[Literal, ...]

    @property
    def has_labels(self) -> bool:
        return bool(self.calls or self.types)


def parse_hint(text: str) -> Hint:
    if len(text) > MAX_HINT_CHARACTERS:
        raise HintError(f"the hint has {len(text):,} characters; the limit is {MAX_HINT_CHARACTERS:,}")
    text = as_order(text.strip())
    literals: list[Literal] = []
    labels: dict[str, list[str]] = {"c": [], "t": []}

    def take_quoted(match: re.Match[str]) -> str:
        content = next(group for group in match.groups() if group is not None)
        if match[4] and re.fullmatch(_ITEM, content):
            return f" {content} "  # backticks around a name mark code, not text
        literals.append(Literal(string_literal(unescape(content)), STRING, match.start()))
        return " " * len(match[0])

    def take_unquoted(match: re.Match[str]) -> str:
        roles = "extension suffix" if match.re is _EXTENSION else ""
        literals.append(Literal(string_literal(match[0]), STRING, match.start(), match[0], roles))
        return (match[0] if match.re is _EXTENSION or match[0][0] in "ydMH" else "").ljust(len(match[0]))

    def take_label(match: re.Match[str]) -> str:
        names = [re.sub(r"#|::", ".", re.sub(r"[(<].*", "", item)) for item in re.findall(_ITEM, match[2])]
        if match[1][0] in "kK":
            return " ".join(names).ljust(len(match[0]))
        labels[match[1][0].lower()] += names
        return " " * len(match[0])

    prose = _LABEL.sub(take_label, _QUOTED.sub(take_quoted, text))
    prose = _EXTENSION.sub(take_unquoted, _UNQUOTED.sub(take_unquoted, prose))
    if bare := _BARE_CALL.fullmatch(prose):
        labels["c"].append(bare[1])
        prose = ""
    literals += _spoken_literals(prose)
    calls, types = (tuple(dict.fromkeys(names)) for names in labels.values())
    return Hint(text.strip(), prose, calls, types, tuple(sorted(literals, key=lambda found: found.position)))


def unescape(content: str) -> str:
    """Java's escapes. Any other backslash is text, so that a regular expression can be quoted as it is."""

    def character(match: re.Match[str]) -> str:
        if match[3]:
            return _ESCAPED.get(match[3], match[3])
        return chr(int(match[1], 16) if match[1] else int(match[2], 8))

    return _ESCAPE.sub(character, content).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def string_literal(text: str) -> str:
    def spell(character: str) -> str:
        if character in _SPELLED or character.isprintable():
            return _SPELLED.get(character, character)
        units = character.encode("utf-16-be", "surrogatepass").hex()
        return "".join(f"\\u{units[start : start + 4]}" for start in range(0, len(units), 4))

    return '"' + "".join(map(spell, text)) + '"'


def _spoken_literals(prose: str) -> Iterator[Literal]:
    for match in _NUMBER.finditer(prose):
        if match[1]:
            yield Literal(match[0], PRIMITIVES["double"], match.start(), match[0])
        else:
            value = int(match[0])  # without leading zeros, which Java reads as octal
            is_int = -(2**31) <= value < 2**31
            yield Literal(
                f"{value}{'' if is_int else 'L'}", INT if is_int else PRIMITIVES["long"], match.start(), match[0]
            )
    for match in _ALGORITHM.finditer(prose):
        yield Literal(f'"SHA-{match[1]}"' if match[1] else '"MD5"', STRING, match.start(), match[0], "algorithm")
    for match in _ONE_UNIT.finditer(prose):
        yield Literal("1", INT, match.start(), roles=match[1].lower())
    for match in re.finditer(r"[A-Za-z]+", prose):
        word = match[0].lower()
        if word in _NUMBER_WORDS:
            yield Literal(str(_NUMBER_WORDS[word]), INT, match.start(), word, "count scale days hours minutes seconds")
        if symbol := _SYMBOL_WORDS.get(word.removesuffix("s")):
            yield Literal(string_literal(symbol), STRING, match.start(), word, _SYMBOL_ROLES)
