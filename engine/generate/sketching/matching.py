"""How one concrete program matches one query: its signals, and the words that it leaves unexplained."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from limner.engine.english.opposites import opposed
from limner.engine.english.stems import keywords_of
from limner.engine.english.words import split_words
from limner.engine.generate.account import Description, Query
from limner.engine.generate.cookbook.index import RecipeIndex
from limner.engine.generate.sketching.inputs import words_of_type
from limner.engine.generate.sketching.ranking import Match, MatchSignals
from limner.engine.java.generics import components
from limner.engine.java.types import CONSTRUCTOR, STRING, VOID, Type
from limner.engine.sketch.concretise.context import Concrete, Context, Offer
from limner.engine.sketch.concretise.holes import PLACEHOLDER
from limner.engine.sketch.program import Invoke, Let, Reference, Text, Var, inside

_SPOKEN_BY_VALUE = 0.8
# An `if` in a recipe's code is seldom the hint's, so a qualifier needs more strength than code gives a word.
_BY_PHRASE = 0.7
_VAGUE_CALLS = (CONSTRUCTOR, "of", "getInstance", "valueOf", "newInstance")
_UNREAD_RESULT = 1.3
_IDLE = 1.0  # the least regret of a variable that nothing reads
_MOST_COUNTED = 3
_DATE_PATTERN = re.compile(r"yyyy|dd\W?MM|MM\W?dd|HH\W?mm")
_PATTERN_LETTERS = re.compile(r"(?:[yuYMLdDEeQwahHkKmsSnVvzZxXOT\W\d]|'[^']*')+")
_LOCALE = "java.util.Locale"
_DATE_FORMATS = frozenset({"ofPattern", "SimpleDateFormat", "applyPattern"})


def spoken_by(context: Context, offers: Iterable[Offer]) -> dict[str, float]:
    """The words that these values and the place's goal explain."""
    words = words_of_type(context.wanted).union(context.goal_words, *(offer.spoken for offer in offers))
    return dict.fromkeys(words - {"void"}, _SPOKEN_BY_VALUE)


def joined(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {**first, **{word: max(strength, first.get(word, 0.0)) for word, strength in second.items()}}


def unused_literals(concrete: Concrete, description: Description, context: Context) -> list[Offer]:
    """Those too that are used as a kind of pattern which they are not."""
    literals = [offer for offer in context.offers if offer.is_literal]
    return [
        offer
        for offer in literals
        if (_is_misused(offer, concrete) if offer in concrete.used else not _is_built_in(offer, concrete, description))
    ]


def _is_misused(offer: Offer, concrete: Concrete) -> bool:
    calls = [call for call in calls_in(concrete) if isinstance(call, Invoke)]
    patterns = [[call.target, *[arg for arg in call.args if arg.type.name != _LOCALE][:1]] for call in calls]
    takers = {spoken_name(call) for call, taken in zip(calls, patterns) if offer.value in taken}
    if not _DATE_FORMATS.isdisjoint(takers):
        return not _PATTERN_LETTERS.fullmatch(offer.stated.strip('"'))
    is_format = offer.value.type == STRING and not takers.isdisjoint(("format", "formatted", "printf"))
    return bool(_DATE_PATTERN.search(offer.stated)) or (is_format and not re.search(r"%|\{\d", offer.stated))


def match_of(
    concrete: Concrete, description: Description, query: Query, context: Context, recipes: RecipeIndex
) -> Match:
    account, phrases, wording = query.account, description.phrases, recipes.wording
    by_values = spoken_by(context, concrete.used)
    explained = joined(description.strengths, by_values)
    left = account.unexplained(explained)
    weighty = [(word, word.strength(explained)) for word in account.words if not word.is_light]
    said = by_values
    for word in account.words:
        said = joined(said, word.synonyms)
    shares = [(account.covered(by_values | dict.fromkeys(p, 1.0)), wording.covered(p, said)) for p in phrases]
    adjacent = set(pairwise(query.labels.keywords))
    counts = Counter(word for phrase in phrases for word in phrase)
    usual = [word for word, count in counts.items() if 2 * count >= len(phrases)]
    calls = len(calls_in(concrete))
    called = set(keywords_of(" ".join(call.name for call in calls_in(concrete))))
    unused = [offer for offer in context.offers if not offer.is_literal and offer not in concrete.used]
    missing = sum(isinstance(statement, Let) and bool(statement.note) for statement in concrete.program.body)
    is_unfinished = context.wanted not in (VOID, result := concrete.program.result) or (
        context.needs_value and result == VOID
    )
    signals = MatchSignals(
        covered=account.covered(explained),
        literally=wording.covered(query.words, explained),
        known_left=min(_MOST_COUNTED, sum(word.is_known for word in left)),
        unknown_left=min(_MOST_COUNTED, sum(not word.is_known for word in left)),
        qualifiers_left=min(
            _MOST_COUNTED, sum(word.is_qualifier and strength < _BY_PHRASE for word, strength in weighty)
        ),
        weakest=min((strength for _, strength in weighty), default=1.0),
        verb_left=float(bool(left) and left[0] is account.words[0]),
        literals=min(_MOST_COUNTED, sum(bool(offer.stated) for offer in context.offers)),
        members=len(account.members - called - by_values.keys()),
        flipped=account.flipped(description),
        opposed=float(opposed(query.words, counts.keys())),
        narrower=account.narrower(description),
        length=math.log1p(len(account.words)),
        clauses_left=max(0, account.joints - description.joints),
        agreement=max(2 * a * b / (a + b) if a + b else 0.0 for a, b in shares),
        echoed=max(echoed for _, echoed in shares),
        unsaid=1 - wording.covered(usual, said) if usual else 0.0,
        pairs=len(adjacent & {pair for phrase in phrases for pair in pairwise(phrase)}) / (len(adjacent) or 1),
        spelled=1 - unasked_calls(concrete, query) / calls if calls else 0.0,
        unasked=recipes.call_words.unasked((call.name for call in calls_in(concrete)), said.keys()),
        size=math.log1p(calls),
        cost=concrete.cost - context.regret(concrete.used) - PLACEHOLDER * missing * (1 - context.missing_share),
        ignored=sum(offer.regret for offer in (*unused, *unused_literals(concrete, description, context)))
        + _UNREAD_RESULT * (context.is_last and result != VOID),
        named_unused=sum(offer.is_named for offer in unused),
        guessed=sum(_is_guessed(offer, unused, query) for offer in concrete.used),
    )
    return Match(concrete, signals, tuple(word.typed for word in left), missing + is_unfinished)


def unprompted(concrete: Concrete, query: Query) -> int:
    """Counts the variables that have other uses already, and that the hint names neither by name nor by type."""
    busy = (offer for offer in concrete.used if not offer.is_literal and offer.regret < _IDLE and not offer.is_named)
    return 0 if query.hint.has_labels else sum(offer.spoken.isdisjoint(query.words) for offer in busy)


def _is_guessed(offer: Offer, unused: list[Offer], query: Query) -> bool:
    is_unnamed = not offer.is_literal and offer.words.isdisjoint(query.words) and not offer.is_named
    return is_unnamed and (offer.is_field or any(other.value.type == offer.value.type for other in unused))


def unasked_calls(concrete: Concrete, query: Query) -> int:
    """A word of the hint asks for a call once. A buffer changes nothing but speed, so it needs no word."""
    asked = query.words.union(*map(keywords_of, (*query.labels.calls, *query.labels.types)))
    names = [spoken_name(call) for call in calls_in(concrete) if not is_buffer(call)]
    return len(names) - sum(not asked.isdisjoint(keywords_of(name)) for name in set(names))


def is_buffer(call: Invoke | Reference) -> bool:
    return call.method is not None and call.name == CONSTRUCTOR and call.method.owner.startswith("java.io.Buffered")


def calls_in(concrete: Concrete) -> list[Invoke | Reference]:
    return [node for node in inside(concrete.program.body) if isinstance(node, (Invoke, Reference))]


def spoken_name(call: Invoke | Reference) -> str:
    """A constructor or a bare factory is asked for by the name of its class."""
    return call.target.simple_name if call.name in _VAGUE_CALLS and isinstance(call.target, Type) else call.name


def names_used(concrete: Concrete) -> set[str]:
    """Of methods and classes."""
    names: set[str] = set()
    for node in inside(concrete.program.body):
        if isinstance(node, (Invoke, Reference)):
            names.update((node.name, node.method.owner.rpartition(".")[2] if node.method else ""))
        elif isinstance(node, (Type, Var)):
            names.update(part.simple_name for part in components(node if isinstance(node, Type) else node.type))
    return names


def _is_built_in(offer: Offer, concrete: Concrete, description: Description) -> bool:
    """Whether the code has a literal of the hint already. So it does if its description states it."""
    spelling = str(offer.value.parts[0]) if isinstance(offer.value, Text) else ""
    written = {node for node in inside(concrete.program.body) if isinstance(node, str)}
    if {spelling, f"{spelling}L", f"{spelling}.0", re.sub(r'^"(.)"$', r"'\1'", spelling)} & written:
        return True
    if offer.value.type == STRING and offer.stated and not offer.cost:
        return len(offer.stated) > 3 and offer.stated.strip('"').lower() in description.text.lower()
    return bool(offer.spoken) and offer.spoken <= {word for phrase in description.phrases for word in phrase}


def is_reversed(question: str, phrases: str) -> bool:
    """Whether more of its phrases turn B into A than, like the question, A into B."""
    source, target = _sides(question)
    sides = list(map(_sides, phrases.split("\n")))
    backwards = sum(len(source & after) + len(target & before) for before, after in sides)
    return backwards > sum(len(source & before) + len(target & after) for before, after in sides)


def _sides(text: str) -> tuple[set[str], set[str]]:
    words = split_words(text)
    at = next((at for at, word in enumerate(words) if word in ("to", "into", "as", "from")), 0)
    before, after = (set(keywords_of(" ".join(part))) if at else set() for part in (words[:at], words[at + 1 :]))
    return (after, before) if at and words[at] == "from" else (before, after)
