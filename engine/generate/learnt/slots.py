"""A hint as the models read it: spans that name something at hand, and literals, become typed slots."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

from limner.engine.english.identifiers import FUNCTION_WORDS, VERBS, word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.assumptions import COSTS
from limner.engine.generate.compose.code.kinds import MOMENTS, is_boolean, is_number
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.hint.link import Words, by_spelling, kinship, said_in, words_in
from limner.engine.generate.hint.tokens import Span, is_word, number_in, tokenise
from limner.engine.java.types import STRING, VOID, Type

_SORTS = ("number", "text", "boolean", "moment", "collection", "map", "enum", "object")
# A trained model knows these by their positions: only append.
KINDS = (
    *("word", "unknown", "numeral", "quoted", "constant", "class", "method", "exception", "superlative", "comparative"),
    *(f"{sort} {role}" for role in ("variable", "property") for sort in _SORTS),
)
_LONGEST_SLOT = 3
_CLOSE = 0.3  # the dearest link that needs no synonym and drops no word of substance
# These say what to do as often as they name something, so the models see them spelled out, with the name's kind.
_PLAIN = FUNCTION_WORDS | word_set("""
    total count number sum average first last size length max min maximum minimum list set map order group key value
    one ones empty null true false top limit add remove get find new old same today now day days least most more less
    up down out off left back high low end start
""")
_SIGNS = {",": "comma", "'s": "apostrophe", ";": "semicolon", ":": "colon", "->": "arrow", "=": "equalsign"}
_SIGNS |= {"+": "plussign", "-": "minussign", "*": "asterisk", "/": "slash"}
SIGN_OF = {name: sign for sign, name in _SIGNS.items()}
SLOTS = tuple(f"xx{letter}" for letter in ascii_lowercase)


class Piece(NamedTuple):
    """`text` is a word or one of `SLOTS`, and stands for the tokens `said`. `names` are what code would call it."""

    text: str
    kind: str
    said: Span
    names: frozenset[str] = frozenset()


class Abstract(NamedTuple):
    pieces: tuple[Piece, ...]
    goal: str


class _Name(NamedTuple):
    words: Words
    kind: str
    identifiers: tuple[str, ...]


class Abstracter:
    """For the hints of one place."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._names: dict[str, list[_Name]] = defaultdict(list)
        for name in dict.fromkeys(self._at_hand()):
            for word in name.words:
                self._names[word].append(name)
        self._variables = {value.code for value in reach.variables}
        self._linked = cache(self._link)
        self._akin = cache(self._akin_to)
        goal = reach.place.goal.type
        self.goal = "void" if goal == VOID else self._sort(goal)
        self.identifiers = {each for names in self._names.values() for name in names for each in name.identifiers}

    def tokens(self, hint: str) -> Span:
        return tokenise(hint, self._variables).span

    def abstract(self, span: Span, known: Container[str] | None = None) -> Abstract:
        """A word that is not `known` becomes a slot too. Slots past the alphabet's end share its last letter."""
        pieces, slots = [], dict[Span, str]()
        while span:
            piece = self._first(span)
            if piece.kind == "word" and (not piece.text or (known is not None and piece.text not in known)):
                piece = piece._replace(text="", kind="unknown")
            if not piece.text:
                piece = piece._replace(text=slots.setdefault(piece.said, SLOTS[min(len(slots), len(SLOTS) - 1)]))
            pieces.append(piece)
            span = span[len(piece.said) :]
        return Abstract(tuple(pieces), self.goal)

    def _first(self, span: Span) -> Piece:
        for length in range(min(len(span), _LONGEST_SLOT), 1, -1):
            if piece := self._linked(span[:length]):
                return piece
        return self._linked(span[:1]) or Piece(spelled(span[0]), "word", span[:1])

    def _link(self, span: Span) -> Piece | None:
        token, words = span[0], thesaurus()
        if len(span) == 1 and token not in _PLAIN:
            if (number := number_in(token)) is not None:
                return Piece("", "numeral", span, frozenset({str(number)}))
            if token[0] == '"':
                return Piece("", "quoted", span, frozenset({token}))
            if token.endswith("Exception"):
                return Piece("", "exception", span, frozenset({token}))
            if token in words.superlatives or token in words.comparatives:
                return Piece(spelled(token), "superlative" if token in words.superlatives else "comparative", span)
        if not (said := said_in(span)) or (token in FUNCTION_WORDS and token not in self._variables):
            return None
        is_common = token in _PLAIN or token in VERBS or token in words.adjectives
        dearest = _CLOSE if is_common or len(span) > 1 else COSTS["half a name"]
        links = [
            (sum(map(COSTS.__getitem__, assumed)), name)
            for name in self._akin(said[0])
            if (assumed := by_spelling(said, name.words)) is not None
            if len(span) == 1 or "added word" not in assumed
        ]
        cost, best = min(links, key=lambda link: link[0], default=(0.0, None))
        if best is None or cost > dearest or span[-1] in FUNCTION_WORDS - {*best.words}:
            return None
        names = frozenset(each for own, name in links if own <= cost + _CLOSE for each in name.identifiers)
        return Piece(token if len(span) == 1 and token in _PLAIN else "", best.kind, span, names)

    def _akin_to(self, said: str) -> list[_Name]:
        return [name for word, names in self._names.items() if kinship(said, word) is not None for name in names]

    def _at_hand(self) -> Iterator[_Name]:
        reach = self._reach
        for value in reach.variables:
            yield _Name(value.words, f"{self._sort(value.type)} variable", (value.code,))
        for type_ in reach.types:
            accessors = set[str]()
            for each in reach.properties(type_):
                own = (each.access.removesuffix("()"), *([each.store[0].rstrip("( =")] if each.store else []))
                accessors.update(own)
                yield _Name(each.words, f"{self._sort(each.type)} property", own)
            yield _Name(words_in(type_.simple_name), "class", (type_.simple_name,))
            for method in reach.methods(type_):
                if method.name not in accessors:
                    yield _Name(words_in(method.name), "method", (method.name,))
        for value in reach.constants:
            yield _Name(value.words, "constant", (str(value.constant),))

    def _sort(self, type_: Type) -> str:
        reach = self._reach
        holds = is_number(type_), type_ == STRING, is_boolean(type_), type_ in MOMENTS
        tests = (*holds, reach.element(type_), reach.mapping(type_), reach.is_enum(type_), True)
        return next(sort for sort, is_so in zip(_SORTS, tests) if is_so)


def spelled(token: str) -> str:
    """The token as a run of small letters, which the models can write; empty if it cannot be one."""
    is_plain = is_word(token) and token.isascii() and token.isalpha() and token.islower()
    return token if is_plain and token not in SLOTS and token not in SIGN_OF else _SIGNS.get(token, "")


def in_slots_of(hint: Abstract, span: Span) -> list[str]:
    """Another wording of the hint, with the hint's slots."""
    slots = {piece.said: piece.text for piece in hint.pieces if piece.text in SLOTS}
    texts = []
    while span:
        starts = (span[:length] for length in range(_LONGEST_SLOT, 0, -1))
        said = next((start for start in starts if start in slots), span[:1])
        texts.append(slots.get(said) or spelled(said[0]))
        span = span[len(said) :]
    return texts
