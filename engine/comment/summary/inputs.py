"""What the network reads: a declaration, then its neighbours' names and sentences, with features for each word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.retrieval.neighbours import NEIGHBOURS, Neighbour
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import key_of, words_of
from limner.engine.comment.summary.lexicon import END, RESERVED, START
from limner.engine.english.stems import rough_stem

_KIND, _RESULT, _NAME, _OWNER, _TYPE, _PARAMETER, _SUPERTYPE, _BODY, _NEIGHBOUR = range(9)
_WHOLE, _FIRST, _INNER, _LAST, _ONLY, _CODE = range(6)
_LEVELS = 8
# A word has one value in each of these slots. All but the field and the shape are 0 where they do not apply.
_SIZES = {
    "field": _NEIGHBOUR + 2 * NEIGHBOURS,
    "shape": 6,
    "votes": 1 + NEIGHBOURS,  # how many neighbours' sentences have it
    "seen": 1 + 4 + 12,  # in whose code it is
    "similarity": 1 + _LEVELS,
    "kinship": 1 + 8,  # whether the neighbour has the same name, parameter types and file
}
_, _SHAPE, _VOTES, _SEEN, _SIMILARITY, _KINSHIP, FEATURES = accumulate(_SIZES.values(), initial=0)
SLOTS = len(_SIZES)
_SHOWN_MODIFIERS = frozenset({"static", "abstract", "protected", "private", "default", "@Test", "@Nullable"})
_SIGNATURE_WORDS = 44
_BODY_WORDS = 30
_SENTENCE_TOKENS = (32, 22, 18)


class Source(NamedTuple):
    words: list[str]
    features: list[tuple[int, ...]]


def source_of(declaration: Declaration, neighbours: Sequence[Neighbour]) -> Source:
    own, source = Profile(declaration), Source([], [])
    profiles = [Profile(neighbour.declaration) for neighbour in neighbours]
    sentences = [[key_of(token) for token in neighbour.tokens] for neighbour in neighbours]
    votes = Counter(word for sentence in sentences for word in set(map(rough_stem, sentence)))

    signature, body = islice(_signature(declaration), _SIGNATURE_WORDS), islice(_body(declaration), _BODY_WORDS)
    for word, field, shape in (*signature, *body):
        seen = 1 + _within(word, profiles[0].code) + 2 * _within(word, profiles[0].name_set) if profiles else 0
        source.words.append(word)
        source.features.append(
            (field, _SHAPE + shape, _VOTES + votes[rough_stem(word)], _SEEN + seen, _SIMILARITY, _KINSHIP)
        )

    for rank, (neighbour, other, sentence) in enumerate(zip(neighbours, profiles, sentences)):
        level = _SIMILARITY + 1 + min(max(int(neighbour.similarity) - 1, 0), _LEVELS - 1)
        alike = (other.declaration.name == declaration.name) + 2 * (other.types == own.types) + 4 * neighbour.same_file
        original = {*map(key_of, other.tokens), *RESERVED}
        name = [(word, _ONLY) for word in words_of(other.declaration.name)[:5]]
        said = [(word, _CODE if token[0] == "`" else _ONLY) for word, token in zip(sentence, neighbour.tokens)]
        said = [(RESERVED[START], _ONLY), *said, (RESERVED[END], _ONLY)][: _SENTENCE_TOKENS[rank]]
        for field, words in enumerate((name, said), _NEIGHBOUR + 2 * rank):
            for word, shape in words:
                mine = _within(word, own.signature) + _within(word, own.code)
                seen = 5 + mine + 3 * _within(word, other.code) + 6 * (word not in original)
                source.words.append(word)
                source.features.append(
                    (field, _SHAPE + shape, _VOTES + votes[rough_stem(word)], _SEEN + seen, level, _KINSHIP + 1 + alike)
                )
    return source


def _within(word: str, stems: frozenset[str]) -> bool:
    words = words_of(word)
    return bool(words) and word[0] != "<" and stems.issuperset(map(rough_stem, words))


def _signature(declaration: Declaration) -> Iterator[tuple[str, int, int]]:
    for word in (declaration.kind, *(m.lower() for m in declaration.modifiers if m in _SHOWN_MODIFIERS)):
        yield word, _KIND, _ONLY
    yield from _identifier(declaration.name, _NAME)
    yield from _type(declaration.returns, _RESULT)
    if declaration.kind != "constructor":
        yield from _identifier(declaration.owner, _OWNER)
    for parameter in declaration.parameters:
        yield from _type(parameter.type, _TYPE)
        yield from _identifier(parameter.name, _PARAMETER)
    for supertype in declaration.supertypes:
        yield from _type(supertype, _SUPERTYPE)


def _type(text: str, field: int) -> Iterator[tuple[str, int, int]]:
    head, _, arguments = text.partition("<")
    yield from _identifier(head.rstrip("[]."), field)
    for word in (*words_of(arguments)[:3], *(["array"] if text.endswith(("]", "...")) else [])):
        yield word, field, _CODE


def _identifier(name: str, field: int, whole: bool = True) -> Iterator[tuple[str, int, int]]:
    """Its words, after the name itself, which a sentence may quote."""
    words = words_of(name)
    if len(words) <= 1:
        if name:
            yield words[0] if words else name, field, _ONLY
        return
    if whole:
        yield name, field, _WHOLE
    for place, word in enumerate(words):
        yield word, field, _FIRST if place == 0 else _LAST if place == len(words) - 1 else _INNER


def _body(declaration: Declaration) -> Iterator[tuple[str, int, int]]:
    named = {parameter.name for parameter in declaration.parameters}
    for token in declaration.body:
        if token not in named:
            yield from _identifier(token, _BODY, whole=False)
