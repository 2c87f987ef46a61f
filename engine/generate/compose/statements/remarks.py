"""Words at the end of a hint that say again what its code does anyway. Each counts only where the code bears it out."""

from __future__ import annotations

import re
from collections.abc import Callable

from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import kinship, words_in
from limner.engine.generate.hint.tokens import Span

_SAME = "unchanged|as_is|as_it_is|as_they_are|alone|be|untouched|same|intact"
_IT = "[it|them|string|text|value|input|list|rest|others|other_ones|everything_else]"
_KEEP = f"[leave|leaving|keep|keeping|return|stays|stay] {_IT} [stays|stay|is|are]"
_NOTHING = "[empty|nothing|null] [list|string|array|input|one|text]"
_BOUNDED = r"Math\.m..\(|%-?\d"
_LONGEST_EXAMPLE = 14
# Each remark, and what the code has to show.
_REMARKS = {
    f"otherwise|else|or_else {_KEEP} {_SAME}": r" \? |\bif \(|\.replace",
    f"{_KEEP} {_SAME} otherwise": r" \? |\bif \(|\.replace",
    f"leave|leaving|keep|keeping rest|others|other_ones|everything_else [{_SAME}]": r" \? |\.replace|Files\.delete\(",
    f"{_KEEP} {_SAME} if|when [it] [is] already [is] one|multiple|exact": r"floorDiv\(|Math\.ceil\(",
    f"{_KEEP} {_SAME} if|when it [is] [already] shorter|short|fits|longer|long|wider [enough|already]": _BOUNDED,
    f"{_KEEP} shorter|longer|short|long ones|strings|input|text [stay|stays] {_SAME}": _BOUNDED,
    "or all|whole|everything|fewer|less [of_it|of_them|string|list|thing|text] if|when [it|there|list] [is|are|has]"
    " shorter|fewer|less|not_enough|not_that_many|too_short": r"Math\.m..\(|\.limit\(",
    "there|it|list may|might|can be shorter|fewer|less": r"Math\.m..\(|\.limit\(",
    "[it|url|text|string|line|name] may|might not have one|any": (
        r"\.contains\(.*\? |IndexOf\(.*\+ 1\)|indexOf\(.*\+ 1\)"
    ),
    "zero|zeroing|drop|dropping|clear|clearing|no|with_zero|reset|resetting [out] seconds [and]"
    " [nanos|nanoseconds|millis]": r"truncatedTo\(.*(?:MINUTES|HOURS|DAYS)\)",
    "no|without spaces|space [between|in_between]": r'join(?:ing)?\("\S"',
    "no|without trailing comma|separator|newline|one|delimiter": r"join(?:ing)?\(",
    "keep|keeping|leave|leaving [only] first [occurrence|occurrences|one|of_each]": r"\.distinct\(\)|seen\w*::add",
    "first [one|occurrence] wins": r"\.distinct\(\)|seen\w*::add|\(first, later\) -> first",
    "keep|keeping|leave|leaving [at_least] one|single|last <zero> if that|it is all [there_is|zeros]": (
        r"\^0\+\(\?!\$\)"
    ),
    "last [one|chunk|batch|group|page] may|can|might be shorter|smaller|short": r"\.subList\(.*Math\.min",
    "[with] leftovers|leftover|rest|remainder|extras|remaining [elements|items|ones] [go|appended] at|to|on end": (
        r"Math\.max\(\w+\.size\(\), \w+\.size\(\)\)"
    ),
    "mean|average|averaging [of] middle_two|two_middle [ones|values|elements|numbers] if|when|for"
    " [count|length|size|it]"
    " [is] even [count|length|size]": r"\.length - 1\) / 2\]",
    f"{_KEEP} unknown|missing|other|unmatched [ones|keys|placeholders|names] [stay|are_left] {_SAME}": (
        r"match\.group\(\)\)"
    ),
    "birthday|day|anniversary [itself] counts": r"\.plusYears\(.*\.isAfter\(",
    "false if|when [it|file|array|they] [is|are] too short|small": r"readNBytes\(|\.length >= ",
    f"[return] empty [list|string|array|result] if|when|for [there] [is|are] {_NOTHING}"
    " [is_empty|none|no_match|no_matches]": r"\.toList\(\)|joining\(|String\.join\(|\.toArray\(",
    "as|in|into new list|array|map|copy": r"\.toList\(\)|\.toArray\(|\.collect\(",
    "[keep|keeping|leave|leaving|with] everything_else|rest|other_fields|all_else [stays|stay|is|are] same|unchanged"
    "|as_is|as_it_is": r"\bnew [\w.]+\(|\.with[A-Z]",
    "[but] not|do_not recurse|recursive|recursively": r"Files\.list\(",
}


def _remark(shown: str) -> Callable[..., Readings]:
    def borne_out(reader: Reader, program: Value, **_: Span) -> Readings:
        if re.search(shown, program.code):
            yield program.assuming("filler")

    return borne_out


for _pattern, _shown in _REMARKS.items():
    rule("program", f"<program:program> [,|;] [and|but|so] {_pattern}")(_remark(_shown))


@rule("program", "<words> ,|;|: so|example|for_example|eg|e_'s_g [,|;|:] <example>")
def with_an_example(reader: Reader, words: Span, example: Span) -> Readings:
    """Nothing checks the example, so the words before it have to be plain."""
    is_example = not {"becomes", "become", "->", "gives", "turns", "yields"}.isdisjoint(example[1:-1])
    if is_example and len(example) <= _LONGEST_EXAMPLE:
        yield from (program.assuming("label") for program in reader.read("program", words) if program.cost <= 0.6)


@rule("program", "<program:program> ,|; <kind> [ones] do_not_count|are_ignored|are_skipped|are_left_out|excluded")
def without_the_absent(reader: Reader, program: Value, kind: Span) -> Readings:
    """`unrated ones do not count`, where the code reads the rating only if there is one."""
    if len(kind) == 1 and kind[0].startswith("un"):
        checked = re.findall(r"(\w+)(?:\(\))?(?: != null|\.isPresent\(|\.filter\(|\.stream\(\)\))", program.code)
        if any(kinship(kind[0][2:], word) is not None for name in checked for word in words_in(name)):
            yield program.assuming("filler")
