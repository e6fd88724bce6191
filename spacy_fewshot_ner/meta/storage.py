"""Named tensors with a JSON header, as safetensors. Nothing is ever pickled."""

import json
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from ..errors import FewshotError

KEY = "spacy_fewshot_ner"
FORMAT_VERSION = 1


def dump(kind: str, header: dict[str, Any], tensors: dict[str, Tensor]) -> bytes:
    described = json.dumps({"kind": kind, "format_version": FORMAT_VERSION, **header})
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(plain, {KEY: described})


def load(kind: str, source: Path | bytes) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Return the header and tensors that `dump` was given. A file's tensors are read on demand."""
    place = source if isinstance(source, Path) else "The data"
    try:
        if isinstance(source, Path):
            with safetensors.safe_open(source, "pt") as file:
                metadata = file.metadata()
            tensors = safetensors.torch.load_file(source)
        else:
            tensors = safetensors.torch.load(source)
            size = int.from_bytes(source[:8], "little")
            metadata = json.loads(source[8 : 8 + size]).get("__metadata__")
    except (OSError, SafetensorError) as error:
        raise FewshotError(
            f"{place} cannot be read as a {kind} ({error}). It may be missing or cut short: "
            "copy, download or save it again."
        ) from error
    header = json.loads((metadata or {}).get(KEY, "{}"))
    if header.pop("kind", None) != kind:
        raise FewshotError(
            f"{place} is not a {kind} of spacy_fewshot_ner. Use one that this package wrote, "
            "for instance with `fewshot-ner train`."
        )
    version = header.pop("format_version")
    if version > FORMAT_VERSION:
        raise FewshotError(
            f"{place} has format version {version}, and this spacy_fewshot_ner reads up to "
            f"{FORMAT_VERSION}. Upgrade the package."
        )
    return header, tensors


def prefixed(prefix: str, tensors: dict[str, Any]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Undo `prefixed`, leaving out the other tensors."""
    start = f"{prefix}."
    return {name.removeprefix(start): t for name, t in tensors.items() if name.startswith(start)}
