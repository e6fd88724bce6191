import itertools
import re

import pytest
import torch

from spacy_fewshot_ner.models.decoding import (
    TAGS,
    best_disjoint,
    proposals,
    span_scores,
    spans_to_tags,
    viterbi,
)


@pytest.mark.parametrize("seed", range(25))
def test_viterbi_finds_the_best_legal_path_of_each_text(seed):
    torch.manual_seed(seed)
    lengths = torch.randint(1, 6, (3,))
    scores = torch.randn(int(lengths.sum()), 5)
    expected = []
    for own in scores.split(lengths.tolist()):
        paths = itertools.product(range(5), repeat=len(own))
        legal = (p for p in paths if re.fullmatch("(O|S|BI*E)*", "".join(TAGS[t] for t in p)))
        expected += max(legal, key=lambda path, own=own: own[range(len(own)), path].sum())
    spans = viterbi(scores, torch.repeat_interleave(lengths))
    assert spans_to_tags(spans, len(scores)).tolist() == expected


@pytest.mark.parametrize("seed", range(10))
def test_proposals_are_the_spans_whose_least_likely_tag_passes(seed):
    torch.manual_seed(seed)
    text = torch.tensor([0] * 7 + [1] * 5)
    probabilities = torch.randn(12, 5).softmax(1)
    expected = {}
    for start, end in itertools.combinations(range(13), 2):
        tags = "S" if end - start == 1 else "B" + "I" * (end - start - 2) + "E"
        score = min(probabilities[start + n, TAGS.index(tag)].item() for n, tag in enumerate(tags))
        if score > 0.1 and text[start] == text[end - 1]:
            expected[start, end] = score
    spans = proposals(probabilities, text, 0.1)
    scores = span_scores(probabilities, spans).tolist()
    assert dict(zip(map(tuple, spans.tolist()), scores, strict=True)) == expected


def test_the_better_of_two_overlapping_spans_is_kept():
    spans = torch.tensor([[4, 6], [0, 2], [1, 3], [3, 4], [2, 5]])
    assert best_disjoint(spans, torch.tensor([0.5, 0.6, 0.9, 0.2, 0.7])) == [2, 3, 0]
