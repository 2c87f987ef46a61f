"""The summary: an author's sentence, the facts' own, or the network's best among those that the facts back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import mean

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
from limner.engine.comment.summary.claims import Claims, stated, with_another_verb
from limner.engine.comment.summary.emphasis import Emphasis, can_wait, leading, sifted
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
# Chosen on the corpus's validation project. The head start, in BLEU, is the plain wording's.
_SAMPLES, _SAMPLE_WORDS, _TEMPERATURE, _HEAD_START = 16, 16, 0.7, 3.0
_LEAST_TO_PRECEDE = -4.5  # log-likelihood of a name's sentence; less likely ones are often clumsy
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
        self._before_the_lead = ""  # what `best` gave, if the facts' sentence is to follow it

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
        if not (lead := self._emphasis.wording.lead):
            return self._named(budget)
        if budget.spent():
            return lead
        self._before_the_lead = "" if self._emphasis.asides else self._contract(lead, budget)
        facts = [text for text in self._stated if capitalised(text) == lead]
        if self._before_the_lead or not facts:
            return self._before_the_lead or lead
        return self._likeliest([*self._restyled(lead), *self._backed([], facts, budget)], budget)

    def finish(self, best: str) -> tuple[str, list[str]]:
        """The first sentence in full, and those that follow it."""
        wording, asides = self._emphasis
        if best and best == self._before_the_lead:
            lead, details = wording.finish(wording.lead)
            return best, [f"It {lead[0].lower()}{lead[1:]}", *details]
        sentence, details = wording.finish(best)
        return sentence, [*asides, *details]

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
            return self._adapted or constructed(self.own) or plain
        if self.own.family == "type" or self.wording.is_least or budget.spent() or self.reading is None:
            return self._adapted or plain
        known = [self._adapted] if self._adapted else self._restyled(plain)
        return self._likeliest([*known, *self._backed([plain], self._stated, budget)], budget)

    def _contract(self, lead: str, budget: Budget) -> str:
        """The name as a sentence to stand before the lead; empty unless the network is sure of its wording."""
        wording = self.wording
        if wording.overrules or wording.is_least or not can_wait(self.own, self.facts, lead, self.chances):
            return ""
        sure = [text for text, score in self._backed([wording.plain], [], budget).items() if score >= _LEAST_TO_PRECEDE]
        return self._likeliest(sure, budget) if sure else ""

    def _restyled(self, sentence: str) -> list[str]:
        return [self._in_house_style(text) for text in (sentence, *with_another_verb(sentence))]

    def _likeliest(self, backed: Sequence[str], budget: Budget) -> str:
        """The sentence most like what the network expects an author to write (minimum Bayes risk); in doubt, the first.

        What it expects may claim anything, since none of that is shown.
        """
        candidates = list(dict.fromkeys(backed))
        if len(candidates) == 1 or budget.spent() or self.reading is None:
            return candidates[0]
        expected = list(map(Grams, self.reading.samples(_SAMPLES, _SAMPLE_WORDS, _TEMPERATURE)))
        agreement = [mean(map(Grams(tokens_of(text)).bleu, expected)) for text in candidates]
        agreement[0] += _HEAD_START
        return candidates[int(np.argmax(agreement))]

    def _backed(self, named: Sequence[str], facts: Sequence[str], budget: Budget) -> dict[str, float]:
        """The network's and the neighbours' sentences that reword these statements, with their log-likelihoods."""
        claims = Claims(self.own, named, facts)
        borrowed = [tuple(map(key_of, self.support.trimmed(neighbour.tokens))) for neighbour in self.neighbours]
        written = [" ".join(keys) for keys in self._borrowed_keys]
        candidates = dict.fromkeys([*self.search((), budget, only=claims.may_hold), *filter(is_whole, borrowed)])
        found = [keys for keys in candidates if claims.backs(keys) and not has_slip(keys, self._profile, written)]
        scored = zip(found, self.reading.log_likelihoods(found).tolist()) if found and self.reading else ()
        spell = Speller(self.own, self.neighbours, [*named, *facts]).spell
        accepted = ((keys, scores[-1]) for keys, scores in scored if self._doubt.accepts(keys, scores))
        best: dict[str, float] = {}
        for keys, score in sorted(accepted, key=lambda pair: -pair[1]):
            best.setdefault(self._in_house_style(spell(keys)), score)
        return best

    def _in_house_style(self, sentence: str) -> str:
        """ "Gets", unless the nearest author writes "Get". A second verb would no longer agree."""
        first, _, rest = sentence.partition(" ")
        verb = PLAIN_VERBS.get(first.lower(), first.lower())
        if verb not in VERBS or not rest or " and " in sentence:
            return sentence
        commands = bool(self._borrowed_keys) and not VERBS.isdisjoint(self._borrowed_keys[0][:1])
        return capitalised(f"{verb if commands else third_person(verb)} {rest}")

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
