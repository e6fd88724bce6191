"""Differentiable ridge regression (Bertinetto et al. 2019), factorised once for many solves."""

import torch
from torch import Tensor

from .words import BLOCK


class Ridge:
    """Solves with `XᵀWX + λI` for X [n, d]: in the dual if n < d, otherwise in the primal.

    W is diagonal, and holds a positive weight [n, 1] for each row.
    """

    def __init__(self, inputs: Tensor, strength: Tensor, weights: Tensor | None = None) -> None:
        self.inputs, self.strength = inputs, strength
        self.weights = inputs.new_ones(len(inputs), 1) if weights is None else weights
        self.dual = inputs.shape[0] < inputs.shape[1]
        if self.dual:
            system = inputs @ inputs.T + (strength / self.weights[:, 0]).diag()
        else:
            system = strength.expand(inputs.shape[1]).diag()
            for rows, own in zip(inputs.split(BLOCK), self.weights.split(BLOCK), strict=True):
                system = system + rows.T @ (own * rows)
        self.factor = torch.linalg.cholesky(system)

    def fit(self, targets: Tensor) -> Tensor:
        """Return the coefficients [d, k] that map the inputs to `targets` [n, k]."""
        if self.dual:
            return self.inputs.T @ torch.cholesky_solve(targets, self.factor)
        return self.solve(self.inputs.T @ (self.weights * targets))

    def solve(self, values: Tensor) -> Tensor:
        """Return `(XᵀWX + λI)⁻¹ values` for values [d, k]."""
        if self.dual:  # The Woodbury identity.
            return (values - self.fit(self.inputs @ values)) / self.strength
        return torch.cholesky_solve(values, self.factor)
