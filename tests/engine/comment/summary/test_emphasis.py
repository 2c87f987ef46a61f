import re

import pytest

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.summary.emphasis import can_wait, leading, sifted
from limner.engine.comment.summary.writer import Summary

OWN = Declaration("method", "renew", "Desk", (), "void", body=("go",))
CLEAR, ADD, COUNT, MARK = (
    Fact(Kind.CHANGES, text, (place, place))
    for place, text in enumerate(
        ["clears the fines", "adds the loan to the loans", "increments the visits", "marks this desk as busy"]
    )
)


def test_the_likely_act_leads_and_the_others_keep_their_order():
    wording, asides = leading(OWN, Facts((CLEAR, ADD, COUNT), True), lambda: {CLEAR: 0.05, ADD: 0.6, COUNT: 0.1})
    assert wording.lead == "Adds the loan to the loans"
    assert asides == ("Before that, it clears the fines", "It then increments the visits")


@pytest.mark.parametrize(
    ("facts", "chances"),
    [
        (Facts((CLEAR, ADD), True), {}),
        (Facts((CLEAR, ADD), True), {CLEAR: 0.5, ADD: 0.6}),
        (Facts((CLEAR, ADD, COUNT), True), {CLEAR: 0.6, ADD: 0.01, COUNT: 0.6}),
        (Facts((CLEAR, ADD), False), {ADD: 0.6}),
        (Facts((Fact(Kind.CHANGES, "clears the fines", (0, 0), "it is late"), ADD), True), {ADD: 0.6}),
        (Facts((Fact(Kind.SKIPS, "does nothing", (0, 0), "it is late"), CLEAR, ADD), True), {ADD: 0.6}),
    ],
)
def test_no_act_leads_without_a_clear_choice_in_a_straight_body(facts, chances):
    assert leading(OWN, facts, lambda: chances) is None


@pytest.mark.parametrize(
    ("modifier", "text", "chances", "waits"),
    [
        ("public", "sets `mDue` to the given date", [0.05], True),
        ("public", "sets `mDue` to the given date", [0.6], False),
        ("public", "sets `mDue` to the given date", [], False),
        ("public", "sets the due date to the given date", [0.05], False),
        ("private", "sets `mDue` to the given date", [0.05], False),
    ],
)
def test_only_unmentioned_workings_of_an_api_wait(modifier, text, chances, waits):
    own, fact = Declaration("method", "setDue", "Desk", (modifier,), "void"), Fact(Kind.CHANGES, text, (0, 0))
    assert can_wait(own, Facts((fact,), True), text.capitalize(), lambda: dict(zip([fact], chances))) == waits


def test_a_lead_that_waits_is_still_told(describe):
    said = describe("Loan mCurrent; public void $0setLoan(Loan loan) { mCurrent = loan; }")
    assert re.match(r"Sets the (?:given )?loan[\w ]*\. It sets `mCurrent` to the given loan\.", said)


def test_the_head_s_choice_reaches_the_comment(describe, monkeypatch):
    monkeypatch.setattr(Summary, "chances", lambda self: dict.fromkeys(self.facts.of(Kind.CHANGES), 0.9))
    said = describe("List<Loan> backlog; void $0addLoan(Loan loan) { loan.check(); backlog.add(loan); }")
    assert re.match(r"Adds the given loan to the backlog\. Before that, it calls `loan.check\(\)`", said)


def test_a_long_body_tells_its_likeliest_changes_and_admits_to_others():
    facts = Facts((CLEAR, ADD, COUNT, MARK), True)
    wording, _ = sifted(OWN, facts, lambda: {CLEAR: 0.01, ADD: 0.2, COUNT: 0.1, MARK: 0.3})
    sentence, details = wording.finish(wording.lead or wording.plain)
    said = " ".join([sentence, *details]).lower()
    assert "among other things" in said and "fines" not in said
    assert said.index("loans") < said.index("visits") < said.index("busy")
    assert sifted(OWN, facts, dict) is None
