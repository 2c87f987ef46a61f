"""Examples for a question: a hint in a method that has no values yet, so that any code is only an illustration.

A question tells more than it asks ("... in a web application"), so its words need not all be explained. The nearest
recipes and documented methods are weighed against each other. `benchmarks/hints/questions.py` fits the weights.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from limner.engine import scoring
from limner.engine.budget import Budget
from limner.engine.english.opposites import opposed
from limner.engine.english.stems import keywords_of
from limner.engine.english.words import split_words
from limner.engine.generate.account import Description
from limner.engine.generate.cookbook.index import Entry
from limner.engine.generate.documented.lookup import classes_named, methods_for
from limner.engine.generate.documented.manual import Manual, is_everyday
from limner.engine.generate.documented.summaries import Documented
from limner.engine.generate.request import Resources
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.drafting import text_of_program
from limner.engine.generate.sketching.matching import is_reversed
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.java.types import Method
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.concretise.rebinding import rebind
from limner.engine.sketch.concretise.search import concretise
from limner.engine.sketch.grammar import Call

_RECIPES, _SUMMARIES, _METHODS, _OF_A_CLASS = 12, 80, 24, 8
_SETTING = frozenset(keywords_of("set change make give disable enable prevent stop hide put add turn specify"))


class Signals(NamedTuple):
    bias: float
    is_recipe: float
    nearness: float  # in meaning, by the sentence encoder
    nearness_of_recipe: float
    behind: float  # the nearest of its kind
    covered: float  # the share of the question's words that it explains
    less_covered: float  # than the best of all
    echoed: float  # the share of its name, or of its best phrase, that the question says
    class_named: float
    narrower: float
    reversed: float  # it converts the other way
    opposed: float
    of_named_class: float  # or of one that it extends
    wrong_accessor: float  # a getter for a question that would change something, or a setter for any other
    is_everyday: float
    is_mined: float  # the corpus calls this method often
    backing: float  # the nearness of the nearest answer of the other kind that makes the same call
    lead: float = 0.0  # of the best answer, over the fourth


WEIGHTS = Signals(
    bias=-5.88, is_recipe=0.46, nearness=5.41, nearness_of_recipe=0.07, behind=-1.37, covered=1.12, less_covered=-0.84,
    echoed=0.46, class_named=-0.38, narrower=0.05, reversed=-0.99, opposed=-0.23, of_named_class=0.10,
    wrong_accessor=-0.69, is_everyday=-0.04, is_mined=0.27, backing=1.60, lead=0.71,
)  # fmt: skip


class Answer(NamedTuple):
    what: Entry | Method
    description: Description
    signals: Signals

    @property
    def chance(self) -> float:
        return scoring.chance(scoring.score(self.signals, WEIGHTS))


def mined_calls(resources: Resources) -> frozenset[str]:
    model = resources.model(SketchModel.open)
    return frozenset(call.partition("(")[0] for call in (model.calls if model else ()))


def answers(matcher: Matcher, manuals: Sequence[Manual], mined: frozenset[str]) -> list[Answer]:
    query, recipes = matcher.query, matcher.recipes
    entries = recipes.likeliest(query, {}, frozenset(), _RECIPES)
    methods: dict[tuple[str, str], tuple[Method, Documented]] = {}
    for method, found in methods_for(query, matcher.place, manuals, _SUMMARIES):
        methods.setdefault((found.owner, found.name), (method, found))
    # Search results keep their order, but a method that people call moves up.
    ranks = {key: rank / (3 if ".".join(key) in mined else 1) for rank, key in enumerate(methods)}
    kept = [methods[key] for key in sorted(methods, key=ranks.__getitem__)[:_METHODS]]
    owners = classes_named(query, matcher.place)
    for method, found in methods_for(query, matcher.place, manuals, _OF_A_CLASS, owners) if owners else ():
        kept += [(method, found)] * all((found.owner, found.name) != (other.owner, other.name) for _, other in kept)
    near = recipes.nearness_to(query.prose, [_in_words(found) for _, found in kept])
    made, is_setting = [], not _SETTING.isdisjoint(query.words)
    for entry, nearness in entries:
        backing = max((n for (method, _), n in zip(kept, near) if _calls(entry, method)), default=0.0)
        own = _signals(matcher, entry.description, nearness, max(n for _, n in entries))
        own = own._replace(is_recipe=1, nearness_of_recipe=nearness)
        made.append(Answer(entry, entry.description, own._replace(backing=backing)))
    for (method, found), nearness in zip(kept, near):
        description, owner = described(found), keywords_of(found.owner.rpartition(".")[2])
        if found.owner in owners:
            inherited = dict.fromkeys(keywords_of(owners[found.owner]), 1.0)
            description = description._replace(strengths={**description.strengths, **inherited})
        own = _signals(matcher, description, nearness, max(near))._replace(
            class_named=recipes.wording.covered(owner, dict.fromkeys(query.words, 1.0)),
            is_everyday=is_everyday(found.owner),
            is_mined=f"{found.owner}.{found.name}" in mined,
            of_named_class=found.owner in owners,
            wrong_accessor=is_setting != found.name.startswith("set") and found.name.startswith(("get", "set", "is")),
            backing=max((n for entry, n in entries if _calls(entry, method)), default=0.0),
        )
        made.append(Answer(method, description, own))
    best = max((one.signals.covered for one in made), default=0.0)
    made = [one for one in made if not query.account.contradicted(one.description)]
    signals = with_lead([one.signals._replace(less_covered=best - one.signals.covered) for one in made], WEIGHTS)
    return [one._replace(signals=own) for one, own in zip(made, signals)]


def with_lead(signals: list[Signals], weights: Signals) -> list[Signals]:
    """An answer that stands out is likelier than its own signals say."""
    scores = [scoring.score(own._replace(lead=0.0), weights) for own in signals]
    best = sorted(scores, reverse=True)[:4]
    return [own._replace(lead=(best[0] - best[-1]) * (score == best[0])) for own, score in zip(signals, scores)]


def described(found: Documented) -> Description:
    name, owner, summary = (keywords_of(text) for text in (found.name, found.owner.rpartition(".")[2], found.summary))
    strengths = dict.fromkeys(summary, 0.85) | dict.fromkeys([*owner, *name], 1.0)
    name = owner if found.name == "new" else [word for word in name if word != "get"] or name
    return Description([name, list(dict.fromkeys(summary))], strengths, found.summary)


def codes_of(answer: Answer, matcher: Matcher, budget: Budget) -> Iterator[str]:
    recipes, context = matcher.recipes, matcher.context
    if isinstance(answer.what, Entry):
        made = rebind(recipes.program(answer.what), answer.what.recipe.defaults, context, recipes.conversions)
    else:
        operands = Operands(context, recipes.conversions, recipes.constants)
        made = list(concretise((Call(answer.what.signature),), operands, budget))
    return filter(None, (text_of_program(matcher.place, one.program, "") for one in made[:1]))


def _signals(matcher: Matcher, description: Description, nearness: float, nearest: float) -> Signals:
    account, said = matcher.query.account, dict.fromkeys(matcher.query.words, 1.0)
    return Signals(*[0.0] * len(Signals._fields))._replace(
        bias=1,
        nearness=nearness,
        behind=nearest - nearness,
        covered=account.covered(description.strengths),
        echoed=max(matcher.recipes.wording.covered(phrase, said) for phrase in description.phrases),
        narrower=account.narrower(description),
        reversed=is_reversed(matcher.query.prose, description.text),
        opposed=opposed(said.keys(), description.strengths.keys()),
    )


def _calls(entry: Entry, method: Method) -> bool:
    return {method.name, method.owner.rpartition(".")[2]} <= entry.names


def _in_words(found: Documented) -> str:
    return f"{' '.join(split_words(found.owner.rpartition('.')[2] + ' ' + found.name))}: {found.summary[:140]}"
