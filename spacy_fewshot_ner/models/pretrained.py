"""Reads a pretrained encoder and its tokenizer from the Hugging Face hub or from a folder."""

import hashlib
import json
import re
import sys
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from torch import Tensor

from ..errors import FewshotError
from .encoder import Encoder, EncoderShape

FILES = ("config.json", "tokenizer.json", "model.safetensors")
# These count positions from just past the padding id.
ROBERTA_TYPES = ("roberta", "xlm-roberta", "camembert")
MODEL_TYPES = ("bert", "distilbert", *ROBERTA_TYPES)

# Our name for each part of a layer, then BERT's and DistilBERT's.
LAYER_PARTS = {
    "query": ("attention.self.query", "attention.q_lin"),
    "key": ("attention.self.key", "attention.k_lin"),
    "value": ("attention.self.value", "attention.v_lin"),
    "mix": ("attention.output.dense", "attention.out_lin"),
    "mix_norm": ("attention.output.LayerNorm", "sa_layer_norm"),
    "expand": ("intermediate.dense", "ffn.lin1"),
    "contract": ("output.dense", "ffn.lin2"),
    "contract_norm": ("output.LayerNorm", "output_layer_norm"),
}


def load_pretrained(name: str, layers: int) -> tuple[Encoder, Tokenizer]:
    """Return the first `layers` layers of a pretrained encoder, and its tokenizer."""
    config_file, tokenizer_file, weights_file = (fetch(name, file) for file in FILES)
    try:
        config = json.loads(config_file.read_bytes())
        _check_supported(name, config, layers)
        weights = _read_weights(weights_file, config, layers)
    except (SafetensorError, json.JSONDecodeError, KeyError) as error:
        raise FewshotError(
            f"The encoder '{name}' in {weights_file.parent} is damaged or incomplete "
            f"({error!r}). Delete that folder and download the encoder again."
        ) from error
    shape = EncoderShape(
        layers=layers,
        width=weights["pieces"].shape[1],
        heads=config.get("num_attention_heads") or config["n_heads"],
        feed_forward=len(weights["layers.0.expand.bias"]),
        vocabulary=len(weights["pieces"]),
        positions=len(weights["positions"]),
        epsilon=config.get("layer_norm_eps", 1e-12),
    )
    return Encoder(shape, weights), Tokenizer.from_file(str(tokenizer_file))


def fingerprint(weights: dict[str, Tensor]) -> str:
    """Return a SHA-256 digest of named tensors."""
    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(name.encode())
        digest.update(weights[name].detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def fetch(name: str, file: str) -> Path:
    """Return one file of an encoder. The network is used only if the file is not on disk."""
    if Path(name).is_dir():
        if not Path(name, file).is_file():
            raise FewshotError(f"The encoder folder {name} needs {', '.join(FILES)}: no {file}.")
        return Path(name, file)

    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, file)
        if isinstance(cached, str):
            return Path(cached)
        print(f"Downloading {file} of the encoder {name} (first use only).", file=sys.stderr)
        return Path(hub.hf_hub_download(name, file))
    except Exception as error:  # The hub's client raises several unrelated families of errors.
        raise FewshotError(
            f"Could not download {file} of the encoder '{name}', and it is not a folder. Check "
            "the name and the network. To work offline, run `fewshot-ner download` while online, "
            f"or load a saved pipeline. The cause: {error}"
        ) from error


def _check_supported(name: str, config: dict, layers: int) -> None:
    activation = config.get("hidden_act", config.get("activation"))
    absolute = config.get("position_embedding_type", "absolute") == "absolute"
    if config.get("model_type") not in MODEL_TYPES or activation != "gelu" or not absolute:
        raise FewshotError(
            f"The encoder '{name}' ({config.get('model_type')}) is not supported. Choose one of "
            f"type {', '.join(MODEL_TYPES)}, with GELU and absolute positions."
        )
    depth = config.get("num_hidden_layers") or config["n_layers"]
    if not 1 <= layers <= depth:
        raise FewshotError(f"The encoder '{name}' has {depth} layers, so it cannot keep {layers}.")


def _read_weights(path: Path, config: dict, layers: int) -> dict[str, Tensor]:
    with safe_open(path, "pt") as file:
        stored = {_plain_name(key): key for key in file.keys()}  # noqa: SIM118

        def read(name: str) -> Tensor:
            return file.get_tensor(stored[name]).float()

        distilled = config["model_type"] == "distilbert"
        first = config["pad_token_id"] + 1 if config["model_type"] in ROBERTA_TYPES else 0
        positions = read("embeddings.position_embeddings.weight")[first:]
        if not distilled:  # Every piece is of token type 0.
            positions = positions + read("embeddings.token_type_embeddings.weight")[0]
        weights = {"pieces": read("embeddings.word_embeddings.weight"), "positions": positions}
        for kind in ("weight", "bias"):
            weights[f"norm.{kind}"] = read(f"embeddings.LayerNorm.{kind}")
            for n in range(layers):
                parts = {
                    ours: read(f"layer.{n}.{theirs[distilled]}.{kind}")
                    for ours, theirs in LAYER_PARTS.items()
                }
                parts["qkv"] = torch.cat([parts.pop(part) for part in ("query", "key", "value")])
                weights |= {f"layers.{n}.{part}.{kind}": value for part, value in parts.items()}
    return weights


def _plain_name(key: str) -> str:
    """Drop the prefix that a task head adds, and modernise the names of layer norm weights."""
    key = re.sub(r"^.*?\b(?=embeddings\.|layer\.)", "", key)
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")
