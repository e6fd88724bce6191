"""What the few-shot components share: adapting, batching and saving."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import torch
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, get_torch_default_device

from ..data.alignment import align
from ..data.readers import Source, read_support
from ..errors import FewshotError
from ..meta.learner import Learner
from ..runtime.backbone import Backbone
from ..runtime.engine import GROUP_WORDS, Engine
from ..runtime.groups import groups
from ..runtime.task import Adapter, Task
from . import saving
from .private_tokenizer import private_tokenizer
from .word_vectors import EncodedDocs

PRECISIONS = ("auto", "int8", "fp32")

# For each doc, its spans as (start token, end token, label, score).
Predictions = list[list[tuple[int, int, str, float]]]
# Spans of words [S, 2] in text order, their labels, and their scores [S].
Found = tuple[torch.Tensor, list[str], torch.Tensor]


class FewshotPipe(Pipe):
    """A component that learns its labels from a support set."""

    def __init__(
        self, nlp: Language, name: str, model: Model, *, checkpoint: str, precision: str
    ) -> None:
        if precision not in PRECISIONS:
            raise FewshotError(f"precision is one of {', '.join(PRECISIONS)}, not {precision!r}.")
        self.nlp, self.name, self.model = nlp, name, model
        self.checkpoint, self.precision = checkpoint, precision
        self._state: saving.Adapted | None = None
        self._adapter: Adapter | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self._state.task.labels if self._state else ()

    @torch.inference_mode(False)  # The inner loop needs gradients, whatever the caller's mode.
    def adapt(self, support: Source, *, descriptions: Mapping[str, str] | None = None) -> Self:
        """Learn the labels of a support set, starting afresh from the meta-learned weights.

        support: A path, several paths, or examples in memory.
        descriptions: A few words for any label whose name does not say what it means.

        If this raises, the component is as it was.
        """
        examples = read_support(support)
        labels = {mention.label for example in examples for mention in example.mentions}
        if unknown := sorted(set(descriptions or ()) - labels):
            raise FewshotError(
                f"The support set has no example of the described label {unknown[0]}."
            )
        make_doc = private_tokenizer(self.nlp.tokenizer)
        passages = align(examples, make_doc, self.model.attrs["get_spans"])
        backbone = self._state.backbone if self._state else Backbone.of_checkpoint(self.checkpoint)
        task = self._adapter_for(backbone).adapt(passages, descriptions or {})
        return self._restore(saving.Adapted(backbone, task))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        support: Any = None,
        descriptions: dict[str, str] | None = None,
    ) -> None:
        """Adapt to `support`, from the config's `[initialize]` block. Without one, do nothing."""
        if support is not None:
            self.adapt(support, descriptions=descriptions)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in groups(stream, len, GROUP_WORDS, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    @torch.no_grad()
    def predict(self, docs: Iterable[Doc]) -> Predictions:
        """Return each doc's spans, leaving the docs as they are."""
        state = self._state  # One read, since another thread may adapt meanwhile.
        if state is None:
            raise FewshotError(
                f"The component '{self.name}' has no labels yet. Call "
                f'nlp.get_pipe("{self.name}").adapt("support.jsonl") first, or set `support` in '
                f"the config's [initialize.components.{self.name}] block."
            )
        engine = self._adapter_for(state.backbone).engine
        encoded: EncodedDocs = self.model.predict((engine, list(docs)))
        predictions: Predictions = [[] for _ in encoded.docs]
        if len(encoded.words):
            spans, labels, scores = self._find(
                encoded, engine.learner, state.task.to(engine.device)
            )
            for (n, start, end), label, score in zip(
                encoded.locate(spans), labels, scores.tolist(), strict=True
            ):
                predictions[n].append((start, end, label, score))
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: Predictions) -> None:
        raise NotImplementedError

    def _find(self, encoded: EncodedDocs, learner: Learner, task: Task) -> Found:
        raise NotImplementedError

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        path = Path(path)
        # `Language.to_disk` writes the config first, and keeps the vocab for itself.
        in_pipeline = "vocab" in exclude and (path.parent / "config.cfg").exists()
        saving.to_disk(self._state, path, in_pipeline)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(saving.from_disk(Path(path)))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return saving.to_bytes(self._state)

    def task_bytes(self) -> bytes:
        """Return the task weights alone, which is enough to tell two adapted components apart."""
        return self._state.task.to_bytes() if self._state else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(saving.from_bytes(data))

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the adapter, which holds the support set's words and a live session."""
        return Pipe.__new__, (type(self),), {**vars(self), "name": self.name, "_adapter": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def _restore(self, state: saving.Adapted | None) -> Self:
        for label in state.task.labels if state else ():
            self.nlp.vocab.strings.add(label, allow_transient=False)  # type: ignore[call-arg]
        self._state = state
        return self

    def _adapter_for(self, backbone: Backbone) -> Adapter:
        engine = Engine.shared(backbone, self.precision, get_torch_default_device())
        adapter = self._adapter
        if adapter is None or adapter.engine is not engine:
            adapter = self._adapter = Adapter(engine)
        return adapter
