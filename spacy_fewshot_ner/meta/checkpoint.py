"""Checkpoints: the meta-learned weights, and which pretrained encoder they belong to."""

from dataclasses import asdict, dataclass
from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor

from ..errors import FewshotError
from ..files import write_bytes
from ..models.encoder import Encoder
from ..models.pretrained import fingerprint, load_pretrained
from . import storage
from .learner import Learner, LearnerShape

FILE_NAME = "checkpoint.safetensors"
SHIPPED = Path(__file__).parent.parent / "weights"


@dataclass(frozen=True)
class EncoderPlan:
    """Which pretrained encoder to use, how much of it, and where its adapters go."""

    name: str
    layers: int
    adapter_rank: int = 32
    frozen_layers: int = 1

    def load(self) -> tuple[Encoder, Tokenizer, str]:
        """Return the encoder with new adapters, its tokenizer, and its pretrained weights' hash."""
        encoder, tokenizer = load_pretrained(self.name, self.layers)
        pretrained = fingerprint(encoder.state_dict())
        encoder.add_adapters(self.adapter_rank, self.frozen_layers)
        return encoder, tokenizer, pretrained


@dataclass(frozen=True)
class Checkpoint:
    plan: EncoderPlan
    pretrained: str  # the hash of the weights that the adapters were trained on
    shape: LearnerShape
    weights: dict[str, Tensor]  # under "encoder." and "learner."

    @classmethod
    def read(cls, name: str | Path) -> "Checkpoint":
        header, weights = storage.load("checkpoint", locate(name))
        plan, shape = EncoderPlan(**header["plan"]), LearnerShape(**header["shape"])
        return cls(plan, header["pretrained"], shape, weights)

    def write(self, path: Path) -> None:
        header = {
            "plan": asdict(self.plan),
            "pretrained": self.pretrained,
            "shape": asdict(self.shape),
        }
        weights = {name: tensor.half() for name, tensor in self.weights.items()}
        write_bytes(path, storage.dump("checkpoint", header, weights))

    def encoder(self) -> tuple[Encoder, Tokenizer]:
        """Return the pretrained encoder with these adapters, and its tokenizer."""
        encoder, tokenizer, pretrained = self.plan.load()
        if pretrained != self.pretrained:
            raise FewshotError(
                f"The weights of the encoder '{self.plan.name}' are not those that this checkpoint "
                "was trained on. Restore the original encoder, or train a checkpoint on this one."
            )
        encoder.load_state_dict(storage.under("encoder", self.weights), strict=False)
        return encoder, tokenizer

    def learner(self) -> Learner:
        return Learner.restore(self.shape, storage.under("learner", self.weights))


def shipped() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{FILE_NAME}"))


def locate(name: str | Path) -> Path:
    """Return the file of a shipped checkpoint, of a training run's folder, or at a path."""
    path = SHIPPED / name if name in shipped() else Path(name).expanduser()
    if path.is_dir():
        path /= FILE_NAME
    if not path.is_file():
        raise FewshotError(
            f"There is no checkpoint '{name}'. Choose one of {', '.join(shipped())}, or give the "
            "output folder of `fewshot-ner train`."
        )
    return path
