"""The Latent Predictor Network as a judge and a writer of Java method bodies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.decoding.folder import ModelFolder
from limner.engine.decoding.lpn.network import Network
from limner.engine.generate.lpn.fields import Fields, words_of
from limner.engine.generate.lpn.layout import laid_out, spaced
from limner.engine.generate.lpn.methods import compact, would_join
from limner.engine.java.lexer import TOKEN

__all__ = ["CodeModel", "Fields"]

_NARROWEST_BEAM = 8
_LONGEST = 120  # symbols


class CodeModel:
    """Safe to share between threads. A body is the statements between the braces; its layout does not matter."""

    def __init__(self, network: Network) -> None:
        self.network = network

    @classmethod
    def open(cls, models: Path | None = None, threads: int = 1) -> CodeModel:
        return cls(Network(ModelFolder.open("lpn", models), threads))

    def score(self, fields: Fields, bodies: Sequence[str]) -> list[float]:
        """Each body's marginal log-probability."""
        return self.network.score(words_of(fields), [compact(body) for body in bodies])

    def write(
        self,
        fields: Fields,
        count: int,
        budget: Budget,
        prefix: str = "",
        stop: str | Callable[[str], bool] | None = None,
    ) -> list[tuple[str, float]]:
        """Up to `count` ways to go on after `prefix`, best first, each with the log-probability of it and the prefix.

        Without `stop`, each finishes the body, which parses. A string `stop` ends it before the first of those
        characters outside brackets and quotes: `",)"` gives one argument. A function ends it once true of its text.
        """
        start = compact(prefix)

        def complete(code: str) -> bool:
            rest = code[len(start) :]
            return stop(rest) if callable(stop) else stop is not None and _before(stop, rest) != rest

        width = max(_NARROWEST_BEAM, count)
        found: dict[str, float] = {}
        ends = None if stop is None else complete
        for code, score in self.network.write(words_of(fields), width, _LONGEST, budget, start, ends):
            rest = code[len(start) :]
            if rest and start and prefix[-1].isspace() and would_join(start[-1], rest[0]):
                continue  # it lengthens the prefix's last word, which the space had ended
            rest = rest.lstrip()
            if stop is not None:
                text: str | None = spaced(rest if callable(stop) else _before(stop, rest))
            else:
                text = _after(start, laid_out(code))
            if text and "\ufffd" not in text:
                found.setdefault(text, score)
        return list(found.items())[:count]


def _before(stops: str, code: str) -> str:
    depth = 0
    for token in TOKEN.finditer(code):
        if depth <= 0 and len(token[0]) == 1 and token[0] in stops:
            return code[: token.start()]
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
    return code


def _after(start: str, body: str | None) -> str | None:
    """What follows `start` in `body`, which differs from it only in white space."""
    if body is None or not start:
        return body
    visible = [at for at, character in enumerate(body) if not character.isspace()]
    return body[visible[len("".join(start.split())) - 1] + 1 :].lstrip()
