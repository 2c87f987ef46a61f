import pytest

from limner.engine.english.opposites import contrasts, opposed
from limner.engine.english.stems import keywords_of, rough_stem


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("the smallest price", "maximum of a list", True),
        ("wait some seconds", "sleep for millis", True),
        ("smallest and largest", "maximum of a list", False),
        ("open the gate", "close a stream", False),
    ],
)
def test_texts_that_take_different_sides(one, other, expected):
    assert opposed(set(keywords_of(one)), set(keywords_of(other))) == expected


def test_counterparts_are_contrasts_too():
    assert any(rough_stem("close") in others for _, others in contrasts(rough_stem("opening")))
    assert not list(contrasts(rough_stem("table")))


def test_a_rough_stem_joins_inflections_and_abbreviations_only():
    assert rough_stem("copies") == rough_stem("copy")
    assert rough_stem("msg") == rough_stem("messages")
    assert rough_stem("active") != rough_stem("activate")
