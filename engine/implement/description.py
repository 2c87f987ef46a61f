"""What a method's Javadoc, or a `TODO` in its stub, says that it should do."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from limner.engine.generate.lpn.methods import doc_sections, sentences_of, summary_of

REMINDER = re.compile(r"\W*(?:TODO|FIXME|XXX)\b\W*", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"(?:auto-generated.*|implement(?: me| this(?: method)?)?|not (?:yet )?implemented)?\W*", re.IGNORECASE
)


class Throws(NamedTuple):
    exception: str
    condition: str


class Description(NamedTuple):
    """Plain text. `details` are the sentences after the summary, and `result` is what `@return` says."""

    summary: str
    details: tuple[str, ...]
    result: str
    throws: tuple[Throws, ...]

    @property
    def prose(self) -> str:
        return ". ".join(filter(None, (self.summary, *self.details)))


def describe(doc_comment: str, comments: Iterable[str] = ()) -> Description:
    """`comments` are those in the stub's body. They are the summary where there is no Javadoc, and else details."""
    sections = doc_sections(doc_comment)
    told = [*sentences_of(sections[0][1])[1:], *map(_instruction, comments)]
    summary, details = summary_of(doc_comment), tuple(filter(None, told))
    if not summary:
        summary, details = " ".join(details), ()
    thrown = (text.partition(" ") for tag, text in sections if tag in ("throws", "exception") and text)
    return Description(
        summary,
        details,
        next((text.rstrip(".") for tag, text in sections if tag == "return"), ""),
        tuple(Throws(exception, condition.rstrip(".")) for exception, _, condition in thrown),
    )


def _instruction(comment: str) -> str:
    """What a comment in the stub asks for, if it says more than that the method is unwritten."""
    text = " ".join(REMINDER.sub("", comment.strip("/* \t\r\n"), 1).split())
    return "" if _BOILERPLATE.fullmatch(text) else text
