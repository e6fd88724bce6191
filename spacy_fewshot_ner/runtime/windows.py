"""Cuts passages into overlapping windows, and groups the windows into batches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..data.examples import Passage
from ..models.encoder import PackedBatch
from .pieces import NO_WORD, PieceSplitter

WINDOW = 160
OVERLAP = 24
LENGTH_STEP = 8


class Window(NamedTuple):
    """What the encoder sees at once, with its opening and closing pieces."""

    ids: np.ndarray  # [P]
    words: np.ndarray  # [P] indices into the words of all the passages
    weights: np.ndarray  # [P] each piece's share in its word's vector


def cut_windows(
    passages: Sequence[Passage], splitter: PieceSplitter, positions: int
) -> list[Window]:
    """Return windows that between them hold every piece, for an encoder with so many positions.

    Where two windows overlap, each fades out towards its edge, where it has the least context.
    """
    windows = []
    offset = 0
    room = min(WINDOW, positions) - 2
    overlap = min(OVERLAP, room // 2)
    for passage in passages:
        for context in passage.contexts or [(0, len(passage.words))]:
            ids, words = splitter(passage, *context)
            for start, end in _bounds(len(ids), room, overlap):
                steps = np.arange(1, end - start + 1, dtype=np.float32)
                weights = (words[start:end] != NO_WORD).astype(np.float32)
                if start > 0:
                    weights *= np.minimum(steps / (overlap + 1), 1)
                if end < len(ids):
                    weights *= np.minimum(steps[::-1] / (overlap + 1), 1)
                windows.append(
                    Window(
                        np.concatenate([[splitter.opening], ids[start:end], [splitter.closing]]),
                        np.concatenate([[0], words[start:end].clip(0), [0]]) + offset,
                        np.concatenate([[0], weights, [0]], dtype=np.float32),
                    )
                )
        offset += len(passage.words)
    return windows


def _bounds(length: int, room: int, overlap: int) -> Iterator[tuple[int, int]]:
    """Yield the fewest windows that cover `length` pieces, all of about one size."""
    if length:
        stretch = length - overlap
        count = max(1, -(-stretch // (room - overlap)))
        for n in range(count):
            yield n * stretch // count, (n + 1) * stretch // count + overlap


def padded_length(window: Window, step: int = LENGTH_STEP) -> int:
    return -(-len(window.ids) // step) * step


def batch_windows(windows: Sequence[Window], budget: int, step: int) -> Iterator[list[Window]]:
    """Yield batches of at most `budget` pieces, or of one window.

    A window's padded length follows from its own length alone. Its arithmetic is therefore the
    same in every batch, which matters where rounding to int8 magnifies the last bit.
    """

    def length_of(window: Window) -> int:
        return padded_length(window, step)

    for length, group in groupby(sorted(windows, key=length_of), length_of):
        alike = list(group)
        size = max(1, budget // length)
        for start in range(0, len(alike), size):
            yield alike[start : start + size]


def pack(windows: Sequence[Window], step: int, device: torch.device) -> PackedBatch:
    """Lay windows of one padded length end to end."""
    lengths = np.array([len(window.ids) for window in windows])
    mask = np.arange(padded_length(windows[0], step)) < lengths[:, None]
    grid = mask.cumsum().reshape(mask.shape) - 1
    pieces = np.concatenate([window.ids for window in windows])
    arrays = (pieces, mask.nonzero()[1], np.flatnonzero(mask), grid, mask)
    return PackedBatch(*(torch.as_tensor(np.ascontiguousarray(a), device=device) for a in arrays))


def pool_pieces(
    encoded: Iterable[tuple[Sequence[Window], Tensor]], words: int, width: int, device: torch.device
) -> Tensor:
    """Return [words, width]: each word's weighted mean over windows and their pieces' vectors."""
    sums = torch.zeros(words, width, device=device)
    totals = torch.zeros(words, 1, device=device)
    for windows, vectors in encoded:
        owners = torch.as_tensor(np.concatenate([w.words for w in windows]), device=device)
        weights = torch.as_tensor(np.concatenate([w.weights for w in windows]), device=device)
        sums.index_add_(0, owners, vectors * weights[:, None])
        totals.index_add_(0, owners, weights[:, None])
    return sums.div_(totals)
