"""Differentiable ridge regression (Bertinetto et al. 2019), factorised once for many solves."""

import torch
from torch import Tensor


class Ridge:
    """Solves with `XᵀX + λI` for X [n, d]: in the dual if n < d, otherwise in the primal."""

    def __init__(self, inputs: Tensor, strength: Tensor) -> None:
        self.inputs = inputs
        self.strength = strength
        self.dual = inputs.shape[0] < inputs.shape[1]
        gram = inputs @ inputs.T if self.dual else inputs.T @ inputs
        identity = torch.eye(len(gram), dtype=gram.dtype, device=gram.device)
        self.factor = torch.linalg.cholesky(gram + strength * identity)

    def fit(self, targets: Tensor) -> Tensor:
        """Return the weights [d, k] that map the inputs to `targets` [n, k]."""
        if self.dual:
            return self.inputs.T @ torch.cholesky_solve(targets, self.factor)
        return self.solve(self.inputs.T @ targets)

    def solve(self, values: Tensor) -> Tensor:
        """Return `(XᵀX + λI)⁻¹ values` for values [d, k]."""
        if self.dual:  # The Woodbury identity.
            return (values - self.fit(self.inputs @ values)) / self.strength
        return torch.cholesky_solve(values, self.factor)
