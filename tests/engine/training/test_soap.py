import io

import torch
from torch import nn

from limner.engine.training.soap import Soap


def regression():
    """Its inputs are strongly correlated, which a step size for each weight cannot undo."""
    torch.manual_seed(0)
    mixing = torch.logspace(0, -2, 12)[:, None] * torch.linalg.qr(torch.randn(12, 12)).Q
    inputs = torch.randn(200, 12) @ mixing
    return nn.Linear(12, 3), inputs, inputs @ torch.randn(12, 3)


def fit(model, optimiser, inputs, outputs, steps):
    for _ in range(steps):
        batch = torch.randint(len(inputs), [8])
        optimiser.zero_grad()
        nn.functional.mse_loss(model(inputs[batch]), outputs[batch]).backward()
        optimiser.step()
    return nn.functional.mse_loss(model(inputs), outputs).item()


def test_it_fits_correlated_inputs_in_fewer_steps_than_adam():
    model, *data = regression()
    adam = fit(model, torch.optim.Adam(model.parameters(), 0.1, (0.9, 0.98)), *data, 200)
    model, *data = regression()
    assert fit(model, Soap(model.parameters(), 0.1, 0.0), *data, 200) < adam / 2


def test_without_a_side_to_rotate_it_is_adam():
    ours, theirs = (nn.Parameter(torch.linspace(-1, 1, 5)) for _ in range(2))
    for weight, optimiser in ((ours, Soap([ours], 0.1, 0.5)), (theirs, torch.optim.Adam([theirs], 0.1, (0.9, 0.98)))):
        for _ in range(25):
            optimiser.zero_grad()
            (weight - 3).square().sum().backward()
            optimiser.step()
    torch.testing.assert_close(ours, theirs)


def test_a_resumed_run_repeats_an_unbroken_one():
    model, *data = regression()
    unbroken = fit(model, Soap(model.parameters(), 0.1, 0.1), *data, 30)
    model, *data = regression()
    first, second, saved = Soap(model.parameters(), 0.1, 0.1), Soap(model.parameters(), 0.1, 0.1), io.BytesIO()
    fit(model, first, *data, 12)
    torch.save(first.state_dict(), saved)
    second.load_state_dict(torch.load(io.BytesIO(saved.getvalue()), weights_only=True))
    assert fit(model, second, *data, 18) == unbroken
