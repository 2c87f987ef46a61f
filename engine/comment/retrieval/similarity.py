"""How well another declaration's comment is likely to fit this one."""

from __future__ import annotations

import zlib
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.sentences import stems_of, tokens_of, words_of
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.english.stems import rough_stem
from limner.engine.scoring import score

_FUNCTION_STEMS = frozenset(map(rough_stem, FUNCTION_WORDS))


class Profile:
    """A declaration's words, in the forms that comparisons need."""

    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.name = tuple(map(rough_stem, words_of(declaration.name)))
        self.name_set = frozenset(self.name)
        self.types = tuple(parameter.type for parameter in declaration.parameters) + declaration.supertypes
        self.parameters = frozenset(self.types).union(parameter.name for parameter in declaration.parameters)
        self.body = frozenset(declaration.body)
        self.owner = stems_of([declaration.owner])

    @cached_property
    def signature(self) -> frozenset[str]:
        return self.name_set | self.owner | stems_of([self.declaration.returns, *self.parameters])

    @cached_property
    def code(self) -> frozenset[str]:
        return self.signature | stems_of(self.body)

    @cached_property
    def tokens(self) -> list[str]:
        return tokens_of(self.declaration.summary)

    @cached_property
    def said(self) -> frozenset[str]:
        return stems_of(self.tokens) - _FUNCTION_STEMS

    def terms(self) -> dict[int, float]:
        """Hashed search terms, each with the weight that a query gives it."""
        own = self.declaration
        groups = (
            (2.0, [own.name]),
            (2.0, self.name),
            (1.0, map(" ".join, pairwise(("^", *self.name, "$")))),
            (0.7, [*self.parameters, own.returns]),
            (2.0 / (2 + len(own.body) ** 0.5), own.body[:24]),
            (0.4, self.owner),
        )
        return {
            zlib.crc32(f"{own.family}{group} {term}".encode(errors="replace")): weight
            for group, (weight, terms) in enumerate(groups)
            for term in terms
        }


class Resemblance(NamedTuple):
    same_name: float
    name_overlap: float
    same_verb: float
    same_subject: float
    same_name_length: float
    same_types: float
    parameter_overlap: float
    same_result: float
    body_overlap: float
    owner_overlap: float
    same_file: float
    nearness: float
    says_my_name: float  # the share of this name's words in the other's sentence
    says_my_code: float  # the share of the other's sentence that this code has
    says_its_name: float  # the share of the other's name in its own sentence, where it can be replaced
    says_other_code: float  # the share of the other's sentence that only the other's code has
    brevity: float


# Fitted to rank candidates by their adapted sentence's BLEU, on 2,000 declarations of five corpus projects.
WEIGHTS = Resemblance(
    same_name=-1.1,
    name_overlap=2.5,
    same_verb=0.1,
    same_subject=0.6,
    same_name_length=0.5,
    same_types=0.6,
    parameter_overlap=0.9,
    same_result=0.2,
    body_overlap=1.9,
    owner_overlap=1.9,
    same_file=-1.1,
    nearness=2.7,
    says_my_name=-0.5,
    says_my_code=1.1,
    says_its_name=0.3,
    says_other_code=-0.5,
    brevity=1.0,
)


def signals(own: Profile, other: Profile, same_file: bool) -> Resemblance:
    mine, theirs, said = own.declaration, other.declaration, other.said
    length = len(said) or 1
    return Resemblance(
        mine.name == theirs.name,
        _overlap(own.name_set, other.name_set),
        own.name[:1] == other.name[:1],
        len(own.name) > 1 and own.name[1:] == other.name[1:],
        len(own.name) == len(other.name),
        own.types == other.types,
        _overlap(own.parameters, other.parameters),
        mine.returns == theirs.returns,
        _overlap(own.body, other.body),
        _overlap(own.owner, other.owner),
        same_file,
        same_file / (1 + abs(mine.line - theirs.line) / 20),
        len(own.name_set & said) / (len(own.name_set) or 1),
        len(said & own.code) / length,
        len(other.name_set & said) / (len(other.name_set) or 1),
        len((said & other.code) - own.code) / length,
        1 / length,
    )


def similarity(own: Profile, other: Profile, same_file: bool) -> float:
    return score(signals(own, other, same_file), WEIGHTS)


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0
