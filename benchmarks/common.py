"""What the benchmarks share."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import mean
from typing import Any

import spacy

from spacy_fewshot_ner.data.examples import LabelledText
from spacy_fewshot_ner.data.readers import read_examples
from spacy_fewshot_ner.pipeline.tagger import ComponentTagger

# Some corpora label parts of tokens.
warnings.filterwarnings("ignore", ".*widened to whole tokens")


class Task:
    def __init__(self, folder: Path) -> None:
        self.folder, self.name, self.lang = folder, folder.name, folder.parent.name
        self.query = read_examples(folder / "query.jsonl")

    def support(self, shots: int, number: int) -> list[LabelledText]:
        return read_examples(self.folder / f"support-{shots}shot-{number}.jsonl")

    def pool(self) -> list[LabelledText]:
        return read_examples(self.folder / "pool.jsonl")


def read_tasks(folder: Path, only: str | None = None) -> list[Task]:
    return [Task(x) for x in sorted(folder.iterdir()) if not only or x.name in only.split(",")]


def product(lang: str, **config: Any) -> ComponentTagger:
    return ComponentTagger(spacy.blank(lang).add_pipe("fewshot_ner", config=config))


def print_table(columns: Iterable[str], rows: Mapping[str, list[float]]) -> None:
    """Print a Markdown table, with the mean of each column last."""
    columns = list(columns)
    means = [mean(column) for column in zip(*rows.values(), strict=True)]
    print("| | " + " | ".join(columns) + " |\n|---|" + "---:|" * len(columns))
    for name, values in {**rows, "**mean**": means}.items():
        print(f"| {name} | " + " | ".join(f"{value:.1f}" for value in values) + " |", flush=True)
