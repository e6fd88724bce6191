"""A checkpoint joined to its encoder: all that a component needs before it is adapted."""

import hashlib
import os
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import platformdirs
import torch
from tokenizers import Tokenizer
from torch import Tensor

from ..data.examples import Passage
from ..errors import FewshotError
from ..files import write_bytes
from ..meta import storage
from ..meta.checkpoint import Checkpoint, locate
from ..meta.learner import Learner, LearnerShape
from ..models.encoder import Encoder, EncoderShape
from .pieces import PieceSplitter
from .windows import LENGTH_STEP, cut_windows, pack

KIND = "backbone"
CACHE_VARIABLE = "FEWSHOT_NER_CACHE"
# Part of the cache key: raise it when `build` gives another result for the same checkpoint.
RECIPE = 1
# Shows which of the encoder's dimensions are outsized, which hardly depends on the text.
SAMPLE = """
On 14 March 1998 , the old harbour office sent 250 crates of tea , copper wire and glass
to a shop near the river . Nobody had asked for them ! " Could you call me before noon ? " wrote the
owner , who did n't want to pay $ 40 for storage . Later studies ( see Table 2 ) measured how fast
salt water damages steel , and found that a thin coat of paint slows the process by 60 % ."""

_loaded: "WeakValueDictionary[str, Backbone]" = WeakValueDictionary()
_lock = threading.RLock()


class Backbone:
    """A 16-bit encoder with its adapters merged, its int8 graph, its tokenizer and the learner.

    A process holds one for each key, however many components use it.
    """

    def __init__(self, header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self.header, self.tensors = header, tensors
        self.key: str = header["key"]
        self.encoder = Encoder(EncoderShape(**header["encoder"]), storage.under("encoder", tensors))
        self.graph = tensors["graph"]
        tokenizer = Tokenizer.from_buffer(tensors["tokenizer"].numpy().tobytes())
        self.splitter = PieceSplitter(tokenizer)

    def learner(self) -> Learner:
        shape = LearnerShape(**self.header["learner"])
        return Learner.restore(shape, storage.under("learner", self.tensors))

    @classmethod
    def of_checkpoint(cls, name: str | Path) -> "Backbone":
        """Return a checkpoint's backbone from memory, from the cache folder, or newly built."""
        path = locate(name)
        key = hashlib.sha256(f"{RECIPE}/".encode() + path.read_bytes()).hexdigest()[:24]
        with _lock:
            if (loaded := _loaded.get(key)) is not None:
                return loaded
            try:
                return cls.read(cache_file(key))
            except FewshotError:  # Not cached yet, or damaged.
                data = build(Checkpoint.read(path), key)
            try:
                write_bytes(cache_file(key), data)
            except OSError as error:
                print(
                    f"The prepared encoder cannot be cached ({error}), so each process will "
                    f"prepare it again. Set {CACHE_VARIABLE} to a writable folder.",
                    file=sys.stderr,
                )
                return cls.read(data)
            return cls.read(cache_file(key))

    @classmethod
    def read(cls, source: Path | bytes) -> "Backbone":
        header, tensors = storage.load(KIND, source)
        with _lock:
            backbone = _loaded.get(header["key"]) or cls(header, tensors)
            _loaded[backbone.key] = backbone
            return backbone

    def to_bytes(self) -> bytes:
        return storage.dump(KIND, self.header, self.tensors)

    def store(self, path: Path) -> None:
        """Write the backbone to a file, unless the file already holds it."""
        with suppress(FewshotError):
            if storage.load(KIND, path)[0]["key"] == self.key:
                return
        write_bytes(path, self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return Backbone.read, (self.to_bytes(),)


def cache_file(key: str) -> Path:
    folder = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("spacy-fewshot-ner")
    return Path(folder, f"{key}.safetensors")


@torch.no_grad()
def build(checkpoint: Checkpoint, key: str) -> bytes:
    from .graph import build_graph  # Only a first use needs onnx, which is slow to import.

    print(f"Preparing the encoder {checkpoint.plan.name} (first use only).", file=sys.stderr)
    encoder, tokenizer = checkpoint.encoder()
    encoder.merge_adapters()
    splitter = PieceSplitter(tokenizer)
    windows = cut_windows([Passage(tuple(SAMPLE.split()))], splitter, encoder.shape.positions)
    sample = [pack([window], LENGTH_STEP, torch.device("cpu")) for window in windows]
    files = {"graph": build_graph(encoder, sample), "tokenizer": tokenizer.to_str().encode()}
    tensors = {
        **{name: torch.frombuffer(bytearray(x), dtype=torch.uint8) for name, x in files.items()},
        **storage.prefixed("encoder", encoder.converted(torch.float16).state_dict()),
        **storage.prefixed("learner", storage.under("learner", checkpoint.weights)),
    }
    header = {"key": key, "encoder": asdict(encoder.shape), "learner": asdict(checkpoint.shape)}
    return storage.dump(KIND, header, tensors)
