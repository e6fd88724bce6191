from collections import Counter
from random import Random

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

from spacy_fewshot_ner.data.examples import Passage
from spacy_fewshot_ner.runtime.pieces import PieceSplitter
from spacy_fewshot_ner.runtime.windows import batch_windows, cut_windows, pool_pieces


@pytest.mark.parametrize("seed", range(25))
def test_windows_fit_overlap_and_give_every_piece_a_whole_share(seed, toy):
    rng = Random(seed)
    splitter = PieceSplitter(Tokenizer.from_file(str(toy.folder / "encoder/tokenizer.json")))
    sizes = {"cat": 1, "xyz": 3, "\x07": 1, "q" * 90: 90}
    passages = [
        Passage(tuple(rng.choices(list(sizes), [30, 9, 1, 1], k=count)), frozenset({3, 40}))
        for count in rng.choices([0, 1, 7, 60, 400], k=4)
    ]
    words = [word for passage in passages for word in passage.words]
    positions = rng.choice([100, 128, 512])
    windows = cut_windows(passages, splitter, positions)

    assert all(len(window.ids) <= min(positions, 160) for window in windows)
    shares = np.zeros(len(words))
    for window in windows:
        np.add.at(shares, window.words, window.weights)
    assert shares == pytest.approx([sizes[word] for word in words], abs=1e-3)

    budget = rng.choice([1, 200, 1000])
    batches = list(batch_windows(windows, budget, 8))
    assert Counter(id(w) for batch in batches for w in batch) == Counter(map(id, windows))
    assert all(len(batch) == 1 or sum(len(w.ids) for w in batch) <= budget for batch in batches)
    numbered = [
        (batch, torch.tensor(np.concatenate([w.words for w in batch]))[:, None])
        for batch in batches
    ]
    pooled = pool_pieces(numbered, len(words), 1, torch.device("cpu"))
    assert pooled[:, 0].tolist() == pytest.approx(list(range(len(words))), abs=1e-2)
