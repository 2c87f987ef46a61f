"""From a model's keys back to a sentence, with the capitals, code marks and articles that keys lack."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.phrases import acronyms_in, article
from limner.engine.comment.retrieval.adaptation import is_made_up
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.sentences import is_plain, join, key_of, tokens_of
from limner.engine.english.identifiers import ACRONYMS, FUNCTION_WORDS, PLAIN_VERBS, VERBS

_KEYWORDS = frozenset({"null", "true", "false"})


class Speller:
    """Spells a word as the neighbours' authors do, where they use it. What `facts` quote as code stays code."""

    def __init__(self, own: Declaration, neighbours: Sequence[Neighbour], facts: Sequence[str] = ()) -> None:
        sentences = (map(key_of, tokens_of(neighbour.declaration.summary)) for neighbour in neighbours)
        self._authors_pairs = {pair for sentence in sentences for pair in pairwise(sentence)}
        tokens = [
            token for each in neighbours for token in each.tokens[1:] if not is_made_up(token, each.declaration, own)
        ]
        self._acronyms = {word: word.upper() for word in ACRONYMS} | acronyms_in(own.owner) | acronyms_in(own.name)
        self._spellings = {key_of(token): token for token in reversed(tokens)}
        self._spellings |= {key_of(token): token for text in facts for token in tokens_of(text) if token[0] == "`"}
        if own.kind == "constructor":
            self._spellings.setdefault(key_of(own.name), f"`{own.name}`")

    def spell(self, keys: Sequence[str], opening: bool = True) -> str:
        tokens = [self._spelling(key) for key in keys]
        for place, pair in enumerate(pairwise(keys)):
            if pair[0] in ("a", "an") and pair[1] not in FUNCTION_WORDS and pair[1][0].isalpha():
                tokens[place] = pair[0] if pair in self._authors_pairs else article(tokens[place + 1])
        if opening and is_plain(keys[0]) and keys[0] not in _KEYWORDS:
            first = keys[0] if keys[0] in VERBS or keys[0] in PLAIN_VERBS else tokens[0]
            tokens[0] = first[0].upper() + first[1:]
        return join(tokens)

    def _spelling(self, key: str) -> str:
        if key in _KEYWORDS or not (is_plain(key) or key[0] in "\"'" or key[0].isdigit() or len(key) == 1):
            return f"`{key}`"
        if key in FUNCTION_WORDS:
            return key
        spelled = self._spellings.get(key, key)
        return self._acronyms.get(spelled, spelled)
