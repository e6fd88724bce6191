"""The MAML span detector (Ma et al. 2022, section 3.1)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .decoding import OUTSIDE, TAGS
from .maml import inner_loop
from .ridge import Ridge
from .words import Words, in_blocks

SUPPORT_MAX_WEIGHT = 5.0
QUERY_MAX_WEIGHT = 2.0
# A text longer than this many words counts as several sentences in the loss.
SENTENCE_WORDS = 64
# Features have about unit length, so useful weights are far larger than the outer loop's steps.
WEIGHT_SCALE = 5.0


class SpanDetector(nn.Module):
    """Tags each word B, I, O, E or S with a linear layer, whose weights are the task weights."""

    def __init__(self, width: int, context: int, hidden: int, inner_steps: int) -> None:
        super().__init__()
        self.before = nn.Linear(width, context, bias=False)
        self.after = nn.Linear(width, context, bias=False)
        self.hidden = nn.Linear(width + 2 * context, hidden)
        self.log_gains = nn.Parameter(torch.tensor([1.0, 0.5, 0.5, 0.5, 0.3]).log())
        initial = torch.zeros(width + 2 * context + hidden + 1, len(TAGS))
        initial[-1, OUTSIDE] = 2.0
        self.initial = nn.Parameter(initial)
        self.log_ridge = nn.Parameter(torch.tensor(0.3).log())
        self.easy_word_weight = nn.Parameter(torch.tensor(0.0))
        # Evidence for one entity tag is partly evidence for the other three.
        is_entity = (torch.arange(len(TAGS)) != OUTSIDE).float()
        self.tag_mix = nn.Parameter(torch.eye(len(TAGS)) + 0.2 * is_entity.outer(is_entity))
        self.log_start_size = nn.Parameter(torch.tensor(5.0).log())
        self.log_step_sizes = nn.Parameter(torch.full((inner_steps,), 0.3).log())

    def features(self, words: Words, rows: Tensor) -> Tensor:
        """Return [n, d]: each word's vector, its two neighbours and a hidden layer over them."""
        parts = [
            words.vectors.index_select(0, rows),
            self.before(words.beside(rows, -1)),
            self.after(words.beside(rows, 1)),
        ]
        parts.append(F.gelu(self.hidden(torch.cat(parts, 1))))
        parts.append(parts[0].new_ones(len(rows), 1))
        gains = self.log_gains.exp()
        return torch.cat([g * F.normalize(part) for g, part in zip(gains, parts, strict=True)], 1)

    @property
    def initial_weights(self) -> Tensor:
        return WEIGHT_SCALE * self.initial

    def adapt(self, features: Tensor, tags: Tensor, text: Tensor) -> Tensor:
        """Return the task weights [d, 5] for a support set's features, tags and text numbers.

        A ridge solve corrects what the initial weights get wrong. Gradient steps on the support
        loss follow, preconditioned by the same matrix so that a few are enough.
        """
        prior = (features @ self.initial_weights).softmax(1)
        # A word that is already known to be outside every span should hardly bind the solve.
        ease = prior[:, OUTSIDE] * (tags == OUTSIDE)
        word_weights = 1 - ease[:, None] * (-self.easy_word_weight).sigmoid()
        ridge = Ridge(features, self.log_ridge.exp(), word_weights)
        correction = ridge.fit(F.one_hot(tags, len(TAGS)) - prior)
        return inner_loop(
            self.initial_weights + self.log_start_size.exp() * correction @ self.tag_mix,
            lambda w: sentence_losses(features @ w, tags, text, SUPPORT_MAX_WEIGHT).sum(),
            self.log_step_sizes.exp(),
            lambda gradient: ridge.solve(gradient) @ self.tag_mix,
        )

    def forward(self, words: Words, weights: Tensor) -> Tensor:
        """Return tag logits [N, 5]."""
        return in_blocks(lambda rows: self.features(words, rows) @ weights, words.rows)


def sentence_losses(logits: Tensor, tags: Tensor, text: Tensor, max_weight: float) -> Tensor:
    """Return each sentence's mean word cross-entropy plus `max_weight` times its largest."""
    losses = F.cross_entropy(logits, tags, reduction="none")
    position = torch.arange(len(text), device=text.device) - torch.searchsorted(text, text)
    sentence = (position % SENTENCE_WORDS == 0).cumsum(0) - 1
    empty = losses.new_zeros(int(sentence[-1]) + 1)
    mean = empty.index_add(0, sentence, losses) / sentence.bincount()
    return mean + max_weight * empty.scatter_reduce(0, sentence, losses, "amax")
