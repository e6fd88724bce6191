import os
import string
import sys
from random import Random
from types import SimpleNamespace

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import pytest
import torch
import transformers
from helpers import pipeline, write_jsonl
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from spacy_fewshot_ner.cli import main

KINDS = {
    "animal": ["cat", "dog", "horse", "brown bear"],
    "fruit": ["apple", "pear", "plum", "wild cherry"],
    "tool": ["saw", "drill", "hammer", "claw bar"],
}
FILLER = ["the", "a", "we", "found", "near", "and", "then", "lost", "some", "old"]

CONFIG = """
[encoder]
name = "{encoder}"
layers = 2
adapter_rank = 4
frozen_layers = 0

[learner]
context = 8
hidden = 16

[training]
steps = 12
precision = "fp32"
pool_words = 120
dev_pools = 2
score_every = 6
save_every = 2

[corpora]

[corpora.train]

[corpora.train.toy]
path = "{folder}/train.jsonl"

[corpora.dev]

[corpora.dev.toy]
path = "{folder}/dev.jsonl"
"""


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    os.environ["FEWSHOT_NER_CACHE"] = str(folder)
    return folder


@pytest.fixture(scope="session")
def fast(cache):
    """The small shipped checkpoint, adapted to the example. Tests must not change it."""
    return pipeline()


@pytest.fixture(scope="session")
def base(cache):
    return pipeline(checkpoint="base")


@pytest.fixture(scope="session")
def make_encoder():
    """Return a function that saves a random two-layer encoder, as Hugging Face would."""
    words = " ".join([*FILLER, *(name for names in KINDS.values() for name in names)]).split()
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = dict.fromkeys(
        ["[UNK]", "[PAD]", "[CLS]", "[SEP]", *words, *letters, *(f"##{x}" for x in letters)]
    )
    tokenizer = Tokenizer(models.WordPiece({x: n for n, x in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.enable_truncation(8)  # As some published tokenizers do.

    def make(folder, kind="bert", seed=0):
        torch.manual_seed(seed)
        config = transformers.AutoConfig.for_model(
            kind,
            vocab_size=len(pieces),
            hidden_size=32,
            num_hidden_layers=2,
            num_attention_heads=2,
            max_position_embeddings=66,
            pad_token_id=1,
            initializer_range=0.1,
            **{"hidden_dim" if kind == "distilbert" else "intermediate_size": 64},
        )
        model = transformers.AutoModelForMaskedLM.from_config(config).eval()
        model.save_pretrained(folder)
        tokenizer.save(str(folder / "tokenizer.json"))
        return model.base_model

    return make


@pytest.fixture(scope="session")
def toy(tmp_path_factory, make_encoder):
    """A tiny encoder, a made-up corpus and a config that meta-trains the one on the other."""
    folder = tmp_path_factory.mktemp("toy")
    make_encoder(folder / "encoder")
    rng = Random(0)

    def sentence():
        labels = rng.sample(list(KINDS), rng.randint(0, 2))
        entities = {label: [rng.choice(KINDS[label])] for label in labels}
        parts = [*rng.choices(FILLER, k=6), *(names[0] for names in entities.values())]
        return {"text": " ".join(rng.sample(parts, len(parts))), "entities": entities}

    for name, size in (("train", 200), ("dev", 60), ("support", 12)):
        write_jsonl(folder / f"{name}.jsonl", [sentence() for _ in range(size)])
    config = folder / "toy.cfg"
    config.write_text(
        CONFIG.format(encoder=(folder / "encoder").as_posix(), folder=folder.as_posix())
    )
    return SimpleNamespace(folder=folder, config=config, support=folder / "support.jsonl")


@pytest.fixture
def cli(monkeypatch, capfd):
    """Run `fewshot-ner` in this process. An exception other than an exit fails the test."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["fewshot-ner", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        assert bool(stop.value.code) == fails, (stop.value.code, err)
        return f"{err}{stop.value.code}" if fails else out

    return run
