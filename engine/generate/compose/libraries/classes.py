"""The class that a hint names, for a call that takes a class literal."""

from __future__ import annotations

from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.hint.link import said_in, singular, words_in
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import Type


def class_called(reader: Reader, words: Span, likely: Type) -> Type | None:
    """The `likely` one if the words fit it. They may be in the plural."""
    if not words or not all(map(is_word, words)) or not (said := said_in(words)):
        return None
    if reader.reach.is_entity(likely) and reader.link(words, words_in(likely.simple_name)) is not None:
        return likely
    for spelled in (said, (*said[:-1], singular(said[-1]))):
        if len(found := reader.reach.classes_named("".join(word.title() for word in spelled))) == 1:
            return found[0]
    typed = reader.reading.tokens.capitalised.get(words[0].lower()) if len(words) == 1 else None
    return found[0] if typed and len(found := reader.reach.classes_named(typed)) == 1 else None
