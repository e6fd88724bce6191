"""Tokenizes support texts without leaving their words in the pipeline's vocab, which is saved."""

import copy
from collections.abc import Callable
from typing import Any

from spacy.pipeline import Sentencizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab


def private_tokenizer(tokenizer: Any) -> Callable[[str], Doc]:
    """Return a copy of a tokenizer with a vocab of its own. It also marks sentences.

    A memory zone would not do: closing one ends the caller's zone, and other threads' Docs, too.
    """
    if isinstance(tokenizer, Tokenizer):
        tokenizer = copy.deepcopy(tokenizer, {id(tokenizer.vocab): Vocab()})
    elif hasattr(tokenizer, "vocab"):
        tokenizer = copy.copy(tokenizer)
        tokenizer.vocab = Vocab()
    sentencizer = Sentencizer()  # A span getter may ask for sentences.
    return lambda text: sentencizer(tokenizer(text))
