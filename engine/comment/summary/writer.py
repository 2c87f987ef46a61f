"""The summary: an author's sentence, the facts' own, or the network's best among those that the facts back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from limner.engine.budget import Budget
from limner.engine.comment.declarations import LONGEST_SUMMARY, Declaration
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.name_sentence import reads_a_field
from limner.engine.comment.phrases import capitalised
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import join, key_of, stems_of, tokens_of
from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.claims import Claims, stated
from limner.engine.comment.summary.emphasis import Emphasis, leading, sifted
from limner.engine.comment.summary.evidence import Support, is_whole
from limner.engine.comment.summary.grammar import has_slip, miscounts
from limner.engine.comment.summary.inputs import Source, source_of
from limner.engine.comment.summary.kinship import Lender
from limner.engine.comment.summary.lexicon import END, START
from limner.engine.comment.summary.network import Network, Reading
from limner.engine.comment.summary.spelling import Speller
from limner.engine.comment.summary.thresholds import Doubt
from limner.engine.comment.summary.wording import Wording, constructed
from limner.engine.decoding.beam import State, beam_search, best_indices
from limner.engine.english.identifiers import ARTICLES, FUNCTION_WORDS, PLAIN_VERBS, VERBS, third_person

BEAM_WIDTH = 8
LENGTH_PENALTY = 1.0
# A candidate's vote is its probability to this power, raised for each word. The name alone always has a small one.
_SHARPNESS, _WORD_BONUS, _PLAIN_VOTE = 0.5, 0.15, 0.1
_LONGEST_REWORDED = 14  # tokens of a fact; the network seldom gets to the end of a longer one
_CONSIDERED = 12  # next words of each hypothesis that are checked against the code

Keys = tuple[str, ...]


class Summary:
    """The work of summarising one declaration. `code` is its text; `network` is None until that has loaded.

    `kin` are the documented overloads and accessors that are not among the `neighbours`, which the network reads.
    """

    def __init__(
        self,
        own: Declaration,
        neighbours: Sequence[Neighbour],
        code: str,
        network: Network | None,
        facts: Facts = Facts(),  # noqa: B008
        kin: Sequence[Neighbour] = (),
    ) -> None:
        self.own, self.neighbours, self.facts, self.kin = own, neighbours, facts, kin
        self._network = network
        profile = Profile(own)
        self.support = Support(profile, neighbours, code)
        self.wording = Wording(own, facts)
        self._lender = Lender(own, [*neighbours, *kin], self.support)
        self.spell = Speller(own, neighbours).spell
        self._profile, self._doubt = profile, Doubt(profile, self.support.stems)
        self._borrowed_keys = [list(map(key_of, neighbour.tokens)) for neighbour in neighbours]

    @cached_property
    def source(self) -> Source:
        return source_of(self.own, self.neighbours, self.facts, self._network.kinds if self._network else None)

    @cached_property
    def reading(self) -> Reading | None:
        return self._network.read(self.source.words, self.source.features) if self._network else None

    def chances(self) -> dict[Fact, float]:
        """That a person would mention each fact that the network reads."""
        mentions = self.reading.mentions if self.reading else []
        return {fact: mentions[place] for fact, place in self.source.marks.items()} if mentions else {}

    def best(self, budget: Budget) -> str:
        """What an author wrote of the same work; else what the facts add to the name; else the name, well worded."""
        if self._lent:
            return self._lent
        if lead := self._emphasis.wording.lead:
            facts = [text for text in self._stated if capitalised(text) == lead]
            return self._reworded(lead, [], facts, budget) if facts else lead
        return self._adapted or self._named(budget)

    def finish(self, best: str) -> tuple[str, list[str]]:
        """The first sentence in full, and those that follow it."""
        sentence, details = self._emphasis.wording.finish(best)
        return sentence, [*self._emphasis.asides, *details]

    @cached_property
    def _lent(self) -> str:
        if authored := self.authored():
            return authored
        is_richer = len(stems_of([self._adapted]) - stems_of([self.wording.plain, *FUNCTION_WORDS])) > 1
        return self._adapted if is_richer else ""

    @cached_property
    def _emphasis(self) -> Emphasis:
        choice = None if self._lent else leading(self.own, self.facts, self.chances)
        return choice or sifted(self.own, self.facts, self.chances) or Emphasis(self.wording)

    @cached_property
    def _stated(self) -> list[str]:
        """What the facts say that the network may word. Keys lose some spellings, such as that of a parameter `a`."""
        texts = stated(self.own, self.facts) if self._network and self._network.kinds else []
        spell = Speller(self.own, [], texts).spell
        keyed = ((text, [key_of(token) for token in tokens_of(text)]) for text in texts)
        return [text for text, keys in keyed if len(keys) <= _LONGEST_REWORDED and spell(keys) == capitalised(text)]

    def authored(self) -> str:
        if self.wording.overrules:
            return ""
        inherited = [tokens_of(fact.text) for fact in self.facts.of(Kind.INHERITS)]
        is_field = "=" in self.own.body or reads_a_field(self.own)
        choices = [self._lender.kindred(), *inherited]
        return capitalised(join(next(filter(None, choices if is_field else choices[::-1]), [])))

    @cached_property
    def _adapted(self) -> str:
        keys = [] if self.wording.overrules else [key_of(token) for token in self._lender.parallel()]
        return self.spell(keys) if keys and not miscounts(keys) else ""

    def _named(self, budget: Budget) -> str:
        plain = self.wording.plain
        if self.own.kind == "constructor" and self.own.parameters:
            return constructed(self.own) or plain
        if self.own.family == "type" or self.wording.is_least:
            return plain
        return self._reworded(plain, [plain], self._stated, budget)

    def _reworded(self, plain: str, named: Sequence[str], facts: Sequence[str], budget: Budget) -> str:
        """Of the backed candidates, the one that agrees most with the likely ones (minimum Bayes risk); or `plain`."""
        if budget.spent() or self.reading is None:
            return plain
        claims = Claims(self.own, named, facts)
        borrowed = [tuple(map(key_of, self.support.trimmed(neighbour.tokens))) for neighbour in self.neighbours]
        written = [" ".join(keys) for keys in self._borrowed_keys]
        candidates = dict.fromkeys([*self.search((), budget, only=claims.may_hold), *filter(is_whole, borrowed)])
        found = [keys for keys in candidates if claims.backs(keys) and not has_slip(keys, self._profile, written)]
        scored = zip(found, self.reading.log_likelihoods(found).tolist()) if found else ()
        accepted = {keys: likelihoods[-1] for keys, likelihoods in scored if self._doubt.accepts(keys, likelihoods)}
        if not accepted:
            return plain
        votes = np.exp([_SHARPNESS * likelihood + _WORD_BONUS * len(keys) for keys, likelihood in accepted.items()])
        grams = [*map(Grams, accepted), Grams(tokens_of(plain))]
        agreement = np.array([[ours.bleu(theirs) for theirs in grams] for ours in grams])
        winner = int((agreement @ [*votes / votes.sum(), _PLAIN_VOTE]).argmax())
        spell = Speller(self.own, self.neighbours, facts).spell
        return spell(self._in_house_style(list(accepted)[winner])) if winner < len(accepted) else plain

    def _in_house_style(self, keys: Keys) -> Keys:
        """ "Gets", unless the nearest author writes "Get"."""
        verb = PLAIN_VERBS.get(keys[0], keys[0])
        commands = bool(self._borrowed_keys) and not VERBS.isdisjoint(self._borrowed_keys[0][:1])
        return (verb if commands else third_person(verb), *keys[1:]) if verb in VERBS else keys

    def search(
        self,
        begun: Keys,
        budget: Budget,
        width: int = BEAM_WIDTH,
        length_penalty: float = LENGTH_PENALTY,
        only: Callable[[str], bool] = bool,
    ) -> list[Keys]:
        """Whole, supported sentences that start with `begun` and have `only` some words, best first."""
        if (reading := self.reading) is None:
            return []
        lexicon = reading.lexicon
        ids = lexicon.encode(begun)
        likelihoods: dict[tuple[int, ...], float] = {(): 0.0}  # of what each hypothesis has added to `begun`

        def step(prefixes: np.ndarray, state: State) -> tuple[np.ndarray, State]:
            scores, state = reading.step(prefixes, state)
            allowed = np.full_like(scores, -np.inf)
            for row, added in enumerate(map(tuple, prefixes[:, 1 + len(ids) :].tolist())):
                said, likely = [*begun, *lexicon.decode(added)], best_indices(scores[row], _CONSIDERED).tolist()
                for symbol, key, score in zip(likely, lexicon.decode(likely), scores[row, likely].tolist()):
                    likelihoods[*added, symbol] = total = likelihoods[added] + score
                    sure = symbol == END or total >= self._doubt.least_for(key)
                    if sure and (is_whole(said) if symbol == END else only(key) and self.may_follow(said, key)):
                        allowed[row, symbol] = score
            return allowed, state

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
        if said and said[-1] in ARTICLES and key in FUNCTION_WORDS:
            return False
        if key in said and key not in FUNCTION_WORDS and key[0].isalnum():
            return said.count(key) < max((keys.count(key) for keys in self._borrowed_keys), default=0)
        return (*said[-2:], key) not in {tuple(said[start : start + 3]) for start in range(len(said) - 2)}
