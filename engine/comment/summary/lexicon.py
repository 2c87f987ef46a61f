"""From words to a model's ids and back, with room for the unknown words that a model can copy."""

from __future__ import annotations

from collections.abc import Iterable

from limner.engine.decoding.vocabulary import Vocabulary

RESERVED = ("<pad>", "<unknown>", "<start>", "<end>")
PAD, UNKNOWN, START, END = range(len(RESERVED))


class Lexicon:
    """A vocabulary, extended by the unknown words of one source."""

    def __init__(self, vocabulary: Vocabulary, source: Iterable[str]) -> None:
        self._vocabulary = vocabulary
        self._added = list(dict.fromkeys(word for word in source if word not in vocabulary.ids))
        self._added_ids = {word: len(vocabulary) + place for place, word in enumerate(self._added)}

    def __len__(self) -> int:
        return len(self._vocabulary) + len(self._added)

    def encode(self, words: Iterable[str]) -> list[int]:
        known, added = self._vocabulary.ids, self._added_ids
        return [known[word] if word in known else added.get(word, UNKNOWN) for word in words]

    def decode(self, ids: Iterable[int]) -> list[str]:
        known = self._vocabulary.tokens
        return [known[place] if place < len(known) else self._added[place - len(known)] for place in ids]
