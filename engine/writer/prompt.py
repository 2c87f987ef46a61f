"""The brief for a job. What the hint does not change comes first, so that a model can read it ahead."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from limner.engine import limits
from limner.engine.java.resolve.import_choice import likeliest_class
from limner.engine.java.types import Type
from limner.engine.lm.protocol import Brief, Turn
from limner.engine.writer.excerpt import Excerpt
from limner.engine.writer.jobs import Job
from limner.engine.writer.outlines import outlines

_SYSTEM = "You are an expert Java programmer. You answer with code only."
# In characters. With the answer and one failed answer, all of it fits 2,048 tokens.
_OUTLINES, _NAMED_OUTLINES = 1700, 300
_BEFORE, _AFTER, _OPENING = 900, 300, 350
_LONGEST_FAILURE = 1000
# A greedy model mostly answers a complaint with the same code.
_TEMPERATURE = 0.7


class Prompter:
    """`without` may name "outline" and "examples", to measure what each adds."""

    def __init__(self, job: Job, without: Collection[str] = ()) -> None:
        self._job, self._without = job, without
        self.excerpt = excerpt = Excerpt(job.place)
        self._outlines = {} if "outline" in without else outlines(job.place, job.types(), _OUTLINES)
        self._doc = f"{job.doc}\n" * bool(job.doc)
        method = f"{self._doc}{excerpt.upper(_BEFORE)}\n{excerpt.indent}// TODO{excerpt.lower(_AFTER)}"
        self._lasting = _section("These classes exist:", self._outlines.values())
        self._lasting += _section("This method is unfinished:", [method])

    def lasting(self) -> Brief:
        """All that a brief for any other hint at this place starts with."""
        turns = Turn("system", _SYSTEM), Turn("user", self._lasting), Turn("assistant", "")
        return Brief(turns, _lines(self._outlines.values()), "", limits.MAX_WRITTEN_TOKENS)

    def first(self) -> Brief:
        request = self._lasting + self._varying + self._job.wish
        turns = Turn("system", _SYSTEM), Turn("user", request), Turn("assistant", self._opening)
        return Brief(turns, self._as_code(), self.excerpt.lower(_AFTER), limits.MAX_WRITTEN_TOKENS)

    def repair(self, code: str, complaint: str, attempt: int) -> Brief:
        """After `code` has failed. Earlier failures are left out."""
        first, indent = self.first(), self.excerpt.indent
        failed = self._opening + " " + code[:_LONGEST_FAILURE].replace("\n", f"\n{indent}") + "\n}\n```"
        again = Turn("user", f"{complaint}\nWrite it again, correctly. {self._job.wish}")
        return first._replace(
            turns=(*first.turns[:-1], Turn("assistant", failed), again, first.turns[-1]),
            temperature=_TEMPERATURE,
            seed=attempt,
        )

    def afresh(self, complaint: str, attempt: int) -> Brief:
        """For a model that only copies the code which it is asked to mend: it is told the fault alone."""
        first = self.first()
        system, _, opening = first.turns
        request = f"{self._lasting}{self._varying}An earlier answer was refused. {complaint}\n\n{self._job.wish}"
        return first._replace(turns=(system, Turn("user", request), opening), temperature=_TEMPERATURE, seed=attempt)

    @cached_property
    def _examples(self) -> list[str]:
        return [] if "examples" in self._without else self._job.examples()

    @cached_property
    def _named(self) -> list[str]:
        """Outlines of the classes that only the request names."""
        place, words = self._job.place, dict.fromkeys(re.findall(r"[^\W\d]\w{2,}", self._job.asked))
        index, package = place.resolver.index, place.resolver.outline.package
        found = ((word, likeliest_class(index, word[0].upper() + word[1:], package)) for word in words)
        # A plain word is no library's class.
        types = [Type(name) for word, name in found if name and (word[0].isupper() or name.startswith(f"{package}."))]
        return [] if "outline" in self._without else [*outlines(place, types, _NAMED_OUTLINES, self._outlines).values()]

    @property
    def _varying(self) -> str:
        return _section("These exist too:", self._named) + _section("Other code, as an example:", self._examples)

    @property
    def _opening(self) -> str:
        return f"```java\n{self.excerpt.upper(_OPENING)}{self._last_lines}"

    def _as_code(self) -> str:
        known = _lines([*self._outlines.values(), *self._named, *self._examples])
        return f"{known}\n{self._doc}{self.excerpt.upper(_BEFORE)}{self._last_lines}"

    @property
    def _last_lines(self) -> str:
        """The indent lacks its last space, which tokenizers join to the word after it."""
        indent, comment = self.excerpt.indent, self._job.comment
        return f"\n{indent}// {comment}" * bool(comment) + f"\n{indent[:-1]}"


def _lines(codes: Iterable[str]) -> str:
    return "".join(f"{code}\n" for code in codes)


def _section(title: str, codes: Iterable[str]) -> str:
    """The fence is longer than any in the code, which so stays code."""
    text = _lines(codes)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{title}\n{fence}java\n{text}{fence}\n\n" * bool(text)
