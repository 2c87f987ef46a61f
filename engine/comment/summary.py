"""The summary: the network's beam and the neighbours' sentences compete, among those that the code supports."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from limner.engine.budget import Budget
from limner.engine.comment.bleu import Grams
from limner.engine.comment.declarations import LONGEST_SUMMARY, Declaration
from limner.engine.comment.english import ACRONYMS, FUNCTION_WORDS, PLAIN_VERBS, VERBS
from limner.engine.comment.lexicon import END, START
from limner.engine.comment.neighbours import Neighbour
from limner.engine.comment.network import Network, Reading
from limner.engine.comment.phrases import article, plain_summary
from limner.engine.comment.sentences import is_plain, join, key_of, tokens_of
from limner.engine.comment.similarity import Profile
from limner.engine.comment.source import source_of
from limner.engine.comment.support import Support, is_whole
from limner.engine.decoding.beam import State, beam_search, best_indices

BEAM_WIDTH = 6
LENGTH_PENALTY = 1.0
SHARPNESS = 0.5
_CONSIDERED = 12  # next words of each hypothesis that are checked against the code
_KEYWORDS = frozenset({"null", "true", "false"})
_ARTICLES = frozenset({"a", "an", "the"})

Keys = tuple[str, ...]


class Summary:
    """The work of summarising one declaration. `code` is its text; `network` is None until that has loaded."""

    def __init__(self, own: Declaration, neighbours: Sequence[Neighbour], code: str, network: Network | None) -> None:
        self.own, self.neighbours = own, neighbours
        self.support = Support(Profile(own), neighbours, code)
        self.reading: Reading | None = network.read(*source_of(own, neighbours)) if network else None

    def best(self, budget: Budget) -> str:
        """The candidate that agrees most with the likely ones (minimum Bayes risk)."""
        borrowed = [tuple(map(key_of, self.support.trimmed(neighbour.tokens))) for neighbour in self.neighbours]
        written = self.search((), budget)
        if not written or self.reading is None:
            return plain_summary(self.own)
        candidates = list(dict.fromkeys([*written, *filter(is_whole, borrowed)]))
        likelihoods = self.reading.log_likelihoods(candidates)
        weights = np.exp(SHARPNESS * (likelihoods - likelihoods.max()))
        grams = [Grams(candidate) for candidate in candidates]
        agreement = np.array([[ours.bleu(theirs) for theirs in grams] for ours in grams])
        return self.spell(candidates[int((agreement @ weights).argmax())])

    def search(
        self, begun: Keys, budget: Budget, width: int = BEAM_WIDTH, length_penalty: float = LENGTH_PENALTY
    ) -> list[Keys]:
        """Whole, supported sentences that start with `begun`, best first."""
        if (reading := self.reading) is None:
            return []
        lexicon = reading.lexicon

        def step(prefixes: np.ndarray, state: State) -> tuple[np.ndarray, State]:
            scores, state = reading.step(prefixes, state)
            allowed = np.full_like(scores, -np.inf)
            for row, prefix in enumerate(prefixes.tolist()):
                said, likely = (
                    [*begun, *lexicon.decode(prefix[1 + len(begun) :])],
                    best_indices(scores[row], _CONSIDERED),
                )
                for symbol, key in zip(likely.tolist(), lexicon.decode(likely.tolist())):
                    if is_whole(said) if symbol == END else self.may_follow(said, key):
                        allowed[row, symbol] = scores[row, symbol]
            return allowed, state

        ids = lexicon.encode(begun)
        found = beam_search(
            step,
            [START, *ids],
            reading.after(ids),
            end=END,
            width=width,
            max_length=LONGEST_SUMMARY,
            length_penalty=length_penalty,
            budget=budget,
        )
        return [(*begun, *lexicon.decode(hypothesis.symbols)) for hypothesis in found]

    def may_follow(self, said: Sequence[str], key: str) -> bool:
        """Supported, and no repeat: a word of substance comes once, unless a neighbour's author also repeats it."""
        if not self.support.allows(key, not said) or (said and key == said[-1]):
            return False
        if said and said[-1] in _ARTICLES and key in FUNCTION_WORDS:
            return False
        if key in said and key not in FUNCTION_WORDS and key[0].isalnum():
            return said.count(key) < max((keys.count(key) for keys in self._borrowed_keys), default=0)
        return (*said[-2:], key) not in zip(said, said[1:], said[2:])

    def spell(self, keys: Sequence[str], opening: bool = True) -> str:
        """With the capitals and code marks that keys lack."""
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
        return self._borrowed_spellings.get(key) or (key.upper() if key in ACRONYMS else key)

    @cached_property
    def _authors_pairs(self) -> set[tuple[str, str]]:
        sentences = (map(key_of, tokens_of(neighbour.declaration.summary)) for neighbour in self.neighbours)
        return {pair for sentence in sentences for pair in pairwise(sentence)}

    @cached_property
    def _borrowed_keys(self) -> list[list[str]]:
        return [list(map(key_of, neighbour.tokens)) for neighbour in self.neighbours]

    @cached_property
    def _borrowed_spellings(self) -> dict[str, str]:
        tokens = [token for neighbour in self.neighbours for token in neighbour.tokens[1:]]
        spellings = {key_of(token): token for token in reversed(tokens)}
        if self.own.kind == "constructor":
            spellings.setdefault(key_of(self.own.name), f"`{self.own.name}`")
        return spellings
