"""The Thinc model that turns Docs into word vectors."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..data.alignment import DocWords, SpanGetter
from ..models.words import Words
from ..runtime.engine import Engine


class EncodedDocs(NamedTuple):
    docs: list[DocWords]
    words: Words  # of all the docs, end to end

    def offsets(self) -> list[int]:
        """Return the index in `words` at which each doc starts."""
        return list(accumulate((len(doc.tokens) for doc in self.docs), initial=0))

    def locate(self, spans: Tensor) -> Iterator[tuple[int, int, int]]:
        """Yield for each span of words the number of its doc, and its start and end in tokens."""
        offsets = self.offsets()
        for n, (start, end) in zip(
            self.words.text[spans[:, 0]].tolist(), spans.tolist(), strict=True
        ):
            yield n, *self.docs[n].tokens_of(start - offsets[n], end - offsets[n])


def build_word_vectors(get_spans: SpanGetter) -> Model[tuple[Engine, list[Doc]], EncodedDocs]:
    """The model has no weights of its own: components share theirs through an engine.

    get_spans: Gives the stretches of a Doc that the encoder reads apart from each other.
    """
    return Model("fewshot_word_vectors", _forward, attrs={"get_spans": get_spans})


@torch.no_grad()
def _forward(
    model: Model, inputs: tuple[Engine, list[Doc]], is_train: bool
) -> tuple[EncodedDocs, Callable]:
    engine, docs = inputs
    split = [DocWords(doc, model.attrs["get_spans"]) for doc in docs]
    vectors = engine.encode([doc.passage for doc in split])
    words = Words.of(vectors, [len(doc.tokens) for doc in split])
    return EncodedDocs(split, words), lambda _: (engine, [])
