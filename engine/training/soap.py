"""SOAP (Vyas et al., 2024): AdamW, run in the eigenbasis of each matrix's gradient covariance.

A step costs a few small matrix products more than AdamW's and achieves far more, which is what counts when a CPU has
time for only a few thousand steps.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_BETAS = (0.9, 0.98)
_EPSILON = 1e-8
_REFRESH_STEPS = 20
# A longer side is left as it is. The inputs' side gains more from being rotated, so it may cost more.
_MOST_OUTPUTS, _MOST_INPUTS = 256, 768

Sides = list[Tensor | None]  # one square matrix for the rows and one for the columns


class Soap(torch.optim.Optimizer):
    """Vectors get plain Adam, without weight decay."""

    def __init__(self, parameters: Iterable[Tensor], learning_rate: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": learning_rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    if weight.dim() > 1:
                        weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.sub_(_direction(weight.grad, self.state[weight]), alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    if not state:
        limits = zip(gradient.shape, (_MOST_OUTPUTS, _MOST_INPUTS)) if gradient.dim() == 2 else ()
        sizes = [size if size <= limit else 0 for size, limit in limits] or [0, 0]
        state["covariances"] = [gradient.new_zeros(size, size) if size else None for size in sizes]
        state["bases"] = [torch.eye(size, device=gradient.device) if size else None for size in sizes]
        state.update(steps=0, mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
    state["steps"] = steps = state["steps"] + 1

    rotated = _rotated(gradient, state["bases"])
    state["mean"].lerp_(rotated, 1 - _BETAS[0])
    state["square"].mul_(_BETAS[1]).addcmul_(rotated, rotated, value=1 - _BETAS[1])
    correction = (1 - _BETAS[1] ** steps) ** 0.5 / (1 - _BETAS[0] ** steps)
    direction = _restored(state["mean"] / state["square"].sqrt().add_(_EPSILON), state["bases"]).mul_(correction)

    for side, covariance in enumerate(state["covariances"]):
        if covariance is not None:
            rows = gradient.T if side else gradient
            covariance.addmm_(rows, rows.T, beta=_BETAS[1], alpha=1 - _BETAS[1])
    if steps % _REFRESH_STEPS == 0 or steps in (2, 5, 10):
        _refresh(state)
    return direction


def _refresh(state: dict[str, Any]) -> None:
    """One step of power iteration towards each covariance's eigenvectors. Adam's moments move along with the basis."""
    turns: Sides = [None, None]
    for side, (covariance, basis) in enumerate(zip(state["covariances"], state["bases"])):
        if covariance is not None:
            stretched = covariance @ basis
            order = (basis * stretched).sum(0).argsort(descending=True)
            # QR is slow or missing on accelerators, for matrices as small as these.
            state["bases"][side] = fresh = torch.linalg.qr(stretched[:, order].cpu()).Q.to(basis.device).contiguous()
            turns[side] = basis.T @ fresh
    state["mean"] = _rotated(state["mean"], turns)
    state["square"] = _rotated(state["square"], [None if turn is None else turn.square() for turn in turns])


def _rotated(matrix: Tensor, bases: Sides) -> Tensor:
    rows, columns = bases
    matrix = matrix if rows is None else rows.T @ matrix
    return matrix if columns is None else matrix @ columns


def _restored(matrix: Tensor, bases: Sides) -> Tensor:
    return _rotated(matrix, [None if basis is None else basis.T for basis in bases])
