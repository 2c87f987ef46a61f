"""The matcher, with its shortcuts, against trying every way to cut a span."""

from itertools import combinations_with_replacement, pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.generate.compose.patterns import Rule

WORDS = ("a", "b", "c")
SPANS = [span for length in range(5) for span in product(WORDS, repeat=length)]
# The phrases that an element allows, or None for a hole; whether it is optional; whether it has a name.
ELEMENTS = st.tuples(
    st.none() | st.lists(st.sampled_from([span for span in SPANS if 0 < len(span) < 3]), min_size=1, unique=True),
    st.booleans(),
    st.booleans(),
)


def written(name, phrases, is_optional, is_named):
    if phrases is None:
        return f"<{name}{'?' * is_optional}>"
    text = f"{name}=" * is_named + "|".join(map("_".join, phrases))
    return f"[{text}]" if is_optional else text


def by_brute_force(elements, span):
    for cuts in combinations_with_replacement(range(len(span) + 1), len(elements) - 1):
        parts = list(zip("wxyz", elements, (span[start:end] for start, end in pairwise((0, *cuts, len(span))))))
        if all((not phrases or part in phrases) if part else optional for _, (phrases, optional, _), part in parts):
            yield [(name, part) for name, (phrases, _, is_named), part in parts if is_named or not phrases]


@given(st.lists(ELEMENTS, min_size=1, max_size=4))
def test_a_rule_finds_every_match_and_no_other(elements):
    rule = Rule(" ".join(written(name, *element) for name, element in zip("wxyz", elements)), list)
    for span in SPANS:
        expected = sorted(by_brute_force(elements, span))
        assert sorted(sorted(match.items()) for match in rule.matches(span)) == expected
        assert rule.could_match(set(span)) or not expected


@pytest.mark.parametrize(
    ("verb", "forms"),
    [("sort", "sorts sorted sorting"), ("save", "saves saved saving"), ("drop", "dropped"), ("copy", "copies copied")],
)
def test_a_tilde_allows_any_inflection(verb, forms):
    rule = Rule(f"{verb}~_out", list)
    assert all(rule.matches((form, "out")) for form in (verb, *forms.split()))
    assert not rule.matches((f"{verb}er", "out"))
