import numpy as np
import pytest

from limner.engine.budget import Budget
from limner.engine.complete.guesser import LineGuesser, Parts
from limner.engine.complete.mixer import Mixture
from limner.engine.complete.prompt import Prompt, Prompter
from limner.engine.complete.ranker.predictor import Predictor
from limner.engine.complete.ranker.weights import shipped_scorer
from limner.engine.implement.sources.continuations import write_bodies
from limner.engine.lm.search import search
from limner.engine.lm.tokens import Tokens
from tests.engine.complete.typist import repeated, typing
from tests.engine.lm.tiny_llama import FILL_MARKS, write_tokenizer

FILLER = "".join(f"        int local{n} = {n};\n" for n in range(120))
MEMBERS = "    /** A long comment. */\n    private final int limit = 3;\n    int nameLength(String of) { return 0; }\n"


@pytest.fixture(scope="module")
def tokens(tiny_model):
    return Tokens(tiny_model / "tokenizer.json")


def test_only_the_methods_own_doc_comment_is_kept(project, tokens):
    doc = "    /**\n     * Greets\n     * a guest.\n     * @param name who\n     */\n"
    observer, _ = project().observer(typing("$0", members=MEMBERS + doc))
    text = tokens.decode(Prompter(observer.context, tokens, 4000).lasting)
    assert text.endswith("\n    /** Greets a guest. */\n    void run(String name) {") and "long comment" not in text


def test_the_start_of_the_window_moves_seldom(project, tokens):
    session, lines = project(), FILLER.splitlines(keepends=True)
    sites = [session.observer(typing("".join(lines[:count]) + "$0"))[0].context for count in range(80, 110)]
    assert len({tuple(Prompter(context, tokens, 4000).lasting[:80]) for context in sites}) <= 3


def test_the_prompt_only_grows_while_a_short_method_is_written(project, tokens):
    session, lines = project(), FILLER.splitlines(keepends=True)
    sites = [session.observer(typing("".join(lines[:count]) + "$0", members=MEMBERS * 30))[0] for count in range(9)]
    texts = [tokens.decode(Prompter(site.context, tokens, 4000).lasting) for site in sites]
    assert all(later.startswith(texts[0]) for later in texts) and len(texts[0]) < 700


def test_filling_in_the_middle_leaves_the_typed_line_last(project, tmp_path):
    write_tokenizer(tmp_path, FILL_MARKS)
    tokens = Tokens(tmp_path / "tokenizer.json")
    observer, typed = project().observer(typing("int first;\nint x = $0\nint last;"))
    prompt = Prompter(observer.context, tokens, 600).prompt(typed).tokens
    prefix, suffix, middle = map(prompt.index, tokens.fill_marks)
    assert tokens.decode(prompt[prefix:suffix]).endswith("int first;")
    assert tokens.decode(prompt[suffix:middle]).startswith("\nint last;")
    assert tokens.decode(prompt[middle:]) == "\nint x ="


@pytest.mark.parametrize(("typed", "healed"), [("String getNa", b"Na"), ("x = ", b" "), ("f(x)", b")"), ("f(7", b"")])
def test_a_cut_token_is_taken_back(project, tokens, typed, healed):
    prompt = Prompter(project().observer(typing("$0"))[0].context, tokens, 600).prompt(typed)
    assert prompt.healed.endswith(healed) and bool(prompt.healed) == bool(healed)
    assert (tokens.decode(prompt.tokens) + prompt.healed.decode()).endswith(" " + typed)


class Scripted:
    """A model that wants to write one of `texts`, the earlier the more."""

    capacity = 1000

    start = 1

    def __init__(self, tokens, *texts, gap=1):
        self.tokens, self.written, self.texts, self.gap = tokens, texts, [tokens.encode(text) for text in texts], gap

    def logits(self, tokens, count, budget):
        rows = np.zeros((count, len(self.tokens.pieces)), np.float32)
        for row, end in zip(rows, range(len(tokens) - count + 1, len(tokens) + 1)):
            for rank, text in reversed(list(enumerate(self.texts))):
                if text[: end - self.start] == tokens[self.start : end] and end - self.start < len(text):
                    row[text[end - self.start]] = 20 - rank * self.gap
        return rows


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [("String name", "trim();"), ("Unknown name", "frobnicate();")],
    ids=["known", "unknown"],
)
def test_types_veto_the_models_favourite(project, tokens, parameters, expected):
    observer, typed = project().observer(typing("name.$0", parameters))
    guide = Mixture(tokens, Predictor(observer, shipped_scorer("ranker")), None, typed, b"", drafts=False)
    found = next(search(Scripted(tokens, "frobnicate();", "trim();"), [0], guide, Budget(), width=3))
    assert guide.text(found.tokens) == expected


def test_the_workspace_tips_a_close_call(project, tokens):
    observer, typed = project({"Habit.java": repeated("name.strip();")}).observer(typing("name.$0"))
    guide = Mixture(tokens, Predictor(observer, shipped_scorer("ranker")), shipped_scorer("mixer"), typed, b"")
    found = next(search(Scripted(tokens, "length();", "strip();"), [0], guide, Budget()))
    assert guide.text(found.tokens) == "strip();"


def test_bodies_end_at_the_methods_brace(tokens):
    first, second = 'names(() -> {\n            b("}");\n        });\n    }\n    int other;', "return a;\n    }"
    model = Scripted(tokens, " " + first, " " + second)
    bodies = write_bodies(model, Prompt([0], b" "), Budget())
    assert [body.code for body in bodies] == ['names(()->{b("}");});', "return a;"]


def test_a_guess_may_stop_where_the_model_stops_being_sure(project, tokens):
    observer, typed = project().observer(typing("name.$0"))
    guesser = LineGuesser(observer.context, shipped_scorer("ranker"), Parts(workspace=False))
    model = Scripted(tokens, "substring(1);", "substring(2);", "substring(3);", "substring(4);", gap=0)
    model.start = len(guesser.prompter(model).prompt(typed).tokens)
    model.texts = [tokens.encode(guesser.prompter(model).prompt(typed).healed.decode() + t) for t in model.written]
    stops, is_whole = guesser.mixed_stops(model, shipped_scorer("mixer"), typed, Budget())
    assert [stop.text for stop in stops] == ["substring", "substring("] and not is_whole
    assert all(stop.probability > 0.99 for stop in stops)
