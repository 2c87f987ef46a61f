"""What the network reads: a declaration, its facts, and its neighbours' names and sentences, each word with features.

A model reads facts if it has the vocabulary `KINDS`. Those of the first release have none, and get what they learnt on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.retrieval.neighbours import NEIGHBOURS, Neighbour
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import key_of, stems_of, tokens_of, words_of
from limner.engine.comment.summary.lexicon import END, RESERVED, START
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.english.stems import rough_stem

KINDS = "facts"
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
_, _SHAPE, _VOTES, _SEEN, _SIMILARITY, _KINSHIP, _WITHOUT_FACTS = accumulate(_SIZES.values(), initial=0)
# With facts, a word has one more slot. A fact's own words use the last three otherwise, and need no similarity.
_FACT_SIZES = {
    "part": 3,  # the mark before a fact, its text, or its condition
    "stated": 2,  # whether any fact has the word
    "standing": 12,  # the fact's kind of condition, whether it is the only one, and whether the facts are whole
    "known": 4,  # whether the name, and the rest of the signature, have the word
}
_PART, _STATED, _STANDING, _KNOWN, _FACT_KIND = accumulate(_FACT_SIZES.values(), initial=_WITHOUT_FACTS)
_SHOWN_MODIFIERS = frozenset({"static", "abstract", "protected", "private", "default", "@Test", "@Nullable"})
_SIGNATURE_WORDS = 44
_BODY_WORDS = 30
_SENTENCE_TOKENS = (32, 22, 18)
_FACT_WORDS, _TEXT_TOKENS, _CONDITION_TOKENS = 60, 18, 7


class Source(NamedTuple):
    words: list[str]
    features: list[tuple[int, ...]]
    marks: dict[Fact, int]  # where each fact that was read begins


def feature_count(vocabularies: Vocabularies) -> int:
    return _FACT_KIND + len(vocabularies[KINDS]) if KINDS in vocabularies else _WITHOUT_FACTS


def source_of(
    declaration: Declaration, neighbours: Sequence[Neighbour], facts: Facts, kinds: Vocabulary | None
) -> Source:
    own, source = Profile(declaration), Source([], [], {})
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

    if kinds is not None:
        _add_facts(source, own, facts, kinds, votes)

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
    if kinds is not None:
        stated = stems_of(token for fact in source.marks for token in tokens_of(fact.text))
        source.features[:] = [(*slots, _STATED + _within(word, stated)) for word, slots in zip(*source[:2])]
    return source


def _add_facts(source: Source, own: Profile, facts: Facts, kinds: Vocabulary, votes: Counter[str]) -> None:
    """The first few, without those that only a tag tells."""
    told = [
        fact
        for fact in facts.found
        if fact.kind in kinds and fact.kind != Kind.DEPRECATED and (fact.kind != Kind.THROWS or fact.condition == "")
    ]
    limit = len(source.words) + _FACT_WORDS
    for fact in told:
        if len(source.words) >= limit:
            break
        source.marks[fact] = len(source.words)
        condition = 2 if fact.condition is None else bool(fact.condition)
        standing = _STANDING + condition + 3 * (len(told) == 1) + 6 * facts.whole
        parts = [RESERVED[START]], tokens_of(fact.text)[:_TEXT_TOKENS], tokens_of(fact.condition or "")
        for part, tokens in enumerate((*parts[:2], parts[2][:_CONDITION_TOKENS]), _PART):
            for token in tokens:
                word, shape = key_of(token), _SHAPE + (_CODE if token[0] == "`" else _ONLY)
                known = _KNOWN + _within(word, own.name_set) + 2 * _within(word, own.signature)
                source.words.append(word)
                source.features.append(
                    (part, shape, _VOTES + votes[rough_stem(word)], known, standing, _FACT_KIND + kinds.ids[fact.kind])
                )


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
