"""BIOES tags: from spans to tags, and from tag scores back to spans."""

import numpy as np
import torch
from torch import Tensor

from .words import span_rows

TAGS = "BIOES"
BEGIN, INSIDE, OUTSIDE, END, SINGLE = range(len(TAGS))
LONGEST_PROPOSAL = 24


def spans_to_tags(spans: Tensor, length: int) -> Tensor:
    """Return the tags [length] of spans [S, 2] that do not overlap."""
    tags = torch.full((length,), OUTSIDE, device=spans.device)
    tags[span_rows(spans)[0]] = INSIDE
    first, last = spans[:, 0], spans[:, 1] - 1
    tags[first] = BEGIN
    tags[last] = END
    tags[first[first == last]] = SINGLE
    return tags


def viterbi(scores: Tensor, text: Tensor) -> Tensor:
    """Return the spans [S, 2] on the best legal path through tag scores [N, 5].

    Between two words a legal path is either within a span or not, so two states are enough.
    No span crosses from one text to the next.
    """
    closed, opened, previous = 0.0, -np.inf, None
    choices = []
    for (begin, inside, outside, end, single), current in zip(
        scores.tolist(), text.tolist(), strict=True
    ):
        if current != previous:
            closed, opened, previous = 0.0, -np.inf, current
        (closed, closing), (opened, opening) = (
            max((closed + outside, OUTSIDE), (closed + single, SINGLE), (opened + end, END)),
            max((closed + begin, BEGIN), (opened + inside, INSIDE)),
        )
        choices.append((closing, opening))

    spans, within, stop = [], False, 0
    for word in reversed(range(len(choices))):
        tag = choices[word][within]
        if tag in (END, SINGLE):
            stop = word + 1
        if tag in (BEGIN, SINGLE):
            spans.append((word, stop))
        within = tag in (INSIDE, END)
    return torch.tensor(spans[::-1], dtype=torch.long, device=text.device).view(-1, 2)


def proposals(probabilities: Tensor, text: Tensor, floor: float) -> Tensor:
    """Return every span [S, 2] whose tags each have a probability above `floor`."""
    likely = probabilities > floor
    singles = likely[:, SINGLE].nonzero()[:, 0]
    found = [torch.stack([singles, singles + 1], 1)]
    starts = likely[:, BEGIN].nonzero()[:, 0]
    for reach in range(1, LONGEST_PROPOSAL):
        starts = starts[starts + reach < len(text)]
        starts = starts[text[starts + reach] == text[starts]]
        if not len(starts):
            break
        ended = starts[likely[starts + reach, END]]
        found.append(torch.stack([ended, ended + reach + 1], 1))
        starts = starts[likely[starts + reach, INSIDE]]
    return torch.cat(found)


def span_scores(probabilities: Tensor, spans: Tensor) -> Tensor:
    """Return the probability [S] of each span's least likely tag."""
    rows, offsets = span_rows(spans)
    lengths = spans[:, 1] - spans[:, 0]
    tags = spans_to_tags(torch.stack([offsets, offsets + lengths], 1), len(rows))
    return probabilities.new_ones(len(spans)).scatter_reduce(
        0, torch.repeat_interleave(lengths), probabilities[rows, tags], "amin"
    )


def best_disjoint(spans: Tensor, scores: Tensor) -> list[int]:
    """Return the indices, in text order, of spans that no better kept span overlaps."""
    bounds = spans.tolist()
    taken: set[int] = set()
    kept = []
    for index in scores.argsort(descending=True, stable=True).tolist():
        words = range(*bounds[index])
        if taken.isdisjoint(words):
            taken.update(words)
            kept.append(index)
    return sorted(kept, key=bounds.__getitem__)


def span_keys(spans: Tensor) -> Tensor:
    """Return one integer [S] for each span, which sorts and compares as the span does."""
    return (spans[:, 0] << 32) + spans[:, 1]


def distinct(spans: Tensor) -> Tensor:
    """Return each span once, in text order."""
    keys = span_keys(spans).unique()
    return torch.stack([keys >> 32, keys & 0xFFFFFFFF], 1)
