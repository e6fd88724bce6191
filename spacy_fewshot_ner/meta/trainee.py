"""The model as the outer loop sees it: episodes in, query losses or predictions out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..data.episodes import Episode, Pool
from ..data.examples import Passage
from ..models.decoding import best_disjoint
from ..models.encoder import Encoder
from ..runtime.pieces import PieceSplitter
from ..runtime.windows import batch_windows, cut_windows, pack, pool_pieces
from .learner import LabelledWords, Learner, TaskWeights

# Coarser than at inference: each distinct length costs a round of small operations.
LENGTH_STEP = 16


class EncodedPool(NamedTuple):
    """The word vectors of a pool's passages, and of its labels' names."""

    texts: Sequence[Tensor]
    names: dict[tuple[str, ...], Tensor]


class Trainee(nn.Module):
    """An encoder with adapters under a learner, trained together through the query loss."""

    def __init__(
        self, encoder: Encoder, tokenizer: Tokenizer, learner: Learner, dtype: torch.dtype
    ) -> None:
        super().__init__()
        for frozen in encoder.parameters():
            if not frozen.requires_grad:
                frozen.data = frozen.data.to(dtype)
        self.encoder = encoder
        self.learner = learner
        self.splitter = PieceSplitter(tokenizer)

    def learned(self) -> dict[str, Tensor]:
        """Return all that a checkpoint stores."""
        frozen = {name for name, value in self.named_parameters() if not value.requires_grad}
        return {name: value for name, value in self.state_dict().items() if name not in frozen}

    def encode(self, passages: Sequence[Passage]) -> Tensor:
        """Return the encoder's vectors [N, width] for the words of all the passages."""
        shape, device = self.encoder.shape, self.learner.mean.device
        windows = cut_windows(passages, self.splitter, shape.positions)
        batches = list(batch_windows(windows, 1 << 30, LENGTH_STEP))
        vectors = self.encoder([pack(batch, LENGTH_STEP, device) for batch in batches])
        in_order = [window for batch in batches for window in batch]
        words = sum(len(passage.words) for passage in passages)
        return pool_pieces([(in_order, vectors)], words, shape.width, device)

    @torch.no_grad()
    def measure_vectors(self, pools: Sequence[Pool]) -> None:
        """Set the mean and deviation that the learner standardises word vectors by."""
        vectors = torch.cat([self.encode(pool.passages) for pool in pools])
        self.learner.mean.copy_(vectors.mean(0))
        self.learner.deviation.copy_(vectors.std(0).clamp(min=1e-3))

    def read(self, pool: Pool) -> EncodedPool:
        namings = [pool.names, *(episode.names for episode in pool.episodes)]
        names = list(dict.fromkeys(name for naming in namings for name in naming.values()))
        passages = [*pool.passages, *map(Passage, names)]
        encoded = self.learner.standardise(self.encode(passages))
        vectors = encoded.split([len(passage.words) for passage in passages])
        texts = len(pool.passages)
        return EncodedPool(vectors[:texts], dict(zip(names, vectors[texts:], strict=True)))

    def adapt(self, episode: Episode, encoded: EncodedPool) -> tuple[TaskWeights, LabelledWords]:
        """Return an episode's task weights, from its support set, and its query set."""
        support, query = (
            LabelledWords.of(
                [encoded.texts[n] for n in part],
                [episode.mentions[n] for n in part],
                list(episode.names),
            )
            for part in (episode.support, episode.query)
        )
        return self.learner.adapt(
            support, [encoded.names[n] for n in episode.names.values()]
        ), query

    def loss(self, pool: Pool) -> Tensor:
        """Return the mean query loss of the pool's episodes, plus the pool's naming loss."""
        encoded = self.read(pool)
        adapted = (self.adapt(episode, encoded) for episode in pool.episodes)
        loss = torch.stack([self.learner.query_loss(query, task) for task, query in adapted]).mean()
        if pool.names:
            texts = LabelledWords.of(encoded.texts, pool.mentions, list(pool.names))
            names = [encoded.names[name] for name in pool.names.values()]
            loss = loss + self.learner.naming_loss(texts, names)
        return loss

    @torch.no_grad()
    def predict(self, pool: Pool) -> Iterator[tuple[list[float], list[bool], int]]:
        """Yield for each episode the entities' scores, which are right, and the gold count."""
        encoded = self.read(pool)
        for episode in pool.episodes:
            task, query = self.adapt(episode, encoded)
            spans, detected, _ = self.learner.detect(query.words, task)
            labels, scores = self.learner.classify(query.words, spans, detected, task)
            kept = best_disjoint(spans, scores)
            gold = set(map(tuple, torch.column_stack([query.spans, query.labels]).tolist()))
            found = torch.column_stack([spans, labels])[kept].tolist()
            yield scores[kept].tolist(), [tuple(entity) in gold for entity in found], len(gold)
