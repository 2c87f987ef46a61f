"""Which sources are asked and what is offered, with sources that say what the test wants."""

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator
from limner.engine.generate.request import Candidate, not_understood
from limner.engine.generate.sources import Source
from limner.engine.java.syntax import JavaFile
from limner.engine.workspace import Workspace

TEXT = "class A { boolean f(java.io.File old) {\n/// delete the old one\n} }"


@pytest.fixture(scope="module")
def answer(tmp_path_factory, jdk, compiler):
    workspace = Workspace([root := tmp_path_factory.mktemp("empty")], jdk)
    workspace.load()
    generator = Generator(workspace, compiler)

    def ask(*proposals, seconds=60):
        """Each argument is what one source proposes."""
        generator.sources = [Source(0, "", lambda *_, found=found: found, None) for found in proposals]
        suggestions, reason = generator.suggest(JavaFile(TEXT, root / "A.java"), TEXT.index("///"), Budget(seconds))
        return [suggestion.code for suggestion in suggestions] or reason

    return ask


def said(value, chance, *unexplained):
    return Candidate(f"return {value};", "test", chance, unexplained)


def test_the_likely_ones_of_all_sources_are_offered_by_chance(answer):
    assert answer([said("true", 0.6), said("1 > 2", 0.3)], [said("false", 0.7)]) == ["return false;", "return true;"]


def test_a_sure_candidate_ends_the_search_once_it_has_compiled(answer):
    assert answer([said("true", 0.9)], [said("false", 0.99)]) == ["return true;"]
    assert answer([said("1", 0.9)], [said("false", 0.6)]) == ["return false;"]


def test_code_that_deletes_has_to_account_for_every_word(answer):
    assert answer([said("old.delete()", 0.9)]) == ["return old.delete();"]
    assert answer([said("old.delete()", 0.9, "one")]).endswith("Not understood: \u201cone\u201d.")


def test_silence_has_a_reason(answer):
    assert answer([not_understood("a", ["old", "one"])], [said("true", 0.1, "old")]).endswith(": \u201cold\u201d.")
    assert "compiles" in answer([said("1", 0.9)])
    assert "Time ran out" in answer([said("true", 0.9)], seconds=0)
