"""Turns the detector's and the typer's evidence into the probability that an entity is right."""

import torch
from torch import Tensor, nn

from .typer import LABEL_TRAITS, TyperWeights, Typing, silent_network

EVIDENCE = 9


class Confidence(nn.Module):
    """A learned correction to the product of the detector's and the typer's probabilities.

    It also reads the label's traits, so the operating point moves with the support set.
    """

    def __init__(self, hidden: int = 32) -> None:
        super().__init__()
        self.network = silent_network(EVIDENCE + LABEL_TRAITS, hidden, 1)

    def forward(
        self, spans: Tensor, detected: Tensor, typing: Typing, weights: TyperWeights
    ) -> tuple[Tensor, Tensor]:
        """Return each span's best label [S], and the logit [S] that span and label are right."""
        best, labels = typing.logits[:, :-1].max(1)
        rows = torch.arange(len(spans), device=spans.device)
        among_labels = (best - typing.logits[:, :-1].logsumexp(1)).exp()
        evidence = torch.stack(
            [
                detected.logit(1e-4) / 2,
                detected,
                (best - typing.logits[:, -1]).clamp(-12, 12) / 3,
                among_labels,
                3 * typing.prototype_cosines[rows, labels],
                3 * typing.name_cosines[rows, labels],
                3 * typing.corrections[rows, labels],
                3 * typing.corrections[:, -1],
                1 / (spans[:, 1] - spans[:, 0]),
            ],
            1,
        )
        inputs = torch.cat([evidence, weights.traits[labels]], 1).detach()
        product = (detected * among_labels).detach().logit(1e-4)
        return labels, product + self.network(inputs)[:, 0]
