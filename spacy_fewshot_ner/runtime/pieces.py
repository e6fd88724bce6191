"""Splits words into the encoder's pieces."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..data.examples import Passage
from ..data.mentions import UNSPACED

NO_WORD = -1
PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
LONE_SPACES = ("\u2581", "\u0120")  # in SentencePiece and in byte-level vocabularies
REMEMBERED_WORDS = 50_000


class Pieces(NamedTuple):
    ids: np.ndarray  # [P]
    words: np.ndarray  # [P] the word that each piece is part of, or NO_WORD for a line break


class PieceSplitter:
    """Reads each word as if a space came before it.

    Raw text and pre-tokenised text thus look alike to the encoder, and no two words share a piece.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "<s>" in a text is text
        self.tokenizer = tokenizer
        self.opening, self.closing = tokenizer.encode("").ids
        self.line_break = tokenizer.encode("\n", add_special_tokens=False).ids or [self.closing]
        self._word_pieces = lru_cache(REMEMBERED_WORDS)(self._split_word)

    def _split_word(self, word: str) -> list[int]:
        plain = unicodedata.normalize("NFKC", word).translate(PLAIN_QUOTES)
        ids = self.tokenizer.encode(f" {plain}", add_special_tokens=False).ids
        if UNSPACED.match(plain) and ids and self.tokenizer.id_to_token(ids[0]) in LONE_SPACES:
            ids = ids[1:]  # The encoder never saw spaces between the words of these scripts.
        # Some tokenizers drop control characters, and every word needs a vector.
        return ids or [self.closing]

    def __call__(self, passage: Passage, start: int, end: int) -> Pieces:
        """Return the pieces of the words from `start` to `end`."""
        runs: list[Sequence[int]] = []
        owners = []
        for word in range(start, end):
            if word > start and word in passage.line_starts:
                runs.append(self.line_break)
                owners.append(NO_WORD)
            runs.append(self._word_pieces(passage.words[word]))
            owners.append(word)
        ids = np.fromiter(chain.from_iterable(runs), np.int64)
        return Pieces(ids, np.repeat(np.array(owners, np.int64), [len(run) for run in runs]))
