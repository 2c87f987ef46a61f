import itertools

import numpy as np
import pytest

from limner.engine.budget import Budget, CancelledError
from limner.engine.decoding.beam import beam_search, length_divisor

END, SYMBOLS, LONGEST = 0, 3, 4


def tiny_model(seed):
    """The next symbol depends on the last one and on the sum of those before, which the state carries."""
    table = np.log(np.random.default_rng(seed).dirichlet(np.ones(SYMBOLS), (SYMBOLS, 16)))
    return table, lambda prefixes, state: (table[prefixes[:, -1], state[0]], (state[0] + prefixes[:, -1],))


def search(step, **options):
    return beam_search(step, [1], (np.zeros(1, int),), end=END, max_length=LONGEST, **options)


@pytest.mark.parametrize("penalty", [0.0, 0.6, 2.0])
@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_ranks_as_brute_force_does(seed, penalty):
    table, step = tiny_model(seed)
    scores = {}
    for length in range(LONGEST):
        for symbols in itertools.product((1, 2), repeat=length):
            whole = (1, *symbols, END)
            total = sum(table[whole[at], sum(whole[:at]), whole[at + 1]] for at in range(length + 1))
            scores[symbols] = total / length_divisor(length + 1, penalty)
    found = search(step, width=12, length_penalty=penalty)
    assert [hypothesis.symbols for hypothesis in found] == sorted(scores, key=scores.get, reverse=True)[:12]
    assert [hypothesis.score for hypothesis in found] == pytest.approx([scores[h.symbols] for h in found])


def test_forbidden_symbols_are_never_written():
    _, step = tiny_model(0)

    def without_two(prefixes, state):
        scores, state = step(prefixes, state)
        return np.where(np.arange(SYMBOLS) == 2, -np.inf, scores), state

    assert {hypothesis.symbols for hypothesis in search(without_two, width=9)} == {(), (1,), (1, 1), (1, 1, 1)}


def test_a_deadline_returns_and_a_cancellation_raises():
    _, step = tiny_model(0)
    budget = Budget(0)
    assert search(step, width=2, budget=budget) == []
    budget.cancelled.set()
    with pytest.raises(CancelledError):
        search(step, width=2, budget=budget)
