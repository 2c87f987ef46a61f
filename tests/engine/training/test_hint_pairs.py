"""The abstracted pairs: drawn from the wordings, and mined from comments."""

import re
from types import SimpleNamespace

from limner.engine.generate.learnt.models import PointerModel, StructureModel
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.training import pipeline
from limner.engine.training.hints.pairs import Pairs
from limner.engine.training.hints.tasks import HintGedTask, HintLpnTask
from limner.engine.training.hints.wordings import Wordings
from limner.engine.training.miners.hints import mine

COMMENTED = """class A { void f(java.util.List<String> names, int limit) {
    // clear the names beyond the limit
    if (names.size() > limit) names.clear();

    // this works round an old bug
    limit++;

    // add two more names here
    names.add("a");
    names.add("b");
} }"""


def test_wordings_have_no_blanks_but_their_meanings_and_validation_shares_none():
    for phrases in Wordings().phrases.values():
        for phrase in phrases:
            seen = {wording for pattern in phrase.seen for wording in pattern}
            assert seen.isdisjoint(phrase.unseen)
            assert set(re.findall(r"\{\w+\}", " ".join([*seen, *phrase.unseen]))) <= set(
                re.findall(r"\{\w+\}", phrase.plain)
            )


def test_only_comments_that_describe_one_statement_are_mined(jdk, jdk_index):
    project = SimpleNamespace(permissive=True, jdk=jdk, resolver=lambda file: Resolver(file, jdk_index))
    (record,) = mine(JavaFile(COMMENTED), project)
    assert record["outline"] == ["if", "xxa", "size", "gt", "limit", "xxa", "clear"]
    project.permissive = False
    assert list(mine(JavaFile(COMMENTED), project)) == []


def test_both_tasks_train_on_the_pairs_and_open_for_serving(jdk, tmp_path):
    pairs = Pairs(jdk)
    records = [*pairs.coded(4, unseen=False), *pairs.reworded(60, unseen=False)]
    for task in (HintGedTask(), HintLpnTask()):
        data = pipeline.Data(lambda split: records, "a few pairs", str(tmp_path))
        pipeline.train_and_export(pipeline.Job(task, task.presets["smoke"]), data, tmp_path)
    assert "xxa" in PointerModel(tmp_path).known
    StructureModel(tmp_path)
