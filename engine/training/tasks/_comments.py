"""The data that the review network and the Transformer learn from: a declaration and its neighbours -> a sentence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.sentences import is_plain, key_of, tokens_of, words_of
from limner.engine.comment.summary.inputs import FEATURES, SLOTS, source_of
from limner.engine.comment.summary.lexicon import END, RESERVED, UNKNOWN, Lexicon
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.english.identifiers import VERBS, third_person
from limner.engine.training.miners.comments import Pair
from limner.engine.training.task import Config, Example, Record
from limner.engine.training.tasks._captioning import CaptioningTask

_LEAST_COUNT = 4
_CODE_WEIGHT = 0.2  # of a word in code against one in a sentence, in the contest for the vocabulary


class CommentTask(CaptioningTask):
    miner = "comments"
    features = FEATURES
    slots = SLOTS
    data_settings = ("words",)

    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        """Words that several projects use come first. Names are left out, so a model can only copy them."""
        by_project: dict[str, Counter[str]] = defaultdict(Counter)
        code: Counter[str] = Counter()
        for record in records:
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
        return {"words": Vocabulary.of(worth, config["words"], 0, RESERVED)}

    def examples(
        self, records: Iterable[Record], vocabularies: Vocabularies, config: Config, training: bool
    ) -> Iterator[Example]:
        """Each pair is seen with its neighbours and without, as in a project that has no comments yet."""
        for record in records:
            pair = msgspec.convert(record, Pair)
            sentence = [key_of(token) for token in tokens_of(pair.declaration.summary)]
            if pair.neighbours:
                yield _example(pair.declaration, pair.neighbours, sentence, vocabularies["words"])
            # With no house style to follow, the model should follow Javadoc's: "Returns", not "Return".
            if sentence[0] in VERBS and pair.declaration.family != "type":
                sentence = [third_person(sentence[0]), *sentence[1:]]
            alone = _example(pair.declaration, [], sentence, vocabularies["words"])
            if alone["target"].count(UNKNOWN) <= 1:
                yield alone

    def length(self, example: Example) -> int:
        return len(example["source"])


def _example(own: Declaration, neighbours: list[Neighbour], sentence: list[str], vocabulary: Vocabulary) -> Example:
    words, features = source_of(own, neighbours)
    lexicon = Lexicon(vocabulary, words)
    target = [*lexicon.encode(sentence), END]
    return {"source": lexicon.encode(words), "features": list(chain.from_iterable(features)), "target": target}
