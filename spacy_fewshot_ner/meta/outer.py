"""The outer loop's optimizer, and its state on disk."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..data.episodes import Pool
from . import storage
from .trainee import Trainee

# Tensors this small are temperatures, step sizes and the like, which must move far.
SMALL = 600


@dataclass(frozen=True)
class OuterRates:
    """AdamW's peak learning rates, and the share of the budget spent warming up."""

    adapters: float = 4e-4
    heads: float = 3e-4
    scalars: float = 5e-3
    weight_decay: float = 0.05
    warm_up: float = 0.02


class OuterLoop:
    def __init__(self, trainee: Trainee, rates: OuterRates) -> None:
        self.trainee = trainee
        self.rates = rates
        heads = list(trainee.learner.parameters())
        groups = [
            (list(trainee.encoder.adapters().values()), rates.adapters, rates.weight_decay),
            ([p for p in heads if p.numel() > SMALL], rates.heads, rates.weight_decay),
            ([p for p in heads if p.numel() <= SMALL], rates.scalars, 0.0),
        ]
        self.parameters = [parameter for group, _, _ in groups for parameter in group]
        self.optimizer = torch.optim.AdamW(
            [{"params": p, "peak": peak, "weight_decay": decay} for p, peak, decay in groups],
            betas=(0.9, 0.99),
            fused=True,
        )

    def step(self, pool: Pool, progress: float) -> float:
        """Update the meta-learned weights on a pool's episodes, and return the loss.

        `progress` is the share of the budget that is spent, which sets the learning rates.
        """
        loss = self.trainee.loss(pool)
        self.optimizer.zero_grad()
        loss.backward()
        if torch.nn.utils.clip_grad_norm_(self.parameters, 1.0).isfinite():
            decayed = 1 - progress
            warming = progress < self.rates.warm_up
            share = min(progress / self.rates.warm_up, decayed) if warming else decayed
            for group in self.optimizer.param_groups:
                group["lr"] = group["peak"] * share
            self.optimizer.step()
        return loss.item()

    def state(self) -> dict[str, Tensor]:
        tensors = storage.prefixed("learned", self.trainee.learned())
        for n, moments in self.optimizer.state_dict()["state"].items():
            tensors |= storage.prefixed(f"optimizer.{n}", moments)
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        self.trainee.load_state_dict(storage.under("learned", tensors), strict=False)
        moments = {n: storage.under(f"optimizer.{n}", tensors) for n in range(len(self.parameters))}
        saved = {n: own for n, own in moments.items() if own}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": saved})
