"""The two small networks that completion ships: one ranks lexemes, the other mixes the model with the workspace."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from limner.engine.errors import LimnerError
from limner.engine.java.lexer import shape
from limner.engine.lm.search import log_softmax
from limner.engine.storage import shipped

FORMAT = 2
OTHER = "<other>"


class Symbols:
    """Numbers for Java's keywords, operators and commonest names. Any other lexeme goes by its shape."""

    def __init__(self, symbols: list[str]) -> None:
        self.symbols = symbols
        self._numbers = {symbol: number for number, symbol in enumerate(symbols)}

    def numbers(self, lexemes: list[str] | tuple[str, ...]) -> list[int]:
        known, other = self._numbers, self._numbers[OTHER]
        return [known[x] if x in known else known.get(shape(x), other) for x in lexemes]


class Scorer:
    """Scores candidates from their own signals, the signals that they share, and embeddings of lexemes."""

    def __init__(self, path: Path) -> None:
        try:
            with np.load(path) as stored:
                if stored["format"] != FORMAT:
                    raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
                self.symbols = Symbols(stored["symbols"].tolist())
                self._weights = {name: stored[name].astype(np.float32) for name in stored if "." in name}
        except (OSError, ValueError, KeyError) as error:
            raise LimnerError(f"Cannot read {path} ({error}). Reinstall Limner.") from error

    def __call__(
        self, lexemes: list[str], rows: np.ndarray, overall: np.ndarray, recent: tuple[str, ...]
    ) -> np.ndarray:
        """The log-probability of each candidate."""
        w, count = self._weights, len(self.symbols.symbols)
        slots = [slot * count + number for slot, number in enumerate(self.symbols.numbers(recent))]
        shared = w["overall.weight"] @ overall + w["overall.bias"] + w["recent.weight"][slots].sum(0)
        own = rows @ w["rows.weight"].T + w["lexemes.weight"][self.symbols.numbers(lexemes)]
        hidden = np.maximum(np.maximum(own + shared, 0) @ w["hidden.weight"].T + w["hidden.bias"], 0)
        return log_softmax(hidden @ w["score.weight"][0] + rows @ w["direct.weight"][0])


@cache
def shipped_scorer(name: str) -> Scorer:
    return Scorer(shipped("models", "completion", f"{name}.npz"))
