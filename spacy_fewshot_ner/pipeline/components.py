"""`fewshot_ner` and its two halves."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..errors import FewshotError
from ..meta.learner import Learner
from ..models.decoding import best_disjoint
from ..models.words import Words
from ..runtime.task import Task
from .base import FewshotPipe, Found, Predictions
from .word_vectors import EncodedDocs

# Marks the span detector's candidates, so that the typer finds them under any name.
DETECTED = "fewshot_detected"
ON_PATH = "on path"


def _set_group(doc: Doc, key: str, found: Sequence[tuple[int, int, str, float]]) -> None:
    doc.spans[key] = [Span(doc, start, end, label) for start, end, label, _ in found]
    doc.spans[key].attrs["scores"] = [score for *_, score in found]


class FewshotSpanDetector(FewshotPipe):
    """Writes untyped spans to the group of its name, and runners-up too to `NAME_candidates`."""

    def _find(self, encoded: EncodedDocs, learner: Learner, task: Task) -> Found:
        spans, scores, on_path = learner.detect(encoded.words, task.weights)
        return spans, [ON_PATH if best else "" for best in on_path.tolist()], scores

    def set_annotations(self, docs: Iterable[Doc], predictions: Predictions) -> None:
        key = f"{self.name}_candidates"
        for doc, found in zip(docs, predictions, strict=True):
            _set_group(
                doc, self.name, [(a, b, "", p) for a, b, mark, p in found if mark == ON_PATH]
            )
            _set_group(doc, key, [(a, b, "", p) for a, b, _, p in found])
            doc.spans[key].attrs[DETECTED] = True


class EntityPipe(FewshotPipe):
    """A component that writes typed spans to `Doc.ents`, as well as to its span group."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        *,
        threshold: float,
        overwrite_ents: bool,
        **settings: Any,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise FewshotError(f"threshold is a probability, from 0 to 1, not {threshold}.")
        super().__init__(nlp, name, model, **settings)
        self.threshold, self.overwrite_ents = threshold, overwrite_ents

    def set_annotations(self, docs: Iterable[Doc], predictions: Predictions) -> None:
        for doc, found in zip(docs, predictions, strict=True):
            _set_group(doc, self.name, found)
            ours, theirs = list(doc.spans[self.name]), list(doc.ents)
            winners, others = (ours, theirs) if self.overwrite_ents else (theirs, ours)
            taken = {n for span in winners for n in range(span.start, span.end)}
            kept = [span for span in others if taken.isdisjoint(range(span.start, span.end))]
            doc.set_ents(winners + kept, default="outside")

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return get_ner_prf(examples)

    def _type(
        self, words: Words, spans: Tensor, detected: Tensor, learner: Learner, task: Task
    ) -> Found:
        """Type the spans, and keep the best of those that reach the threshold."""
        labels, scores = learner.classify(words, spans, detected, task.weights)
        passing = (scores >= self.threshold).nonzero()[:, 0]
        kept = passing[best_disjoint(spans[passing], scores[passing])]
        return spans[kept], [task.labels[n] for n in labels[kept].tolist()], scores[kept]


class FewshotNER(EntityPipe):
    """Detects spans and types them, over one encoder pass."""

    def _find(self, encoded: EncodedDocs, learner: Learner, task: Task) -> Found:
        spans, detected, _ = learner.detect(encoded.words, task.weights)
        return self._type(encoded.words, spans, detected, learner, task)


class FewshotEntityTyper(EntityPipe):
    """Types the spans of a span group, or another component's entities.

    spans_key: The span group. By default the span detector's candidates or else `Doc.ents`.
    retype: If given, only spans that have one of these labels are typed.
    """

    def __init__(
        self, *arguments: Any, spans_key: str | None, retype: Sequence[str] | None, **settings: Any
    ) -> None:
        super().__init__(*arguments, **settings)
        self.spans_key, self.retype = spans_key, retype

    def _find(self, encoded: EncodedDocs, learner: Learner, task: Task) -> Found:
        bounds, evidence = [], []
        for doc, offset in zip(encoded.docs, encoded.offsets(), strict=False):
            for span, score in self._given(doc.doc):
                start, end = doc.words_of(span)
                if start < end and (self.retype is None or span.label_ in self.retype):
                    bounds.append((offset + start, offset + end))
                    evidence.append(score)
        spans = encoded.words.text.new_tensor(bounds).view(-1, 2)
        detected = encoded.words.vectors.new_tensor(evidence)
        return self._type(encoded.words, spans, detected, learner, task)

    def _given(self, doc: Doc) -> Iterable[tuple[Span, float]]:
        """Return the spans to type, each with the detector's score, or NaN if it has none."""
        if self.spans_key is None:
            detected = [group for group in doc.spans.values() if group.attrs.get(DETECTED)]
            group = detected[-1] if detected else None
        elif self.spans_key in doc.spans:
            group = doc.spans[self.spans_key]
        else:
            raise FewshotError(
                f"'{self.name}' types the span group '{self.spans_key}', which this Doc lacks. "
                "Put the component that writes it earlier in the pipeline, or change `spans_key`."
            )
        spans = doc.ents if group is None else group
        scores = group.attrs["scores"] if group is not None and group.attrs.get(DETECTED) else []
        if len(scores) != len(spans):  # Not the detector's, or edited since.
            scores = [torch.nan] * len(spans)
        return zip(spans, scores, strict=True)
