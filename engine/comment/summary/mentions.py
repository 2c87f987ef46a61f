"""Whether an author's sentence says a fact: the label that the discriminative head learns from."""

from __future__ import annotations

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.fact import Fact
from limner.engine.comment.sentences import stems_of, tokens_of, words_of
from limner.engine.comment.summary.claims import synonyms
from limner.engine.english.identifiers import FUNCTION_WORDS, word_set

_FILLER = stems_of(FUNCTION_WORDS | word_set("given calls delegates result made get s"))


def is_mentioned(fact: Fact, own: Declaration, sentence: str) -> bool:
    """Whether the sentence has half of the fact's words, and half of those that the signature does not give away."""
    tokens = tokens_of(sentence)
    said = stems_of([*tokens, *(verb for word in words_of(sentence)[:1] for verb in synonyms(word))])
    stated = stems_of(tokens_of(fact.text)) - _FILLER
    news = stated - stems_of([own.name, own.owner, *(text for p in own.parameters for text in (p.name, p.type))])
    return bool(stated) and all(2 * len(stems & said) >= len(stems) for stems in (stated, news))
