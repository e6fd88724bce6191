"""A backbone at work, in one precision on one device."""

import os
import threading
from collections.abc import Sequence
from weakref import WeakValueDictionary

import torch
from torch import Tensor

from ..data.examples import Passage
from ..errors import FewshotError
from .backbone import Backbone
from .backends import Backend, Int8Backend, TorchBackend
from .windows import LENGTH_STEP, batch_windows, cut_windows, pack, pool_pieces

# Callers encode about this many words at a time: enough to fill batches of every length.
GROUP_WORDS = 8000

_running: "WeakValueDictionary[tuple[str, bool, torch.device], Engine]" = WeakValueDictionary()
_lock = threading.Lock()
_first_process = os.getpid()


class Engine:
    def __init__(self, backbone: Backbone, int8: bool, device: torch.device) -> None:
        self.backbone, self.device = backbone, device
        self.learner = backbone.learner().requires_grad_(False).to(device)
        encoder = backbone.encoder
        self.backend: Backend = (
            Int8Backend(encoder, backbone.graph) if int8 else TorchBackend(encoder, device)
        )
        self._latest: tuple[tuple[Passage, ...], Tensor] | None = None

    @classmethod
    def shared(cls, backbone: Backbone, precision: str, device: torch.device) -> "Engine":
        """Return the process's one engine for these settings."""
        if precision == "int8" and device.type != "cpu":
            raise FewshotError("int8 runs on a CPU only. On a GPU, set precision to 'auto'.")
        int8 = precision != "fp32" and device.type == "cpu"
        key = (backbone.key, int8, device)
        with _lock:
            engine = _running[key] = _running.get(key) or cls(backbone, int8, device)
            return engine

    def encode(self, passages: Sequence[Passage]) -> Tensor:
        """Return standardised vectors [N, width] for the words of all the passages.

        The next component in a pipeline asks for the same passages, so the latest result is kept.
        """
        if os.getpid() != _first_process:
            torch.set_num_threads(1)  # A forked child would wait for its parent's threads.
        latest, wanted = self._latest, tuple(passages)
        if latest and latest[0] == wanted:
            return latest[1]
        self._latest = latest = None
        shape = self.backbone.encoder.shape
        windows = cut_windows(passages, self.backbone.splitter, shape.positions)
        encoded = (
            (batch, self.backend(pack(batch, LENGTH_STEP, self.device)))
            for batch in batch_windows(windows, self.backend.budget, LENGTH_STEP)
        )
        words = sum(len(passage.words) for passage in passages)
        vectors = self.learner.standardise(pool_pieces(encoded, words, shape.width, self.device))
        if words <= 2 * GROUP_WORDS:
            self._latest = wanted, vectors
        return vectors
