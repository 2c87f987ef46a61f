"""The facts in plain sentences: a first one where they say more than the name, and a few more for the rest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.endings import LITERAL, is_constant, joined, standing_alone, telling
from limner.engine.comment.facts.expressions.voice import is_opaque
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.name_sentence import (
    all_given,
    asked_by,
    least_said,
    plain_summary,
    result_named,
    verb_and_rest,
)
from limner.engine.comment.phrases import capitalised, code, indefinite, is_plural, listed, prose_of, this
from limner.engine.comment.sentences import stems_of
from limner.engine.comment.summary.steps import means, outline, sequence
from limner.engine.english.identifiers import FUNCTION_WORDS, word_set

_LONGEST = 210  # characters of a sentence
_MOST_ACTS = 3
_MOST_DETAILS = 3
_MOST_EXPECTATIONS = 2
_FILLER = stems_of(
    FUNCTION_WORDS | word_set("returns gets sets given specified current new value result calls made object")
)
_VALUE_VERBS = word_set("build calculate compute convert count create fetch filter find format get list load make sort")
_VAGUE = re.compile(r"`[A-Za-z_$][\w$.]*`|a new (?:list|set|map|queue|deque|array|`[^`]*`(?: array)?)|the view to show")
_INITIAL_STATE = re.compile(
    r"marks .*|sets .* to (?:an? (?:\w+ )?(?:copy|view) of .*|(?:a new )?`[-\w.\"]+`|an empty .*|the current time.*"
    r"|a random.*)"
)
_LOOSE_ARTICLE = re.compile(r"(?<= )a ((?!one|once|eu)(?i:[aeio])[a-z]{3})(?=[^`]*(?:`[^`]*`[^`]*)*$)")
_REPEATED_MANNER = re.compile(r"(synchronizes on |ignores any |logs any )(.*?)(?: instead of throwing it)? and \1")
_RETURNING = re.compile(r"(?:Return|Get|Retrieve|Obtain)s? ")
_ROUTINE = re.compile(r"is not `null`$|\.await\(|the expected value$|^`close` is called")


def result_phrase(facts: Facts, otherwise: str = "") -> str:
    """What is returned, with its alternatives. `otherwise` stands in for a value that only quotes code."""
    main = next((fact.text for fact in facts.of(Kind.RETURNS)), "")
    others = facts.of(Kind.RETURNS_INSTEAD)
    is_vague = _VAGUE.fullmatch(main) and not LITERAL.fullmatch(main) and not re.fullmatch(r"`\w+\.[A-Z_]+`", main)
    if not main or (otherwise and (is_opaque(main) or is_vague)):
        main = otherwise
        # Any other value may be just what the name speaks of, and so no alternative to it.
        others = [fact for fact in others if is_constant(fact.text)]
    if not main:
        return ""
    unexplained = []
    for text in dict.fromkeys(fact.text for fact in others if fact.text != main):
        conditions = list(dict.fromkeys(fact.condition for fact in others if fact.text == text))
        said = f", or {text} if {' or if '.join(filter(None, conditions))}"
        if (
            all(conditions)
            and len(conditions) <= 2
            and len(main + said) <= _LONGEST
            and not is_opaque(text)
            and (text == "`null`" or not is_opaque(said))
        ):
            main += said
        elif text in ("`null`", "`-1`"):
            unexplained.append(text)
        elif otherwise and not main.startswith(otherwise):  # the value that is named is not the only one
            return result_phrase(Facts(tuple(others)), otherwise)
        elif not otherwise:
            return ""
    return f"{main}; may be {listed(unexplained, 'or')}" if unexplained else main


class Wording:
    """`plain` is true by the signature. `lead` is true by the facts, and empty where they add nothing to that."""

    def __init__(self, own: Declaration, facts: Facts) -> None:
        self._own, self._facts = own, facts
        self.plain = plain_summary(own)
        if self.plain.startswith("Returns the") and any(_is_itself(fact.text) for fact in facts.of(Kind.RETURNS)):
            self.plain = capitalised(least_said(own))
        self._acts = facts.of(Kind.CHANGES, Kind.CALLS)
        self._told: list[Fact] = []  # what `lead` says
        self._is_makeshift = False  # whether `lead` is only there for want of anything better
        self.lead = capitalised(self._lead())
        if not self.lead:
            self._told = []

    @property
    def overrules(self) -> bool:
        """Whether the facts say what no neighbour's sentence could."""
        return bool(self._facts.of(Kind.PURPOSE, Kind.EXPECTS)) or self.lead.startswith(("Always", "Does nothing"))

    def finish(self, summary: str) -> tuple[str, list[str]]:
        """A first sentence, with what fits onto its end, and the sentences that follow it."""
        if self.lead and self._own.kind == "method" and not self._adds(summary, self.plain):
            summary = self.lead  # a neighbour's way of saying the name is still only the name
        summary = _LOOSE_ARTICLE.sub(r"an \1", summary).replace("` `instance`", "`")  # slips of a neighbour's author
        adds = self.lead and self._own.kind == "method" and self._adds(self.lead, summary)
        is_tagged = self.lead.startswith("Returns") and _RETURNING.match(summary)  # `@return` says it
        details = [self.lead] if adds and not is_tagged and not self._is_makeshift else []
        told, has_room = list(self._told), "," not in prose_of(summary) and summary != self.lead
        if self._own.kind == "constructor":
            return self._finish_construction(summary)
        for fact in self._facts.of(Kind.PASSES, Kind.SKIPS):
            ending = f", {fact.text}" if fact.kind == Kind.PASSES else f", unless {fact.condition}"
            ending = ending.replace(", with", ", using") if " with " in summary else ending
            if summary.endswith((subject := this(self._own.owner)).removeprefix("this")):
                ending = ending.replace(f"unless {subject} ", "unless it ")
            is_only = len(self._facts.of(fact.kind)) == 1 and fact not in told and not _is_negative(fact)
            if is_only and has_room and len(summary + ending) <= _LONGEST and "default" not in summary:
                summary, has_room = summary + ending, False
                told.append(fact)
        if has_room and not details and not self._adds(summary, self.plain) and (how := self._how()):
            summary, told = summary + how, [*told, *self._acts, *self._facts.of(Kind.DELEGATES)]
        details += self._details([fact for fact in self._facts.found if fact not in told], summary)
        is_named = summary != self.lead and not self.overrules and not self._adds(summary, self.plain)
        if self._own.kind == "method" and is_named:
            summary, details = self._beyond_the_name(summary, details)
        if manners := [fact.text for fact in self._facts.of(Kind.MANNER) if fact.condition == ""]:
            details.append(_REPEATED_MANNER.sub(r"\1\2 and ", listed(list(dict.fromkeys(manners))[:2])))
        sentences = [capitalised(text) for text in dict.fromkeys(details) if len(text) <= _LONGEST]
        return summary, [text for text in sentences if not summary.startswith(text)][:_MOST_DETAILS]

    def _beyond_the_name(self, summary: str, details: list[str]) -> tuple[str, list[str]]:
        """Gives a sentence that only has the name's words the most telling thing that is known."""
        told = details or telling(self._facts, summary)
        # The first sentence of an API's method is its contract, and how it works can wait for the second.
        is_contract = self._is_api and not summary.startswith(("Performs the `", "Handles the `"))
        is_complete = summary.startswith("Convert")  # it names both what it takes and what it gives
        both = joined(summary, told[0]) if told and not (is_contract or is_complete) else ""
        return (both, told[1:]) if 0 < len(both) <= _LONGEST else (summary, [standing_alone(text) for text in told])

    @property
    def _is_api(self) -> bool:
        return not {"public", "protected"}.isdisjoint(self._own.modifiers)

    def _finish_construction(self, summary: str) -> tuple[str, list[str]]:
        facts, given = self._facts, {code(parameter.name) for parameter in self._own.parameters}
        initial = [
            fact
            for fact in facts.of(Kind.CHANGES)
            if _INITIAL_STATE.fullmatch(fact.text) and not fact.condition and fact.text.split()[-1] not in given
        ]
        acts = [*facts.of(Kind.DELEGATES), *initial][:_MOST_ACTS]
        if facts.gist and not initial and not facts.of(Kind.PASSES, Kind.PURPOSE):
            is_plumbing = all(act.text.startswith("passes") for act in acts)
            acts = [Fact(Kind.MANNER, facts.gist, (0, 0))] if is_plumbing else acts
        has_room = bool(re.match("(?:Create|Construct)s? ", summary)) and not re.search(
            ",? (?:default|that|which) ", summary
        )
        for fact in facts.of(Kind.PASSES) if has_room else ():
            ending = f", {fact.text}".replace(", with", ", using" if " with " in summary else ", with")
            if len(summary + ending) <= _LONGEST:
                summary, has_room = summary + ending, False
        said = sequence(acts)
        if not said or len(said) > _LONGEST:
            return summary, []
        if not has_room or len(summary + said) > _LONGEST:
            return summary, [f"It {said}"]
        if len(acts) == 1 and summary == constructed(self._own) and said.startswith("passes its "):
            return f"{summary}, which it passes {said[said.index('to the') :]}", []
        verb, _, rest = summary.partition(" ")
        summary = f"{verb.removesuffix('s')}s {rest}"  # to agree with the verbs that follow
        return summary + ("; it " if acts[1:] else ", and " if " with " in summary else " and ") + said, []

    def _how(self) -> str:
        """What a body of one or two calls adds to a sentence that only has the name's words."""
        facts = self._facts
        if not facts.whole or facts.of(Kind.SKIPS, Kind.RETURNS_INSTEAD) or len(self._acts) > 2:
            return ""
        if self._is_api:  # how an API works is not its first concern
            return ""
        results = [fact.text for fact in facts.of(Kind.RETURNS) if not _is_itself(fact.text)]
        if results and not self._acts and (call := re.fullmatch("the result of (`[^`]*`)", results[0])):
            return f" by calling {call[1]}"
        is_command = self._own.returns == "void" or (facts.of(Kind.RETURNS) and not results)
        return f" {means(_distinct(self._acts))}".rstrip() if is_command else ""

    def _adds(self, text: str, summary: str) -> bool:
        own = self._own
        known = stems_of([summary, own.name, own.owner, *(word for p in own.parameters for word in (p.name, p.type))])
        return any(stem not in own.name.lower() for stem in stems_of([text]) - known - _FILLER)

    def _lead(self) -> str:
        own, facts = self._own, self._facts
        if roles := facts.of(Kind.ROLE):
            return roles[0].text
        purposes = facts.of(Kind.PURPOSE)
        if facts.of(Kind.EXPECTS) or own.is_test or (purposes and purposes[0].text.startswith("tests ")):
            self._told += self._acts
            return self._test()
        if purposes:
            self._told.append(purposes[0])
            when = re.fullmatch("runs ((?:once )?(?:before|after) .* tests?.*)", purposes[0].text)
            is_brief = facts.whole and _is_brief(self._acts)
            work = sequence(self._acts) if is_brief else outline(_distinct(self._acts), facts.whole)
            if when and work and not facts.of(Kind.SKIPS) and len(work) < _LONGEST - 35:
                self._told += self._acts
                return f"{when[1]}, {work}"
            result = result_phrase(facts)
            both = f"{purposes[0].text} and returns {result}"
            if result and not is_opaque(result) and not _VAGUE.fullmatch(result) and len(both) <= _LONGEST:
                self._told += facts.of(Kind.RETURNS)
                return both
            return self._with_gist(purposes[0].text) if when else purposes[0].text
        if own.kind == "constructor":
            return ""
        thrown = facts.of(Kind.THROWS)
        if facts.whole and not self._acts and len(thrown) == 1 and thrown[0].condition == "":
            return f"always throws {indefinite(code(thrown[0].text))}"
        if facts.whole and own.returns == "void" and not own.body:
            return "does nothing"
        only_checks = facts.whole and own.returns == "void" and not self._acts and not facts.manners
        if only_checks and len(thrown) == 1 and thrown[0].condition and ("throw" in own.body or self.is_least):
            return f"throws {indefinite(code(thrown[0].text))} if {thrown[0].condition}"
        said = self._behaviour()
        is_telling = self._adds(said, self.plain) or self.is_least or len(self._acts) > 1
        if said and len(said) <= _LONGEST and is_telling:
            return said
        self._told, self._is_makeshift = [], self.is_least
        return self._for_want_of_a_name() if self.is_least else ""

    def _for_want_of_a_name(self) -> str:
        """Even quoted code, or a part of the work, says more than "Performs the operation"."""
        facts = self._facts
        delegations = [fact for fact in facts.of(Kind.DELEGATES) if ", which" in fact.text]
        result = result_phrase(facts) or next((f"whether {fact.text}" for fact in facts.of(Kind.TRUE_IF)), "")
        if delegations:
            said = delegations[0].text
        elif result and facts.whole and not self._acts and "; may be" not in result and not _VAGUE.match(result):
            said = f"returns {result}"
        elif result.startswith("whether") and is_opaque(result) and not self._acts and self._own.body[0] == "return":
            said = f"returns {result}"  # the quoted call shows what it changes
        elif self._own.returns == "void" or _is_itself(result):
            lasting = [act for act in self._acts if facts.whole or " to an empty " not in act.text]
            said = "" if facts.of(Kind.SKIPS) else outline(_distinct(lasting), facts.whole)
        else:
            said = next((fact.text for fact in facts.of(Kind.DELEGATES) if "overload" not in fact.text), "")
        self._told += [*self._acts, *facts.of(Kind.RETURNS, Kind.TRUE_IF)]
        return said if len(said) <= _LONGEST else ""

    @property
    def is_least(self) -> bool:
        """Whether the name is no English that a sentence could use."""
        return self.plain.startswith(("Performs the `", "Handles the `", "Returns a `", "Returns an `"))

    def _test(self) -> str:
        subject = next((fact.text for fact in self._facts.of(Kind.PURPOSE)), "")
        stated = [fact.text for fact in self._facts.of(Kind.EXPECTS)]
        expected = list({text.partition("` ")[0]: text for text in stated}.values())  # of each thing, the last word
        expected = [text for text in expected if not _ROUTINE.search(text)] or expected
        thrown = [text for text in expected if re.search(" throws an? `| is thrown$", text)]
        for count in range(min(_MOST_EXPECTATIONS, len(expected)), 0, -1):
            chosen = thrown[:1] or expected[-count:]
            among = ", among other things," * (len(chosen) < len(set(stated)))
            opening = f"{subject}, expecting{among}" if subject else f"checks{among}"
            if len(said := f"{opening} that {' and that '.join(chosen)}") <= _LONGEST:
                return said
        calls = list({fact.text: fact for fact in self._acts}.values())
        how = means(calls[-_MOST_EXPECTATIONS:])
        among = ", among other things" * (len(calls) > _MOST_EXPECTATIONS)
        said = f"{subject or 'runs a test'} {how}{among}"
        return said if how and len(said) <= _LONGEST else self._with_gist(subject)

    def _with_gist(self, purpose: str) -> str:
        both = joined(purpose, f"it {self._facts.gist}") if purpose and self._facts.gist else ""
        return both if 0 < len(both) <= _LONGEST else purpose

    def _result(self) -> str:
        """As a verb phrase; empty unless it is worth a first sentence."""
        own, facts = self._own, self._facts
        if verdict := facts.of(Kind.TRUE_IF):
            is_flag = re.fullmatch(r"`[^`]*` is `true`", verdict[0].text)
            if is_flag or own.name == "equals" or (is_opaque(verdict[0].text) and asked_by(own)):
                return ""
            return f"returns whether {verdict[0].text}" if not self._acts or "that changed" in verdict[0].text else ""
        result = result_phrase(facts)
        if LITERAL.fullmatch(result) and not facts.of(Kind.RETURNS_INSTEAD):
            return f"{'' if self._acts or facts.of(Kind.THROWS) else 'always '}returns {result}" if facts.whole else ""
        main = next((fact.text for fact in facts.of(Kind.RETURNS)), "")
        is_vague = _VAGUE.fullmatch(main) and (result_named(own) or not self.is_least or "`" not in main)
        is_vague = is_vague and "." not in main
        return "" if not result or is_opaque(result) or is_vague or "; may be" in result else f"returns {result}"

    def _behaviour(self) -> str:
        own, facts, acts = self._own, self._facts, self._acts
        result = self._result()
        is_silent = own.returns in ("void", "boolean") or _is_itself(result.removeprefix("returns "))
        if not acts or not facts.whole:
            is_value = verb_and_rest(own)[0] in (*_VALUE_VERBS, "") or (facts.whole and not acts)
            self._told += facts.of(Kind.RETURNS)
            return result if is_value and not result.startswith("returns this ") else ""
        is_named = all(fact.kind == Kind.CHANGES and not fact.text.startswith(("updates", "assigns")) for fact in acts)
        skips = facts.of(Kind.SKIPS)
        if len(acts) > _MOST_ACTS or len(skips) > 1 or not (is_named or self.is_least) or not (result or is_silent):
            return ""
        if not _is_brief(acts):
            return ""
        if "if" in verb_and_rest(own)[1] and not skips and not any(fact.condition for fact in acts):
            return ""  # the name knows of a condition that the statements do not show
        if not is_named and (facts.of(Kind.DELEGATES) or own.returns != "void"):
            return ""
        self._told += [*acts, *skips, *facts.of(Kind.RETURNS)]
        if len(acts) == 1 and acts[0].text.partition(" ")[2] == result.removeprefix("returns "):
            result = "returns them" if is_plural(result) else "returns it"
        said = sequence(acts, "" if result.startswith("returns this ") else result)
        if skips and (any(fact.condition for fact in acts) or len(acts) > 1):
            return f"unless {skips[0].condition}, {said}"
        return f"{said}, unless {skips[0].condition}" if skips else said

    def _details(self, untold: Sequence[Fact], summary: str) -> Iterator[str]:
        facts = Facts(tuple(untold))
        skips = [fact.condition or "" for fact in facts.of(Kind.SKIPS)]
        if skips:
            yield f"does nothing if {', or if '.join(skips)}"
        delegations = facts.of(Kind.DELEGATES) if not self._told else []
        yield from (fact.text for fact in delegations if "overload" not in fact.text)
        if not delegations:
            is_brief = self._facts.whole and _is_brief(self._acts)
            is_command = is_brief and self._own.returns == "void"
            acts = [fact for fact in facts.of(Kind.CHANGES, Kind.CALLS) if is_command or _stands_alone(fact)]
            if not is_brief:  # cases that are torn from the others would mislead
                is_lone = len(acts) == 1 and " of " not in prose_of(acts[0].text)
                acts = [fact for fact in acts if is_lone or not fact.condition]
            news = list({fact.text: fact for fact in acts if self._adds(fact.text, summary)}.values())
            acts = (acts if news and is_command and any(fact.condition for fact in acts) else news)[:_MOST_ACTS]
            while acts and len(sequence(acts)) > _LONGEST - 30:
                acts = [] if is_brief else acts[:-1]
            said = sequence(acts)
            said = said.replace(", ", ", it ", 1) if said.startswith("if ") else f"it {said}"
            opening = "otherwise, " * bool(skips) + "among other things, " * (not is_brief)
            if acts and not (opening and said.startswith("if ")):
                yield opening + said


def _distinct(acts: Sequence[Fact]) -> list[Fact]:
    """Calls of one method count once, as they do to a reader, if any of them has lost its arguments."""
    bare = {fact.text for fact in acts if fact.kind == Kind.CALLS}
    merged: dict[tuple[str, str | None], Fact] = {}
    for fact in acts:
        text = short if (short := fact.text.partition("(")[0] + "`") in bare else fact.text
        merged[text, fact.condition] = Fact(fact.kind, text, fact.span, fact.condition)
    return list(merged.values())


def _is_itself(value: str) -> bool:
    return bool(re.fullmatch(r"this \w+", value))


def _is_negative(fact: Fact) -> bool:
    """ "Unless it is not" is hard to read."""
    return bool(re.search(r"\b(?:not|no|cannot)\b|is `false`$", fact.condition or ""))


def _is_brief(acts: Sequence[Fact]) -> bool:
    conditions = {fact.condition for fact in acts} - {""}
    texts = {fact.text for fact in acts}
    is_varied = len(texts) == len(acts) and not any(text.partition("(")[0] + "`" in texts for text in texts)
    return is_varied and len(acts) <= _MOST_ACTS and len(conditions) <= 2 and sum(map(len, map(str, conditions))) < 110


def _stands_alone(act: Fact) -> bool:
    """Whether it is worth telling without the statements around it."""
    is_vague = re.search(r"^updates|^assigns|^prints|\ba new |\ban empty |^sets .* of | from `", act.text)
    return act.kind == Kind.CHANGES and not is_vague and len(act.condition or "") < 60


def constructed(own: Declaration) -> str:
    """A constructor's sentence, with the arguments that its body uses."""
    used = all(parameter.name in own.body for parameter in own.parameters)
    inputs = all_given(own.parameters, own.parameters) if used else ""
    return (
        f"Creates a new {code(own.name)} with {inputs}" if inputs.startswith("the given") and "`" not in inputs else ""
    )
