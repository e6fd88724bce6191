"""Draws few-shot tasks from the evaluation corpora, none of which is trained on.

    python benchmarks/tasks.py ASSETS OUTPUT

A task is a folder with `query.jsonl`, from a dev or test split, and from the train split
`pool.jsonl` and `support-Kshot-N.jsonl`.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

import srsly

from spacy_fewshot_ner.data.examples import LabelledText, Mention
from spacy_fewshot_ner.data.readers import read_examples

SHOTS = (1, 5, 20)
SUPPORT_SETS = 3
QUERY_WORDS = 5000
QUERY_MENTIONS = 150
POOL_TEXTS = 500
# CrossNER runs some names together. A user would not.
NAMES = {
    "programlang": "programming language",
    "literarygenre": "literary genre",
    "musicgenre": "music genre",
    "musicalartist": "musical artist",
    "musicalinstrument": "musical instrument",
    "politicalparty": "political party",
    "chemicalcompound": "chemical compound",
    "chemicalelement": "chemical element",
    "astronomicalobject": "astronomical object",
    "academicjournal": "academic journal",
    "PER": "person",
    "LOC": "location",
    "ORG": "organisation",
    "OTH": "other",
}

Texts = list[LabelledText]


def corpora(assets: Path) -> Iterator[tuple[str, Texts, Texts]]:
    def read(name: str) -> Texts:
        return [_renamed(text) for text in read_examples(assets / name)]

    for domain in ("ai", "literature", "music", "politics", "science"):
        train, dev = (read(f"crossner/{domain}/{split}.txt") for split in ("train", "dev"))
        yield f"en/{domain}", train, dev
    yield "en/tweets", read("wnut17/train.conll"), read("wnut17/dev.conll")
    yield "en/diseases", read("ncbi-disease/train.tsv"), read("ncbi-disease/devel.tsv")
    train, dev = (read(f"prodigy/fashion_brands_{split}.jsonl") for split in ("training", "eval"))
    yield "en/fashion", train, dev
    train, dev = (
        _bookings(assets / f"restaurants8k/{split}.json") for split in ("train_0", "test")
    )
    yield "en/bookings", train, dev
    german = read("germeval/NER-de-dev.tsv")
    yield "de/germeval", german[::2], german[1::2]


def _renamed(text: LabelledText) -> LabelledText:
    """GermEval's derived words and parts of words are no entities of the four main types."""
    kept = (m for m in text.mentions if not m.label.endswith(("deriv", "part")))
    return text._replace(
        mentions=tuple(m._replace(label=NAMES.get(m.label, m.label)) for m in kept)
    )


def _bookings(path: Path) -> Texts:
    texts = []
    for row in srsly.read_json(path):
        spans = [(label["valueSpan"], label["slot"]) for label in row.get("labels", [])]
        mentions = sorted(Mention(x.get("startIndex", 0), x["endIndex"], slot) for x, slot in spans)
        if all(a.end <= b.start for a, b in pairwise(mentions)):
            texts.append(LabelledText(row["userInput"].get("text", ""), tuple(mentions)))
    return read_examples(text for text in texts if text.text.strip())


def draw_support(train: Texts, shots: int, rng: Random) -> Texts:
    """Return texts with at least `shots` mentions of each label, where there are that many."""
    totals = Counter(mention.label for text in train for mention in text.mentions)
    support: Texts = []
    counts: Counter[str] = Counter()
    for label, _ in reversed(totals.most_common()):
        for text in rng.sample(train, len(train)):
            wanted = counts[label] < shots and any(m.label == label for m in text.mentions)
            if wanted and text not in support:
                support.append(text)
                counts.update(mention.label for mention in text.mentions)
    return support


def write(path: Path, texts: Texts) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(path, (t.as_record() for t in texts))


def main(assets: Path, output: Path) -> None:
    for name, train, test in corpora(assets):
        rng = Random(name)
        seen = {text.text for text in train}
        query, words, mentions = [], 0, 0
        for text in rng.sample(test, len(test)):
            if text.text not in seen and (words < QUERY_WORDS or mentions < QUERY_MENTIONS):
                query.append(text)
                words += len(text.text.split())
                mentions += len(text.mentions)
        write(output / name / "query.jsonl", query)
        write(output / name / "pool.jsonl", rng.sample(train, min(POOL_TEXTS, len(train))))
        for shots in SHOTS:
            for n in range(SUPPORT_SETS):
                support = draw_support(train, shots, rng)
                write(output / name / f"support-{shots}shot-{n}.jsonl", support)
        print(f"{name}: {len(query)} queries, {mentions} mentions")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
