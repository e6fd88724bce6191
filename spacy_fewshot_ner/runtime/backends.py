"""The two ways to run an encoder: torch on any device, and int8 on ONNX Runtime on a CPU."""

import os
from typing import Any, Protocol

import torch
from torch import Tensor

from ..models.encoder import Encoder, PackedBatch


class Backend(Protocol):
    budget: int  # the most pieces in a batch

    def __call__(self, batch: PackedBatch) -> Tensor: ...


class TorchBackend:
    def __init__(self, encoder: Encoder, device: torch.device) -> None:
        self.encoder = encoder.converted(torch.float32, device)
        self.budget = 1024 if device.type == "cpu" else 16384

    def __call__(self, batch: PackedBatch) -> Tensor:
        return self.encoder([batch])


class Int8Backend:
    budget = 512

    def __init__(self, encoder: Encoder, graph: Tensor) -> None:
        self.encoder = encoder
        self.graph = graph
        # A session's threads do not survive a fork, and destroying it would wait for them.
        self.sessions: dict[int, Any] = {}

    def __call__(self, batch: PackedBatch) -> Tensor:
        session = self.sessions.get(os.getpid())
        if session is None:
            session = self.sessions[os.getpid()] = self._open_session()
        inputs = {
            "embedded": self.encoder.embed(batch),
            "slots": batch.slots,
            "grid": batch.grid,
            "mask": batch.mask.int(),
        }
        (vectors,) = session.run(None, {name: value.numpy() for name, value in inputs.items()})
        return torch.from_numpy(vectors)

    def _open_session(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read once, on import.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Between runs, torch needs the cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # Batches seldom repeat a shape.
        graph = self.graph.numpy().tobytes()
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
