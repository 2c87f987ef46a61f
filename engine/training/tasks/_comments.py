"""What the review network and the Transformer learn from: a declaration, its facts and neighbours -> a sentence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.fact import Kind
from limner.engine.comment.sentences import is_plain, key_of, tokens_of, words_of
from limner.engine.comment.summary.inputs import KINDS, feature_count, source_of
from limner.engine.comment.summary.lexicon import END, PAD, RESERVED, UNKNOWN, Lexicon
from limner.engine.comment.summary.mentions import is_mentioned
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.english.identifiers import VERBS, third_person
from limner.engine.models.captioner import MENTIONED, UNMENTIONED
from limner.engine.training.miners.comments import Pair
from limner.engine.training.task import Config, Example, Record
from limner.engine.training.tasks._captioning import CaptioningTask

_LEAST_COUNT = 4
_CODE_WEIGHT = 0.2  # of a word in code against one in a sentence, in the contest for the vocabulary


class CommentTask(CaptioningTask):
    miner = "comments"
    data_settings = ("words",)

    def feature_count(self, vocabularies: Vocabularies) -> int:
        return feature_count(vocabularies)

    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        """Words that several projects use come first. Names are left out, so a model can only copy them."""
        by_project: dict[str, Counter[str]] = defaultdict(Counter)
        code: Counter[str] = Counter()
        has_facts = False
        for record in records:
            has_facts |= "facts" in record
            own = msgspec.convert(record["declaration"], Declaration)
            by_project[record["project"]].update(filter(is_plain, map(key_of, tokens_of(own.summary))))
            code.update(
                word for token in (own.name, own.returns, *own.body[:12]) for word in words_of(token) or [token]
            )
        totals = sum(by_project.values(), Counter())
        worth: dict[str, float] = {}
        for word in totals.keys() | code.keys():
            if word and totals[word] + code[word] >= _LEAST_COUNT:
                spread = sum(counts[word] ** 0.5 for counts in by_project.values())
                worth[word] = spread + _CODE_WEIGHT * code[word] ** 0.5
        words = {"words": Vocabulary.of(worth, config["words"], 0, RESERVED)}
        return words | {KINDS: Vocabulary([kind.value for kind in Kind])} if has_facts else words

    def examples(
        self, records: Iterable[Record], vocabularies: Vocabularies, config: Config, training: bool
    ) -> Iterator[Example]:
        """Each pair is seen with its neighbours and without, as in a project that has no comments yet."""
        for record in records:
            pair = msgspec.convert(record, Pair)
            sentence = [key_of(token) for token in tokens_of(pair.declaration.summary)]
            if pair.neighbours:
                yield _example(pair, sentence, vocabularies)
            # With no house style to follow, the model should follow Javadoc's: "Returns", not "Return".
            if sentence[0] in VERBS and pair.declaration.family != "type":
                sentence = [third_person(sentence[0]), *sentence[1:]]
            alone = _example(pair.alone(), sentence, vocabularies)
            if alone["target"].count(UNKNOWN) <= 1:
                yield alone

    def length(self, example: Example) -> int:
        return len(example["source"])


def _example(pair: Pair, sentence: list[str], vocabularies: Vocabularies) -> Example:
    own = pair.declaration
    words, features, marks = source_of(own, pair.neighbours, pair.facts, vocabularies.get(KINDS))
    lexicon = Lexicon(vocabularies["words"], words)
    target = [*lexicon.encode(sentence), END]
    example = {"source": lexicon.encode(words), "features": list(chain.from_iterable(features)), "target": target}
    if KINDS in vocabularies:
        example["mentions"] = [PAD] * len(words)
        for fact, place in marks.items():
            example["mentions"][place] = MENTIONED if is_mentioned(fact, own, own.summary) else UNMENTIONED
    return example
