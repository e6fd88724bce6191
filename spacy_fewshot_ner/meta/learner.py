"""The meta-learned model above the encoder: adapt to a support set, then detect and type."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..data.examples import Mention
from ..models.confidence import Confidence
from ..models.decoding import distinct, proposals, span_keys, span_scores, spans_to_tags, viterbi
from ..models.detector import QUERY_MAX_WEIGHT, SpanDetector, sentence_losses
from ..models.typer import EntityTyper, TyperWeights
from ..models.words import Words, in_blocks

PROPOSAL_FLOOR = 0.03
# Stands in for the detector's score of a span that came from elsewhere: no evidence either way.
GIVEN_SPAN_SCORE = 0.5
MOST_NEAR_MISSES = 6000
TYPER_WEIGHT = 3.0
NAMING_WEIGHT = 1.2
NAMING_TEMPERATURE = 15.0


@dataclass(frozen=True)
class LearnerShape:
    """The sizes of the detector and the typer, and the length of their inner loops."""

    context: int = 128
    hidden: int = 256
    detector_steps: int = 3
    typer_steps: int = 2


class LabelledWords(NamedTuple):
    """A support set or a query set."""

    words: Words
    spans: Tensor  # [S, 2] in text order
    labels: Tensor  # [S]

    @classmethod
    def of(
        cls, vectors: Sequence[Tensor], mentions: Sequence[Sequence[Mention]], labels: Sequence[str]
    ) -> "LabelledWords":
        """Join some texts' word vectors and mentions. A label becomes its index in `labels`."""
        lengths = [len(text) for text in vectors]
        numbers = {label: n for n, label in enumerate(labels)}
        rows = [
            (offset + start, offset + end, numbers[label])
            for offset, own in zip(accumulate(lengths, initial=0), mentions, strict=False)
            for start, end, label in own
        ]
        table = torch.tensor(rows, dtype=torch.long, device=vectors[0].device).view(-1, 3)
        return cls(Words.of(torch.cat(list(vectors)), lengths), table[:, :2], table[:, 2])


class TaskWeights(NamedTuple):
    """All that adapting produces."""

    detector: Tensor
    typer: TyperWeights


class Candidates(NamedTuple):
    """The spans on the Viterbi path, and the likely spans off it, in text order."""

    spans: Tensor  # [S, 2]
    scores: Tensor  # [S]
    on_path: Tensor  # [S]


class Learner(nn.Module):
    """Decomposed meta-learning (Ma et al. 2022) on fixed word vectors."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, width: int, shape: LearnerShape) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("deviation", torch.ones(width))
        self.detector = SpanDetector(width, shape.context, shape.hidden, shape.detector_steps)
        self.typer = EntityTyper(width, shape.context, shape.hidden, shape.typer_steps)
        self.confidence = Confidence()

    @classmethod
    def restore(cls, shape: LearnerShape, weights: dict[str, Tensor]) -> "Learner":
        with torch.random.fork_rng([]):  # Loading must not disturb the caller's random numbers.
            learner = cls(len(weights["mean"]), shape)
        learner.load_state_dict(weights)
        return learner

    def standardise(self, vectors: Tensor) -> Tensor:
        """Even out the encoder's dimensions, a few of which would swamp every cosine."""
        return (vectors - self.mean).div_(self.deviation)

    def adapt(self, support: LabelledWords, name_words: Sequence[Tensor]) -> TaskWeights:
        """Run both inner loops. `name_words` holds the word vectors of each label's name."""
        words = support.words
        names = self.typer.name_vectors(name_words)
        features = in_blocks(lambda rows: self.detector.features(words, rows), words.rows)
        tags = spans_to_tags(support.spans, len(words))
        prior = (features @ self.detector.initial_weights).detach()
        spans, labels = _with_near_misses(support, prior, len(names))
        detector = self.detector.adapt(features, tags, words.text)
        features = in_blocks(lambda block: self.typer.features(words, block), spans)
        return TaskWeights(detector, self.typer.adapt(features, labels, names))

    def detect(self, words: Words, task: TaskWeights) -> Candidates:
        return _candidates(self.detector(words, task.detector), words.text)

    def classify(
        self, words: Words, spans: Tensor, detected: Tensor, task: TaskWeights
    ) -> tuple[Tensor, Tensor]:
        """Return each span's label [S] and the probability [S] that span and label are right.

        `detected` holds the detector's scores, with NaN for a span that came from elsewhere.
        """
        typing = self.typer(self.typer.features(words, spans), task.typer)
        detected = detected.nan_to_num(GIVEN_SPAN_SCORE)
        labels, logits = self.confidence(spans, detected, typing, task.typer)
        return labels, logits.sigmoid()

    def query_loss(self, query: LabelledWords, task: TaskWeights) -> Tensor:
        """Return the outer loop's loss, over the detector, the typer and the confidence."""
        words, none = query.words, len(task.typer.names)
        logits = self.detector(words, task.detector)
        tags = spans_to_tags(query.spans, len(words))
        detector_loss = sentence_losses(logits, tags, words.text, QUERY_MAX_WEIGHT).mean()

        spans, labels = _with_near_misses(query, logits.detach(), none)
        typing = self.typer(self.typer.features(words, spans), task.typer)
        gold = len(query.spans)
        typer_loss = (
            F.cross_entropy(typing.logits, labels, reduction="sum") / (len(spans) + 4)
            + F.cross_entropy(typing.logits[:gold, :-1], query.labels, reduction="sum") / (gold + 4)
        ) / 2

        detected = span_scores(logits.detach().softmax(1), spans)
        predicted, confidence = self.confidence(spans, detected, typing, task.typer)
        errors = F.binary_cross_entropy_with_logits(
            confidence, (predicted == labels).float(), reduction="none"
        )
        confidence_loss = errors[detected > PROPOSAL_FLOOR].sum() / (len(spans) + 4)
        return detector_loss + TYPER_WEIGHT * typer_loss + confidence_loss

    def naming_loss(self, texts: LabelledWords, name_words: Sequence[Tensor]) -> Tensor:
        """Return the loss of typing spans by label names alone, with no support set.

        It costs almost nothing, and teaches the encoder about types far faster than episodes do.
        """
        cosines = F.normalize(texts.words.mean(texts.spans)) @ self.typer.name_vectors(name_words).T
        loss = F.cross_entropy(NAMING_TEMPERATURE * cosines, texts.labels, reduction="sum")
        return NAMING_WEIGHT * loss / (len(texts.spans) + 4)


def _candidates(logits: Tensor, text: Tensor) -> Candidates:
    probabilities = logits.softmax(1)
    path = viterbi(logits, text)
    spans = distinct(torch.cat([path, proposals(probabilities, text, PROPOSAL_FLOOR)]))
    on_path = torch.isin(span_keys(spans), span_keys(path))
    return Candidates(spans, span_scores(probabilities, spans), on_path)


def _with_near_misses(gold: LabelledWords, logits: Tensor, none: int) -> tuple[Tensor, Tensor]:
    """Return the gold spans and labels, then the likeliest wrong spans with the label `none`."""
    spans, scores, _ = _candidates(logits, gold.words.text)
    spans = spans[scores.argsort(descending=True, stable=True)]
    limit = min(3 * len(gold.spans) + len(gold.words) // 8, MOST_NEAR_MISSES)
    wrong = spans[~torch.isin(span_keys(spans), span_keys(gold.spans))][:limit]
    return torch.cat([gold.spans, wrong]), F.pad(gold.labels, (0, len(wrong)), value=none)
