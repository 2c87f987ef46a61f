"""The first sentence of a doc comment, as tokens.

A sentence is plain text without its full stop, with code between backticks. A token is a word, a piece of code, a
quotation or a mark. Models see a token's key, which has no backticks and no capitals but those of an identifier.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from limner.engine.english.identifiers import FUNCTION_WORDS, PLAIN_VERBS, VERBS, word_set
from limner.engine.english.stems import rough_stem
from limner.engine.english.words import split_words

_READ = 1200  # characters of a comment in which its first sentence has to end
_MARGIN = re.compile(r"^[ \t]*(?:/\*\*+|///|\*+(?!/))|\*+/\s*\Z", re.MULTILINE)
_BLOCK_TAG = re.compile(r"^\s*@\w", re.MULTILINE)
_INLINE_TAG = re.compile(r"\{@(\w+)\s*([^{}]*)\}")
_REFERENCE = re.compile(r"([^\s(]*(?:\([^)]*\))?)\s*(.*)", re.DOTALL)
_CODE_ELEMENT = re.compile(r"<(code|tt)>([^<`]*)</\1>", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\](\([^()]*\)|\[[^\[\]]+\])?")
_BREAK = re.compile(r"<(?:p|pre|ul|ol|dl|table|blockquote|h\d)\b|\n\s*\n", re.IGNORECASE)
_ELEMENT = re.compile(r"(`[^`]*`)|</?[A-Za-z][^<>]*>")
_TOKEN = re.compile(
    r"`[^`]+`|\"[^\"`]{1,40}\"|(?<!\w)'[^'`]{1,20}'|[\w$]+(?:(?:[-./'#]|\(\)\.)[\w$]+)*(?:\(\)|\[\])?|[^\s`]"
)
_PLAIN = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]+s?)(?:[-/'](?:[A-Z]?[a-z]+|[A-Z]+))*")
_CLAUSES = word_set(", ( ; : - which if when while unless until using with without by so but before after and")
_SHORTEST = 3
_ONLY_ENGLISH = word_set("the this that with whether and from to if which")
_DANGLING = frozenset({"e.g", "i.e", "eg", "ie", ",", ":", ";", "-", "(", "!", "?"})


def comment_text(comment: str) -> str:
    """What a doc comment says, without its slashes and stars."""
    return _MARGIN.sub("", comment.replace("\r\n", "\n").replace("\r", "\n"))


def summary_of(comment: str) -> str:
    """The comment's first sentence; empty when it has none of its own."""
    text = _BLOCK_TAG.split(comment_text(comment[:_READ]), 1)[0].strip()
    prose = _prose_in(_BREAK.split(re.sub(r"^<[pP]>\s*", "", text), 1)[0], comment.startswith("///"))
    stop = next((token for token in _TOKEN.finditer(prose) if token[0] == "."), None)
    if stop and prose[stop.end() : stop.end() + 1].islower():
        return ""  # the dot of `get(key).size()` or `.java` ends no sentence
    tokens = tokens_of(prose[: stop.start()] if stop else prose)
    return "" if "{" in tokens else join(tidy(tokens))


def typed_tokens(text: str, markdown: bool) -> list[str]:
    """The last, unfinished sentence of a comment's text."""
    tokens = tokens_of(_prose_in(text[-_READ:], markdown))
    return tokens[len(tokens) - tokens[::-1].index(".") :] if "." in tokens else tokens


def _prose_in(text: str, markdown: bool) -> str:
    if markdown:
        text = _MARKDOWN_LINK.sub(lambda link: link[1] if link[2] else _code(_reference(link[1])), text)
    for _ in range(2):  # {@return ...} may hold other tags
        text = _INLINE_TAG.sub(_inline_tag, text)
    text = _CODE_ELEMENT.sub(lambda element: _code(element[2]), text)
    text = html.unescape(_ELEMENT.sub(lambda element: element[1] or "", text))
    return " ".join(text.split())


def _inline_tag(tag: re.Match[str]) -> str:
    name, content = tag[1], tag[2].strip()
    if name in ("link", "linkplain", "value"):
        reference = _REFERENCE.match(content)
        return (reference[2] or _code(_reference(reference[1]))) if reference else ""
    if name == "inheritDoc":
        return "."
    return {"code": _code(content), "return": f"Returns {content}."}.get(name, content)


def _reference(target: str) -> str:
    return re.sub(r"\b(?:[a-z]\w*\.)+(?=[A-Z])", "", target).lstrip("#").replace("#", ".")


def _code(text: str) -> str:
    text = text.replace("`", "").strip()
    return f"`{text}`" if text else ""


def tokens_of(sentence: str) -> list[str]:
    return _TOKEN.findall(sentence)


def tidy(tokens: list[str]) -> list[str]:
    """Without a bracket that never closes, and without marks left hanging at the end."""
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if token == "(":
            opened.append(place)
        elif token == ")" and opened:
            opened.pop()
        elif token == ")":
            opened.append(place)
            break
    tokens = tokens[: opened[0]] if opened else list(tokens)
    while tokens and tokens[-1] in _DANGLING:
        tokens.pop()
    return tokens


def leading_clauses(tokens: Sequence[str], fault: int) -> list[str]:
    """The whole clauses before the token at `fault`, or nothing."""
    keys = [key_of(token) for token in tokens]
    for cut in range(fault, _SHORTEST - 1, -1):
        if keys[cut] in _CLAUSES and keys[cut - 1] not in FUNCTION_WORDS and not _is_unfinished(keys[:cut], keys[cut]):
            return tidy(list(tokens[:cut]))
    return []


def _is_unfinished(keys: Sequence[str], following: str) -> bool:
    """ "Returns `true`", cut before "if", would say the wrong thing, and "the limit imposed" is waiting for "by"."""
    is_waiting = keys[-1].endswith("ed") and following not in (",", "(", ";") and keys[-2] not in ("is", "are", "be")
    return is_waiting or keys[-1] in ("true", "false", "null")


def is_english(sentence: str) -> bool:
    keys = [key_of(token) for token in tokens_of(sentence) if token[0] != "`"]
    if not keys or not all(key.isascii() or not key.isalpha() for key in keys):
        return False
    return keys[0] in VERBS or keys[0] in PLAIN_VERBS or not _ONLY_ENGLISH.isdisjoint(keys)


def join(tokens: Iterable[str]) -> str:
    pieces: list[str] = []
    for token in tokens:
        plural = token == "s" and bool(pieces) and pieces[-1][-1] in "`'"
        if pieces and pieces[-1] != "(" and token not in (",", ")", ":", ";", "'") and not plural:
            pieces.append(" ")
        pieces.append(token)
    return "".join(pieces)


@lru_cache(maxsize=20_000)
def key_of(token: str) -> str:
    bare = token.strip("`")
    return bare.lower() if _PLAIN.fullmatch(bare) else bare


def is_plain(key: str) -> bool:
    """Whether this is an English word or a mark, and not a name, a number or a quotation."""
    return bool(_PLAIN.fullmatch(key)) or key in (",", "(", ")", ":", ";", "-", "/", "'")


@lru_cache(maxsize=20_000)
def words_of(token: str) -> tuple[str, ...]:
    return tuple(split_words(token))


def stems_of(tokens: Iterable[str]) -> frozenset[str]:
    return frozenset(rough_stem(word) for token in tokens for word in words_of(token))
