"""The MAML-ProtoNet entity typer (Ma et al. 2022, section 3.2)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .maml import inner_loop
from .ridge import Ridge
from .words import Words

LABEL_TRAITS = 6
# The gradient for one dimension of a unit vector is tiny.
STEP_SCALE = 30.0


class TyperWeights(NamedTuple):
    """The typer's task weights, for C labels and span vectors of d dimensions."""

    scale: Tensor  # [d] the adapted embedding space
    prototypes: Tensor  # [C, d] in that space
    names: Tensor  # [C, width] the labels' names; zeros where a name says nothing
    traits: Tensor  # [C, LABEL_TRAITS] how far each prototype and name can be trusted
    correction: Tensor  # [d, C + 1]


class Typing(NamedTuple):
    """The typer's view of S spans. Column C stands for "none of these labels"."""

    logits: Tensor  # [S, C + 1]
    prototype_cosines: Tensor  # [S, C]
    name_cosines: Tensor  # [S, C]
    corrections: Tensor  # [S, C + 1]


class EntityTyper(nn.Module):
    """Types a span by its nearest prototype, and rejects one that is far from them all."""

    def __init__(self, width: int, context: int, hidden: int, inner_steps: int) -> None:
        super().__init__()
        self.width = width
        self.edges = nn.ModuleList(nn.Linear(width, context, bias=False) for _ in range(4))
        self.log_gains = nn.Parameter(torch.tensor([1.0, 0.3, 0.4, 0.25, 0.25]).log())
        self.log_scale = nn.Parameter(torch.zeros(width + 4 * context))
        self.log_step_sizes = nn.Parameter(torch.ones(inner_steps))
        self.name_shift = silent_network(width, hidden // 2, width)
        self.trust = silent_network(LABEL_TRAITS, 16, 3)
        self.rejection = silent_network(width + 4 * context, hidden // 2, 1)
        self.log_temperatures = nn.Parameter(torch.tensor([7.0, 6.0, 5.0, 5.0]).log())
        self.rejection_level = nn.Parameter(torch.tensor(4.0))
        self.log_ridges = nn.Parameter(torch.tensor([0.3, 0.3]).log())
        self.prior_share = nn.Parameter(torch.tensor(0.0))

    def features(self, words: Words, spans: Tensor) -> Tensor:
        """Return unit vectors [S, d]: a span's mean, its end words and the words beside it."""
        first, last = spans[:, 0], spans[:, 1] - 1
        edges = (
            words.vectors.index_select(0, first),
            words.vectors.index_select(0, last),
            words.beside(first, -1),
            words.beside(last, 1),
        )
        parts = [words.mean(spans), *(f(x) for f, x in zip(self.edges, edges, strict=True))]
        gains = self.log_gains.exp()
        joined = torch.cat([g * F.normalize(p) for g, p in zip(gains, parts, strict=True)], 1)
        return F.normalize(joined)

    def name_vectors(self, names: Sequence[Tensor]) -> Tensor:
        """Return unit vectors [C, width] from each name's word vectors; zeros if it has none."""
        plain = F.normalize(torch.stack([words.sum(0) for words in names])) * self.width**0.5
        return F.normalize(plain + self.name_shift(plain)) * plain.any(1, keepdim=True)

    def adapt(self, features: Tensor, labels: Tensor, names: Tensor) -> TyperWeights:
        """Return the task weights for support spans, their labels [S] and name vectors [C, width].

        A span with label C is a near miss, which is no entity. Gradient steps stretch the
        embedding space to separate the prototypes; ridge solves then fit what is still wrong.
        """
        targets = F.one_hot(labels, len(names) + 1).to(features)
        members = targets[:, :-1]
        counts = members.sum(0)
        means = members.T @ features / counts[:, None]
        named = names.any(1)
        traits = torch.stack(
            [
                1 / counts,
                counts.clamp(max=30).log() / 3,
                torch.full_like(counts, 1 / len(counts)),
                means.norm(dim=1),
                named.to(counts),
                (F.normalize(means[:, : self.width]) * names).sum(1),
            ],
            1,
        )
        no_correction = features.new_zeros(features.shape[1], len(names) + 1)

        def prototypes_in(scale: Tensor) -> TyperWeights:
            return TyperWeights(scale, F.normalize(means * scale), names, traits, no_correction)

        rejection = self.rejection_logits(features)
        scale = inner_loop(
            self.log_scale.exp(),
            lambda s: F.cross_entropy(self(features, prototypes_in(s), rejection).logits, labels),
            STEP_SCALE * self.log_step_sizes.exp(),
        )
        weights = prototypes_in(scale)
        label_ridge, none_ridge = self.log_ridges.exp()

        # Near misses have a label's words and the wrong edges, so they would blur the labels.
        gold = labels < len(names)
        prior = self(features, weights, rejection).logits[gold, :-1].softmax(1)
        residual = members[gold] - self.prior_share.sigmoid() * prior
        between_labels = Ridge(features[gold], label_ridge).fit(residual)
        weights = weights._replace(correction=F.pad(between_labels, (0, 1)))

        residual = (targets - self(features, weights, rejection).logits.softmax(1))[:, -1:]
        against_none = Ridge(features, none_ridge).fit(residual)
        return weights._replace(correction=torch.cat([between_labels, against_none], 1))

    def rejection_logits(self, features: Tensor) -> Tensor:
        """Return [S, 1]: the logit that some label must beat, higher for an ill-formed span."""
        return self.rejection_level + self.rejection(features * features.shape[1] ** 0.5)

    def forward(
        self, features: Tensor, weights: TyperWeights, rejection: Tensor | None = None
    ) -> Typing:
        if rejection is None:
            rejection = self.rejection_logits(features)
        prototype_cosines = F.normalize(features * weights.scale) @ weights.prototypes.T
        name_cosines = F.normalize(features[:, : self.width]) @ weights.names.T
        corrections = features @ weights.correction
        by_prototype, by_name, by_label_ridge, by_none_ridge = self.log_temperatures.exp()
        prototype_trust, name_trust, bias = self.trust(weights.traits).T
        label_logits = (
            by_prototype * prototype_trust.exp() * prototype_cosines
            + by_name * name_trust.exp() * name_cosines
            + by_label_ridge * corrections[:, :-1]
            + bias
        )
        logits = torch.cat([label_logits, rejection + by_none_ridge * corrections[:, -1:]], 1)
        return Typing(logits, prototype_cosines, name_cosines, corrections)


def silent_network(inputs: int, hidden: int, outputs: int) -> nn.Module:
    """Return a two-layer network whose output starts at zero."""
    last = nn.Linear(hidden, outputs)
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), last)
