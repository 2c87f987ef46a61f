import itertools
import math

import numpy as np
import pytest
import torch

from limner.engine.budget import Budget
from limner.engine.decoding.lpn.compression import END
from limner.engine.decoding.lpn.lattice import Lattice
from limner.engine.decoding.lpn.lexicon import Word, letters_of
from limner.engine.decoding.lpn.network import Network
from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.models.lpn import batch_of, marginal
from limner.engine.training.export import export_model, load_model
from limner.engine.training.tasks.lpn import PredictorTask

# A singular field, a text field whose words overlap and repeat, and a third field that is absent.
WORDS = [Word("ab", 0), Word("a", 1), Word("ba", 1, 3), Word("ab", 1), Word("aba", 1)]


def exported(folder, units=(), **changes):
    """A small network with random weights that writes little but `a` and `b`, in torch and as it is served."""
    task, config = PredictorTask(), {"fields": 3, "size": 16, "letter_size": 8, "decoder_size": 12, **changes}
    vocabularies = {"words": Vocabulary(["a"]), "units": Vocabulary(units)}
    torch.manual_seed(0)
    model = task.model(vocabularies, config)
    with torch.no_grad():
        model.symbol_bias[1:256] = -40
        model.symbol_bias[[ord("a"), ord("b")]] = 0
        model.symbol_bias[END] = 3
    stored = export_model(folder / "lpn", task, model, vocabularies, config)
    return load_model(task, stored), Network(stored)


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return exported(tmp_path_factory.mktemp("plain"))


def batch(network, cases):
    lexicon = network.lexicon
    return batch_of(
        [letters_of(words) for words, _ in cases],
        [lexicon.source(words) for words, _ in cases],
        [lexicon.target(words, code) for words, code in cases],
    )


@torch.no_grad()
def after(model, network, text):
    """The probability of each segment after `text`, worked out with no lattice."""
    encoded = model.encode(*batch(network, [(WORDS, text)])[:3])
    width = encoded[0].shape[1]
    prefixes = [text[:end] for end in range(len(text) + 1)]
    echo, written = (
        torch.tensor([[[float(holds(prefix, word.text)) for word in WORDS] + [0] * (width - 5) for prefix in prefixes]])
        for holds in (str.endswith, str.__contains__)
    )
    symbols, copies, _ = model.decode(encoded, torch.tensor([[END, *text.encode()]]), echo, written)
    return symbols[0, -1].double().exp(), copies[0, -1, : len(WORDS)].double().exp()


def enumerated(model, network, code):
    """The probability of every path that writes `code`."""
    steps = [after(model, network, code[:end]) for end in range(len(code) + 1)]

    def paths(at):
        symbols, copies = steps[at]
        if at == len(code):
            return [float(symbols[END])]
        segments = [(1, symbols[ord(code[at])])]
        segments += [(len(word.text), chance) for word, chance in zip(WORDS, copies) if code.startswith(word.text, at)]
        return [float(chance) * rest for length, chance in segments for rest in paths(at + length)]

    return paths(0)


def test_the_predictors_form_one_distribution(pair):
    symbols, copies = after(*pair, "ab")
    assert float(symbols.sum() + copies.sum()) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("code", "count"), [("", 1), ("b", 1), ("ab", 4), ("ababa", 53)])
def test_the_marginal_is_the_sum_over_every_path(pair, code, count):
    model, network = pair
    paths = enumerated(model, network, code)
    assert len(paths) == count
    assert model(batch(network, [(WORDS, code)])).item() == pytest.approx(math.log(sum(paths)), abs=1e-4)


def test_padding_changes_nothing(pair):
    model, network = pair
    cases = [(WORDS, "ab"), (WORDS[:2], "abababbab"), ([Word("b", 2)] * 13, "b")]
    alone = [model(batch(network, [case])).item() for case in cases]
    assert model(batch(network, cases)).tolist() == pytest.approx(alone, abs=1e-4)


def test_the_gradient_is_that_of_the_marginal(pair):
    lattice = Lattice([pair[1].lexicon.target(WORDS, code) for code in ("ababa", "ba")])
    torch.manual_seed(0)
    shapes = (lattice.symbols.shape, lattice.rows.shape)
    weights = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
    assert torch.autograd.gradcheck(lambda *edges: marginal(lattice, *edges), weights)


@pytest.mark.parametrize("changes", [{"units": ["ab", "a b"]}, {"copies": False}])
def test_the_export_agrees_with_torch(tmp_path, changes):
    model, network = exported(tmp_path, **changes)
    codes = ["", "ab", "a baba b", "ab", "b" * 40]
    for words in (WORDS, WORDS[:1], WORDS * 4):
        expected = model(batch(network, [(words, code) for code in codes])).tolist()
        assert network.score(words, codes) == pytest.approx(expected, abs=1e-3)


def test_search_finds_what_brute_force_finds(pair):
    network = pair[1]
    codes = ["".join(letters) for length in range(8) for letters in itertools.product("ab", repeat=length)]
    best = sorted(zip(codes, network.score(WORDS, codes)), key=lambda found: -found[1])[:10]
    found = network.write(WORDS, 128, 8, Budget())[:10]
    assert [code for code, _ in found] == [code for code, _ in best]
    assert [score for _, score in found] == pytest.approx([score for _, score in best], abs=1e-4)


def test_a_length_bonus_finds_what_brute_force_finds_with_it(pair):
    network, bonus = pair[1], 3.0
    codes = ["".join(letters) for length in range(6) for letters in itertools.product("ab", repeat=length)]
    best = sorted(zip(codes, network.score(WORDS, codes)), key=lambda found: -found[1] - bonus * len(found[0]))[:3]
    found = network.write(WORDS, 64, 6, Budget(), bonus=bonus)[:3]
    assert [code for code, _ in found] == [code for code, _ in best]
    assert [score for _, score in found] == pytest.approx([score for _, score in best], abs=1e-4)
    narrow, plain = (network.write(WORDS, 2, 6, Budget(), bonus=each)[0][0] for each in (bonus, 0))
    assert len(narrow) > len(plain)


def test_a_narrow_beam_still_merges_every_path_of_what_it_finds(pair):
    network = pair[1]
    codes, scores = zip(*network.write(WORDS, 3, 30, Budget(), prefix="ababa"))
    assert all(code.startswith("ababa") for code in codes)
    assert scores == pytest.approx(network.score(WORDS, codes), abs=1e-4)


def test_a_prefix_may_end_inside_a_unit(tmp_path):
    network = exported(tmp_path, units=["a;b"])[1]
    assert network.write(WORDS, 4, 10, Budget(), prefix="a;")[0][0].startswith("a;b")


def test_a_spent_budget_ends_the_search(pair):
    assert pair[1].write(WORDS, 4, 10, Budget(0)) == []


def test_the_best_path_is_the_likeliest_of_all(pair):
    network = pair[1]
    lattice = Lattice([network.lexicon.target(WORDS, "aba")])
    copied = np.where(lattice.words == 2, -1.0, -9.0)
    assert lattice.best_path(np.full((1, 4), -2.0), copied, 0) == [(0, 1, None), (1, 3, 2)]
    assert "".join(text for text, _ in network.explain(WORDS, "abbaba")) == "abbaba"
