import gzip
from dataclasses import replace
from types import SimpleNamespace

import pytest

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.generate.lpn.layout import laid_out
from limner.engine.generate.lpn.model import CodeModel, Fields
from limner.engine.java.syntax import JavaFile
from limner.engine.training import pipeline
from limner.engine.training.evaluation import _card2code, _lpn_papers
from limner.engine.training.miners import bodies
from limner.engine.training.reporting.results import Markup, Request
from limner.engine.training.tasks.lpn import TASK

pytestmark = pytest.mark.usefixtures("own_cache")

SOURCE = """class Pool {
    private int size; static final long serialVersionUID = 1; static String[] names;
    Pool(int size) { this.size = size; }
    /** Adds {@code more} places. Never shrinks. */
    int grow(final @Positive int more, String... why) { /* why not */ return size += more; }
    static int count() { return names.length; }
    Object unwritten() { return null; }
    abstract void none();
    enum Kind { A; char mark; char mark() { return mark; } }
}"""


def test_the_miner_gives_each_short_body_with_its_fields():
    found = {record["name"]: record for record in bodies.mine(JavaFile(SOURCE), SimpleNamespace(permissive=True))}
    assert found.keys() == {"Pool", "grow", "count", "mark"}
    assert found["grow"] == {
        "name": "grow",
        "returns": "int",
        "parameters": ["int more", "String... why"],
        "doc": "Adds more places",
        "fields": ["int size", "String[] names"],
        "body": "return size+=more;",
    }
    assert [found[name]["fields"] for name in ("count", "mark")] == [["String[] names"], ["char mark"]]


def test_the_miner_takes_nothing_from_a_project_that_is_not_permissive():
    assert not list(bodies.mine(JavaFile(SOURCE), SimpleNamespace(permissive=False)))


def test_varied_recipes_are_still_java():
    records = list(bodies.extra())
    assert len(records) > 600
    assert [record["body"] for record in records[::23] if laid_out(record["body"]) is None] == []


def test_the_smoke_preset_learns_to_copy_a_name_that_it_never_saw(tmp_path):
    def records(split):
        for number in range(300):
            name = "".join(chr(97 + int(digit) * 2) for digit in str(number * 7919))
            yield {**Fields("echo", "int", [f"int {name}"])._asdict(), "body": f"return {name}+1;"}

    job = pipeline.Job(TASK, replace(TASK.presets["smoke"], steps=50))
    pipeline.train_and_export(job, pipeline.Data(records, "echoes"), tmp_path)
    written = CodeModel.open(tmp_path).write(Fields("echo", "int", ["int zebraCount"]), 1, Budget())
    assert written[0][0] == "return zebraCount + 1;"


def test_bleu():
    assert _card2code.bleu_tokens("aB.c_d('e')") == ["a", "B", ".", "c_d", "(", "`", "e", "`", ")"]
    assert _card2code.corpus_bleu(["a b c d e"], ["a b c d e"]) == pytest.approx(100)
    assert _card2code.corpus_bleu(["a b c d x"], ["a b c d e"]) == pytest.approx(100 * (1 / 5) ** 0.25)
    assert _card2code.corpus_bleu(["a b c d"], ["a b c d e f g h"]) == pytest.approx(100 / 2.718282, abs=1e-3)
    assert _card2code.corpus_bleu([""], ["a b c d"]) == 0


def write_lines(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode()))


def test_a_benchmark_runs_from_its_folder_and_escapes_its_text(tmp_path):
    write_lines(tmp_path / "django/all.anno.gz", [f"is self.v{n % 5} below '<b> c'," for n in range(60)])
    write_lines(tmp_path / "django/all.code.gz", [f"  if self . v{n % 5} < '<b> c' :" for n in range(60)])
    case = _card2code.load(tmp_path, "django").test[0]
    assert ([word.text for word in case.words], case.code) == (
        ["is", "self.v4", "below", "<b> c", ","],
        "if self.v4 < '<b> c' :",
    )
    request = Request(tmp_path, cpu_minutes=0.01, limit=2, pictures=True)
    table, markup = _lpn_papers.compare(tmp_path, "django", request)
    assert [row[0] for row in table.rows] == ["LPN", "Attentive sequence model", "Retrieval"]
    assert table.rows[-1][1:] == ["100.0", "100.0"]
    assert isinstance(markup, Markup)
    assert "<b>" not in markup.html


def test_a_missing_benchmark_is_named(tmp_path):
    with pytest.raises(LimnerError, match=r"dev\.in\.gz"):
        _card2code.load(tmp_path, "magic")
