"""The inner loop of MAML (Finn et al. 2017)."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor


def inner_loop(
    weights: Tensor,
    support_loss: Callable[[Tensor], Tensor],
    step_sizes: Iterable[Tensor],
    precondition: Callable[[Tensor], Tensor] = lambda gradient: gradient,
) -> Tensor:
    """Return `weights` after one gradient step on the support loss for each step size.

    The starting weights are left as they are. While gradients are enabled, the steps stay in the
    graph, so a query loss at the result yields the full second-order meta-gradient.
    """
    meta_training = torch.is_grad_enabled()
    for step_size in step_sizes:
        with torch.enable_grad():
            if not (meta_training and weights.requires_grad):
                weights = weights.detach().requires_grad_()
            loss = support_loss(weights)
            (gradient,) = torch.autograd.grad(loss, weights, create_graph=meta_training)
        weights = weights - step_size * precondition(gradient)
    return weights
