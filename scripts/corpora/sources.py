"""Reads the public corpora as their authors published them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from spacy_fewshot_ner.data.examples import LabelledText, Mention
from spacy_fewshot_ner.data.tags import from_tags


def columns(paths: Iterable[Path], token: int = 0, tag: int = -1) -> Iterator[LabelledText]:
    """Read files with one token a line, in known columns."""
    for path in sorted(paths):
        for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8")):
            lines = (line for line in block.split("\n") if not line.startswith(("# id", "#\thttp")))
            rows = [row for row in map(str.split, lines) if len(row) > 1 and row[0] != "-DOCSTART-"]
            if rows:
                yield from_tags([row[token] for row in rows], [row[tag] for row in rows], str(path))


def joined(texts: Iterable[LabelledText]) -> Iterator[LabelledText]:
    """Merge the copies of a sentence, each of which labels some of the types."""
    mentions: dict[str, set[Mention]] = defaultdict(set)
    for text in texts:
        mentions[text.text].update(text.mentions)
    for sentence, found in mentions.items():
        ordered = sorted(found)
        if all(a.end <= b.start for a, b in pairwise(ordered)):
            yield LabelledText(sentence, tuple(ordered))


def snips(assets: Path) -> Iterator[LabelledText]:
    words, tags = (
        (assets / "snips/train" / name).read_text(encoding="utf-8").splitlines()
        for name in ("seq.in", "seq.out")
    )
    for line, line_tags in zip(words, tags, strict=True):
        yield from_tags(line.split(), line_tags.split(), "snips")


def tweets(assets: Path) -> Iterator[LabelledText]:
    """Read the Broad Twitter Corpus, which writes a handle as two mentions, `@` and a name."""
    for text in columns(assets.glob("btc/*.conll")):
        tokens = text.text.split(" ")
        labels = {m.start: m for m in text.mentions}
        words: list[str] = []
        tags: list[str] = []
        offset = end = 0
        for token in tokens:
            if offset in labels:
                end, tag = labels[offset].end, f"B-{labels[offset].label}"
            else:
                tag = f"I{tags[-1][1:]}" if offset < end else "O"
            if words and words[-1] in "@#" and token[0].isalnum():
                words[-1] += token
                tags[-1] = tag if tags[-1] == "O" else tags[-1]
            else:
                words.append(token)
                tags.append(tag)
            offset += len(token) + 1
        yield from_tags(words, tags, text.origin)


def queries(assets: Path) -> Iterator[LabelledText]:
    """Read CLINC150's training queries as unlabelled text."""
    splits = json.loads((assets / "clinc150/data_full.json").read_text(encoding="utf-8"))
    return (LabelledText(text) for text, _ in splits["train"])
