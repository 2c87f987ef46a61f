"""Tokens and their ids."""

from __future__ import annotations

from collections.abc import Iterable, Mapping


class Vocabulary:
    """Ids are positions in `tokens`. Growing only appends, so the ids that a trained model knows stay valid."""

    def __init__(self, tokens: Iterable[str] = ()) -> None:
        self.tokens = tuple(dict.fromkeys(tokens))
        self.ids = {token: position for position, token in enumerate(self.tokens)}

    @classmethod
    def of(cls, counts: Mapping[str, float], size: int, min_count: float = 1, first: Iterable[str] = ()) -> Vocabulary:
        """All of `first`, then the most frequent tokens until there are `size`."""
        tokens = dict.fromkeys(first)
        for token in sorted(counts, key=lambda token: (-counts[token], token)):
            if len(tokens) >= size or counts[token] < min_count:
                break
            tokens[token] = None
        return cls(tokens)

    def grown(self, other: Vocabulary) -> Vocabulary:
        return Vocabulary(self.tokens + other.tokens)

    def encode(self, tokens: Iterable[str], unknown: int | None = None) -> list[int]:
        """A token outside the vocabulary becomes `unknown`, or is left out when that is None."""
        found = (self.ids.get(token, unknown) for token in tokens)
        return [position for position in found if position is not None]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.tokens[position] for position in ids]

    def __contains__(self, token: str) -> bool:
        return token in self.ids

    def __len__(self) -> int:
        return len(self.tokens)


Vocabularies = dict[str, Vocabulary]
