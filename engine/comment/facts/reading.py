"""Every fact about one declaration."""

from __future__ import annotations

from functools import partial

from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.construction import construction_facts
from limner.engine.comment.facts.conventions.annotations import annotation_facts, names_a_view, view_named
from limner.engine.comment.facts.conventions.expectations import asserted_facts, expectation_facts
from limner.engine.comment.facts.conventions.queries import query_facts
from limner.engine.comment.facts.conventions.roles import role_facts
from limner.engine.comment.facts.conventions.subjects import is_test
from limner.engine.comment.facts.delegation import delegation_facts
from limner.engine.comment.facts.effects import Effects
from limner.engine.comment.facts.expressions.narrator import Narrator
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.facts.failures import failure_facts
from limner.engine.comment.facts.gist import gist_facts, work_facts
from limner.engine.comment.facts.results import result_facts
from limner.engine.java.syntax import name_of


def facts_of(body: Body) -> Facts:
    voice = Narrator(body, prose=True)
    found = list(annotation_facts(voice))
    if body.own.family == "type":
        return Facts((*found, *role_facts(body)))
    if body.block is None:
        found += (derived := list(query_facts(body)))
        return Facts(tuple(found), whole=bool(derived))
    if body.node.has_error:
        return Facts(tuple(found))
    if is_test(body.node, body.own.owner, body.resolver.file.text):
        return Facts((*found, *expectation_facts(body), *work_facts(Narrator(body, prose=False))))
    found += failure_facts(Narrator(body, prose=False))
    if asserted := list(asserted_facts(body)):
        return Facts((*found, *asserted))
    effects = Effects(voice)
    found += effects.facts
    if names_a_view(body):
        results = result_facts(voice, partial(view_named, voice))
        is_told = any(fact.kind == Kind.RETURNS for fact in results)
        found += results if is_told else [Fact.at(body.block, Kind.RETURNS, "the view to show")]
    else:
        found += result_facts(voice)
    found += construction_facts(voice) if body.own.kind == "constructor" else delegation_facts(voice)
    return Facts((*found, *gist_facts(Narrator(body, prose=False))), effects.whole and not _asserts(body))


def _asserts(body: Body) -> bool:
    """Elsewhere an assertion is a guard. In a test's helper it is a part of the work, and the effects leave it out."""
    calls = (name_of(node) for node in body.nodes if node.type == "method_invocation")
    return any(name.startswith("assert") for name in calls) and "junit" in body.resolver.file.text
