"""Several acts, with their conditions, as one verb phrase."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import listed, prose_of

_MOST_OUTLINED = 3
_LONGEST_OUTLINE = 150
_OF_CODE = re.compile(r"(calls|assigns|updates) (`[^`]*`)")
_NEGATION = re.compile(r"(?<=is )not |(?<=are )not |(?<=is )`(?:true|false)`$")


def sequence(acts: Sequence[Fact], result: str = "") -> str:
    steps = [(fact.condition or "", fact.text) for fact in acts] + [("", result)] * bool(result)
    said, before = [], ""
    for condition, group in groupby(steps, lambda step: step[0]):
        texts = _merged([text for _, text in group])
        is_crowded = any(re.search(",| and ", prose_of(text)) for text in texts)
        joined = f"{', '.join(texts[:-1])}, and {texts[-1]}" if is_crowded and texts[1:] else listed(texts)
        if _are_opposite(before, condition):
            joined = f"otherwise {joined}"
        elif condition:
            joined = f"{joined} if {condition}" if len(texts) == 1 else f"if {condition}, {joined}"
        elif before:
            joined = f"then {joined}"
        said.append(joined)
        before = condition
    return "; ".join(said)


def _merged(texts: list[str]) -> list[str]:
    """ "calls `a` and `b`", for two calls in a row."""
    merged = []
    for verb, group in groupby(texts, lambda text: found[1] if (found := _OF_CODE.fullmatch(text)) else ""):
        run = list(group)
        merged += [f"{verb} {listed([text.partition(' ')[2] for text in run])}"] if verb else run
    return merged


def _are_opposite(first: str, second: str) -> bool:
    is_simple = not re.search(" (?:and|or) ", prose_of(first))
    return is_simple and first != second and _NEGATION.sub("", first) == _NEGATION.sub("", second)


def outline(acts: Sequence[Fact], is_whole: bool) -> str:
    """The few most telling of the acts that always happen, in the order of the code; empty if there are none."""
    sure = list({fact.text: fact for fact in acts if not fact.condition}.values())
    if not is_whole and len(sure) == 1 and sure[0].text.startswith(("updates", "assigns")):
        return ""
    ranked = sorted(sure, key=lambda fact: (fact.kind != Kind.CHANGES, " of " in prose_of(fact.text)))
    for count in range(min(_MOST_OUTLINED, len(sure)), 0, -1):
        said = sequence([fact for fact in sure if fact in ranked[:count]])
        if len(said) <= _LONGEST_OUTLINE:
            return said if is_whole and count == len(acts) else f"{said}, among other things"
    return ""


def means(acts: Sequence[Fact]) -> str:
    """ "by calling `a` and `b`"; empty unless the acts are only calls that always happen."""
    is_plain = all(fact.kind == Kind.CALLS and not fact.condition and _OF_CODE.fullmatch(fact.text) for fact in acts)
    return f"by calling {sequence(acts).removeprefix('calls ')}" if acts and is_plain else ""
