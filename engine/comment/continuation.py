"""The next words of a doc comment that the user is typing."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from tree_sitter import Node

from limner.engine.budget import Budget
from limner.engine.comment.declarations import DOCUMENTABLE, LONGEST_SUMMARY
from limner.engine.comment.render import as_javadoc, as_markdown_comment
from limner.engine.comment.sentences import comment_text, is_plain, join, key_of, tokens_of, typed_tokens
from limner.engine.comment.summary.lexicon import START
from limner.engine.comment.summary.writer import Summary
from limner.engine.comment.tags.collect import Tag
from limner.engine.java.syntax import COMMENTS, JavaFile, name_of, text_of

_WORDS = 4
_LONGEST_COMMENT = 20_000
_PARTIAL = re.compile(r"[\w$]*\Z")
_TAG = re.compile(r"^\s*@(\w+)[ \t]*", re.MULTILINE)
_OPEN_MARKUP = re.compile(r"\{@[^}]*\Z|<[^\s>][^>]*\Z|[@&#]\Z")


class Typing(NamedTuple):
    """`file` has the comment closed, if the user's had not. `before` is its text up to the `partial` word."""

    file: JavaFile
    node: Node
    before: str
    partial: str
    markdown: bool


def typing_at(file: JavaFile, offset: int) -> Typing | None:
    text, line_start = file.text, file.source.line_start(offset)
    markdown = text[line_start:offset].lstrip().startswith("///")
    start = text.index("///", line_start) if markdown else text.rfind("/**", max(0, offset - _LONGEST_COMMENT), offset)
    if start < 0 or (not markdown and "*/" in text[start + 2 : offset + 1]):
        return None
    if not markdown and not text[file.source.line_start(start) : start].strip():
        closed, reopened = text.find("*/", offset), text.find("/*", offset)
        if closed < 0 or 0 <= reopened < closed:
            end = file.source.line_end(offset)
            file = JavaFile(text[:end] + " */" + text[end:], file.path)
    comment = file.node_at(start)
    if comment.type not in COMMENTS or file.start(comment) != start:
        return None
    node: Node | None = comment
    while node and node.type in COMMENTS:
        node = node.next_named_sibling
    if node is None or node.type not in DOCUMENTABLE or not name_of(node):
        return None
    while markdown and (above := comment.prev_sibling) and text_of(above).startswith("///"):
        comment = above
    typed = comment_text(text[file.start(comment) : offset])
    partial = next(_PARTIAL.finditer(typed[-100:]))[0]
    before = typed.removesuffix(partial)
    if _OPEN_MARKUP.search(before) or before.count("`") % 2 or not (partial or before[-1:].isspace()):
        return None
    return Typing(file, node, before, partial, markdown)


def is_in_tag(typing: Typing) -> bool:
    return bool(_TAG.search(typing.before))


def rest_of_tag(typing: Typing, tags: list[Tag]) -> list[str]:
    """The generated tags that begin as the one under the cursor does, from the partial word on."""
    *_, opening = _TAG.finditer(typing.before)
    said = re.sub(r"\s+", " ", typing.before[opening.end() :])
    convert = as_markdown_comment if typing.markdown else as_javadoc
    taken = re.findall(rf"@{opening[1]}\s+(\S+)", typing.before[: opening.start()])
    whole = [
        f"{tag.name} {convert(tag.text)}".lstrip() for tag in tags if tag.kind == opening[1] and tag.name not in taken
    ]
    return [
        text[len(said) :] for text in whole if text.startswith(said + typing.partial) and text != said + typing.partial
    ]


def rest_of_sentence(typing: Typing, summary: Summary, budget: Budget) -> list[str]:
    """The rest of the summary, or of the likeliest sentence, then single words. Each starts as the partial word."""
    said = tuple(map(key_of, typed_tokens(typing.before, typing.markdown)))[-LONGEST_SUMMARY:]
    if (reading := summary.reading) is None:
        return []
    ids = reading.lexicon.encode(said)
    scores, _ = reading.step(np.array([[START, *ids]], np.int64), reading.after(ids))
    words: list[str] = []
    for key in reading.lexicon.decode(np.argsort(-scores[0]).tolist()):
        if key.lower().startswith(typing.partial.lower()) and key[0].isalpha() and summary.may_follow(said, key):
            words.append(key)
            if len(words) == _WORDS:
                break
    convert = as_markdown_comment if typing.markdown else as_javadoc

    def spelled(keys: tuple[str, ...]) -> str:
        text = summary.spell(keys, opening=not said)
        if typing.partial and text.startswith("`"):  # the editor filters by what is typed, which is no markup
            text = text.replace("`", "", 2)
        return convert(typing.partial + text[len(typing.partial) :] if is_plain(keys[0]) else text)

    known = tokens_of(summary.best(budget))
    rest = join(known[len(said) :]) if tuple(map(key_of, known[: len(said)])) == said else ""
    if rest and rest.startswith(typing.partial):
        offers = [convert(rest) + "."]
    else:
        sentences = summary.search((*said, words[0]), budget, width=2)[:1] if words else []
        offers = [spelled(sentence[len(said) :]) + "." for sentence in sentences]
    offers += [spelled((word,)) for word in words]
    return [offer for offer in offers if offer != typing.partial]
