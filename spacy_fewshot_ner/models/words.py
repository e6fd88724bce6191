"""Word vectors of several texts, laid end to end: what the detector and the typer read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

BLOCK = 2048


@dataclass(frozen=True)
class Words:
    """N words. A span is a row `[start, end)` of indices into them, within one text."""

    vectors: Tensor  # [N, width]
    text: Tensor  # [N] the number of the text that each word is in

    @classmethod
    def of(cls, vectors: Tensor, lengths: Sequence[int]) -> "Words":
        counts = torch.tensor(lengths, dtype=torch.long, device=vectors.device)
        return cls(vectors, torch.repeat_interleave(counts))

    def __len__(self) -> int:
        return len(self.text)

    @property
    def rows(self) -> Tensor:
        return torch.arange(len(self), device=self.text.device)

    def beside(self, rows: Tensor, offset: int) -> Tensor:
        """Return the vectors `offset` words from `rows`, or zeros past the edge of a text."""
        other = (rows + offset).clamp(0, len(self) - 1)
        present = (other != rows) & (self.text[other] == self.text[rows])
        return self.vectors.index_select(0, other) * present[:, None]

    def mean(self, spans: Tensor) -> Tensor:
        rows, offsets = span_rows(spans)
        return F.embedding_bag(rows, self.vectors, offsets, mode="mean")


def span_rows(spans: Tensor) -> tuple[Tensor, Tensor]:
    """Return the words of all the spans, in order, and where each span's words begin."""
    lengths = spans[:, 1] - spans[:, 0]
    offsets = lengths.cumsum(0) - lengths
    shifts = torch.repeat_interleave(spans[:, 0] - offsets, lengths)
    return shifts + torch.arange(len(shifts), device=spans.device), offsets


def in_blocks(function: Callable[[Tensor], Tensor], items: Tensor) -> Tensor:
    """Apply a row-wise function a block at a time, which bounds its working memory."""
    first = function(items[:BLOCK])
    if len(items) <= BLOCK:
        return first
    results = first.new_empty(len(items), *first.shape[1:])
    results[:BLOCK] = first
    for start in range(BLOCK, len(items), BLOCK):
        results[start : start + BLOCK] = function(items[start : start + BLOCK])
    return results
