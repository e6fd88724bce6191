"""A BERT-family transformer that runs on packed pieces and carries low-rank adapters."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F


@dataclass(frozen=True)
class EncoderShape:
    """The sizes of an encoder, after it has been cut short."""

    layers: int
    width: int
    heads: int
    feed_forward: int
    vocabulary: int
    positions: int
    epsilon: float


class PackedBatch(NamedTuple):
    """Windows laid end to end, so that only attention ever sees padding.

    With P pieces in W windows, each padded to L slots:
    """

    pieces: Tensor  # [P] vocabulary ids
    positions: Tensor  # [P] each piece's place in its window
    slots: Tensor  # [P] each piece's place in the flattened [W, L] grid
    grid: Tensor  # [W, L] the piece in each slot; any piece where the slot is padding
    mask: Tensor  # [W, L] true where the slot holds a piece


class AdaptedLinear(nn.Linear):
    """A linear layer with an optional low-rank update (LoRA, Hu et al. 2022)."""

    down: nn.Parameter | None
    up: nn.Parameter | None

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.register_parameter("down", None)
        self.register_parameter("up", None)

    def add_adapter(self, rank: int) -> None:
        self.down = nn.Parameter(torch.randn(rank, self.in_features) * self.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(self.out_features, rank))

    def merge_adapter(self) -> None:
        if self.down is not None and self.up is not None:
            self.weight.data = torch.addmm(self.weight.data, self.up.data, self.down.data)
            self.down = self.up = None

    def forward(self, input: Tensor) -> Tensor:
        output = super().forward(input)
        if self.down is None or self.up is None:
            return output
        return output.addmm_(F.linear(input, self.down.to(input)), self.up.to(input).T)


class Layer(nn.Module):
    """Self-attention and a feed-forward block, each followed by a layer norm."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.qkv = AdaptedLinear(shape.width, 3 * shape.width)
        self.mix = AdaptedLinear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.expand = AdaptedLinear(shape.width, shape.feed_forward)
        self.contract = AdaptedLinear(shape.feed_forward, shape.width)
        self.contract_norm = nn.LayerNorm(shape.width, shape.epsilon)

    def forward(self, states: Tensor, batches: list[PackedBatch]) -> Tensor:
        projected = self.qkv(states).split([len(batch.pieces) for batch in batches])
        attended = torch.cat([self.attend(*pair) for pair in zip(projected, batches, strict=True)])
        states = self.mix_norm(states + self.mix(attended))
        return self.contract_norm(states + self.contract(F.gelu(self.expand(states))))

    def attend(self, projected: Tensor, batch: PackedBatch) -> Tensor:
        padded = projected.index_select(0, batch.grid.flatten())
        query, key, value = padded.view(*batch.grid.shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        # Written out, since the fused kernel's backward pass is several times slower on a CPU.
        scores = (query @ key.mT).float() * query.shape[-1] ** -0.5
        attended = (
            scores.masked_fill(~batch.mask[:, None, None], -torch.inf).softmax(3).to(value) @ value
        )
        return attended.transpose(1, 2).reshape(len(padded), -1).index_select(0, batch.slots)


class Encoder(nn.Module):
    """Maps pieces to contextual vectors. Only its adapters are ever trained."""

    def __init__(self, shape: EncoderShape, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.shape = shape
        # Allocates nothing: the given weights take the place of these.
        with torch.device("meta"):
            self.pieces = nn.Parameter(torch.empty(shape.vocabulary, shape.width))
            self.positions = nn.Parameter(torch.empty(shape.positions, shape.width))
            self.norm = nn.LayerNorm(shape.width, shape.epsilon)
            self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.load_state_dict(weights, assign=True)
        self.requires_grad_(False)

    def converted(self, dtype: torch.dtype, device: torch.device | None = None) -> "Encoder":
        """Return a copy, for an encoder without adapters."""
        return Encoder(self.shape, {n: w.to(device, dtype) for n, w in self.state_dict().items()})

    def add_adapters(self, rank: int, frozen_layers: int) -> None:
        """Give every linear layer above the first `frozen_layers` layers an adapter."""
        for module in self.layers[frozen_layers:].modules():
            if isinstance(module, AdaptedLinear):
                module.add_adapter(rank)

    def merge_adapters(self) -> None:
        for module in self.modules():
            if isinstance(module, AdaptedLinear):
                module.merge_adapter()

    def adapters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def embed(self, batch: PackedBatch) -> Tensor:
        return self.pieces[batch.pieces].float() + self.positions[batch.positions]

    def forward(self, batches: list[PackedBatch]) -> Tensor:
        """Return [P, width] for the pieces of all the batches, in order."""
        states = self.norm(torch.cat([self.embed(batch) for batch in batches]).to(self.norm.weight))
        for layer in self.layers:
            states = layer(states, batches)
        return states
