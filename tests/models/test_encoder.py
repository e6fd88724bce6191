import json

import numpy as np
import pytest
import torch

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.models.pretrained import load_pretrained
from spacy_fewshot_ner.runtime.backends import Int8Backend
from spacy_fewshot_ner.runtime.graph import build_graph
from spacy_fewshot_ner.runtime.windows import Window, pack

IDS = [np.array([2, 9, 14, 30, 7, 3]), np.array([2, 11, 3])]


def batch(ids=IDS):
    return pack([Window(own, own, own) for own in ids], 8, torch.device("cpu"))


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert", "distilbert"])
@pytest.mark.parametrize("layers", [1, 2])
@torch.no_grad()
def test_the_encoder_matches_transformers(kind, layers, make_encoder, tmp_path):
    reference = make_encoder(tmp_path, kind)
    states = [
        reference(torch.tensor(x)[None], output_hidden_states=True).hidden_states for x in IDS
    ]
    encoder, _ = load_pretrained(str(tmp_path), layers)
    assert encoder([batch()]).allclose(torch.cat([own[layers][0] for own in states]), atol=1e-5)


@torch.no_grad()
def test_merging_adapters_keeps_the_output(toy):
    encoder, _ = load_pretrained(str(toy.folder / "encoder"), 2)
    pretrained = encoder([batch()])
    encoder.add_adapters(4, 1)
    for adapter in encoder.adapters().values():
        adapter.normal_(std=0.2)
    adapted = encoder([batch()])
    encoder.merge_adapters()
    assert not adapted.allclose(pretrained, atol=1e-2)
    assert encoder([batch()]).allclose(adapted, atol=1e-5)


@torch.no_grad()
def test_the_int8_graph_is_close_to_torch_and_blind_to_batch_mates(toy):
    encoder, _ = load_pretrained(str(toy.folder / "encoder"), 2)
    graph = torch.frombuffer(bytearray(build_graph(encoder, [batch()])), dtype=torch.uint8)
    int8 = Int8Backend(encoder, graph)
    assert torch.cosine_similarity(int8(batch()), encoder([batch()])).min() > 0.999
    assert int8(batch()).equal(torch.cat([int8(batch([own])) for own in IDS]))


def test_unusable_encoders_are_refused(make_encoder, tmp_path):
    make_encoder(tmp_path)
    with pytest.raises(FewshotError, match="has 2 layers"):
        load_pretrained(str(tmp_path), 3)
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(FewshotError, match="download the encoder again"):
        load_pretrained(str(tmp_path), 2)
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(FewshotError, match="not supported"):
        load_pretrained(str(tmp_path), 2)
