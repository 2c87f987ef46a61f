"""From the end of a line on: the lines that follow it, with the blocks that they open."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from limner.engine.budget import Budget
from limner.engine.complete.cursor import Surroundings
from limner.engine.complete.extent import Stop
from limner.engine.complete.guesser import FLOOR, LineGuesser
from limner.engine.java.lexer import LEXEME
from limner.engine.java.text import indent_unit

# A line costs a parse, so the next is tried only while the whole is this likely.
_WORTH_A_LINE = 0.6
_MOST_LINES = 8
_NEVER_ALONE = ("try", "do")


def further(
    first: Stop, typed: str, around: Surroundings, guesser_at: Callable[[Surroundings], LineGuesser], budget: Budget
) -> Iterator[Stop]:
    """Stops past the `first`, which ends the cursor's line. Only the workspace is asked."""
    text, probability, line = first.text, first.probability, typed + first.text
    if _is_outdented(around):
        return
    opened: list[str] = []  # the indents of the blocks that the suggestion has opened
    for _ in range(_MOST_LINES):
        lexemes = LEXEME.findall(line)
        # Where code stands below, nothing says that more is wanted.
        is_last = bool(opened) or around.after.lstrip().startswith("}")
        if probability < _WORTH_A_LINE or budget.spent() or lexemes[0] in _NEVER_ALONE or lexemes[0] == "}":
            return
        before, indent, after = f"{around.before}{around.indent}{line}\n", around.indent, around.after
        if lexemes[-1] == "{" and lexemes.count("{") == 1 and lexemes.count("(") == lexemes.count(")"):
            opened.append(indent)
            indent, after = indent + indent_unit(before[-4000:]), f"{indent}}}\n{after}"
        elif lexemes[-1] != ";" or not is_last or "{" in lexemes:
            return
        around = Surroundings(around.path, before, indent, "", after)
        predictor = guesser_at(around).predictor
        while (closing := predictor.chance_of_closing()) > 0.5:
            if not opened:
                return
            indent, probability = opened.pop(), probability * closing
            text += f"\n{indent}}}"
            yield first._replace(text=text, probability=probability)
            if not opened or probability < _WORTH_A_LINE:
                return
            around = Surroundings(
                around.path, f"{around.before}{indent}}}\n", indent, "", around.after.partition("\n")[2]
            )
            predictor = guesser_at(around).predictor
        probability *= 1 - closing
        stops, is_whole = predictor.stops("", budget, FLOOR / probability)
        for stop in stops:
            yield first._replace(text=f"{text}\n{indent}{stop.text}", probability=probability * stop.probability)
        if not is_whole:
            return
        line, probability = stops[-1].text, probability * stops[-1].probability
        text += f"\n{indent}{line}"


def _is_outdented(around: Surroundings) -> bool:
    """No deeper than the brace that ends its block, so later lines could not take their indent from it."""
    below = around.after.lstrip("\n")
    code = below.lstrip(" \t")
    return code.startswith("}") and len(around.indent) <= len(below) - len(code)
