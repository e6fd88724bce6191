"""A task: a user's labels, with the weights that adapting to their support set gave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..data.examples import LabelledPassage, Passage
from ..data.labels import name_words
from ..meta import storage
from ..meta.learner import LabelledWords, TaskWeights
from ..models.typer import TyperWeights
from .engine import GROUP_WORDS, Engine
from .groups import groups

KIND = "saved component"


@dataclass(frozen=True)
class Task:
    """Holds weights only: nothing of the support set's text."""

    backbone: str  # the key of the backbone that the weights belong to
    labels: tuple[str, ...]
    weights: TaskWeights

    def to(self, device: torch.device) -> "Task":
        detector, typer = self.weights
        moved = TaskWeights(detector.to(device), TyperWeights(*(w.to(device) for w in typer)))
        return replace(self, weights=moved)

    def to_bytes(self) -> bytes:
        tensors = storage.prefixed("typer", self.weights.typer._asdict())
        header = {"backbone": self.backbone, "labels": self.labels}
        return storage.dump(KIND, header, {"detector": self.weights.detector, **tensors})

    @classmethod
    def read(cls, source: Path | bytes) -> "Task":
        header, tensors = storage.load(KIND, source)
        weights = TaskWeights(tensors["detector"], TyperWeights(**storage.under("typer", tensors)))
        return cls(header["backbone"], tuple(header["labels"]), weights)

    def __reduce__(self) -> tuple[Any, ...]:
        return Task.read, (self.to_bytes(),)


class Adapter:
    """Adapts one engine again and again, encoding only what the last support set did not hold."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._vectors: dict[Passage, Tensor] = {}

    @torch.no_grad()
    def adapt(self, examples: Sequence[LabelledPassage], descriptions: Mapping[str, str]) -> Task:
        # Sums depend on their order in the last bit, so the order must not be the user's.
        support = sorted({example for example in examples if example.passage.words}, key=_order)
        labels = sorted({m.label for x in support for m in x.mentions}, key=str.casefold)
        names = [Passage(name_words(descriptions.get(label, label))) for label in labels]
        vectors = self._encode([*(example.passage for example in support), *names])
        words = LabelledWords.of(vectors[: len(support)], [x.mentions for x in support], labels)
        weights = self.engine.learner.adapt(words, vectors[len(support) :])
        return Task(self.engine.backbone.key, tuple(labels), weights)

    def _encode(self, passages: list[Passage]) -> list[Tensor]:
        known = {
            passage: self._vectors[passage] for passage in passages if passage in self._vectors
        }
        new = [passage for passage in dict.fromkeys(passages) if passage not in known]
        for group in groups(new, lambda passage: len(passage.words), GROUP_WORDS, len(new)):
            vectors = self.engine.encode(group).split([len(passage.words) for passage in group])
            # Copies, or one remembered passage would keep all its batch-mates' vectors alive.
            known |= {passage: own.clone() for passage, own in zip(group, vectors, strict=True)}
        if new:
            self._vectors = known  # A subset forgets nothing, which suits cross-validation.
        return [known[passage] for passage in passages]


def _order(example: LabelledPassage) -> tuple[Any, ...]:
    words, line_starts, contexts = example.passage
    mentions = [(start, end, label.casefold()) for start, end, label in example.mentions]
    return words, sorted(line_starts), contexts, mentions
