"""Small things that many tests need."""

import json
import os
import subprocess
import sys
from pathlib import Path

import spacy

ROOT = Path(__file__).parent.parent
SUPPORT = ROOT / "assets/example/support.jsonl"
TEXTS_FILE = ROOT / "assets/example/texts.txt"
TEXTS = TEXTS_FILE.read_text(encoding="utf-8").splitlines()

TRIPS = [
    {
        "text": "We flew from Lisbon to Oslo with Marta.",
        "entities": {"CITY": ["Lisbon", "Oslo"], "PERSON": ["Marta"]},
    },
    {
        "text": "Tom Baker moved to Chicago last year.",
        "entities": {"CITY": ["Chicago"], "PERSON": ["Tom Baker"]},
    },
    {
        "text": "In Nairobi I met Grace and David.",
        "entities": {"CITY": ["Nairobi"], "PERSON": ["Grace", "David"]},
    },
    {
        "text": "Alice Wong has never seen Madrid.",
        "entities": {"CITY": ["Madrid"], "PERSON": ["Alice Wong"]},
    },
]


def pipeline(support=SUPPORT, checkpoint="fast", lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("fewshot_ner", config={"checkpoint": str(checkpoint), **config}).adapt(support)
    return nlp


def entities(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def results(nlp, texts=TEXTS, key="fewshot_ner", **options):
    """Each doc's entities by offset, and its scores, rounded past the noise of summing."""
    return [
        (
            [(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents],
            [Near(score) for score in doc.spans[key].attrs["scores"]],
        )
        for doc in nlp.pipe(texts, **options)
    ]


class Near(float):
    __hash__ = None

    def __eq__(self, other):
        return abs(self - other) < 1e-4


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read_jsonl(text):
    return [json.loads(line) for line in text.split("\n") if line]


def python(*arguments, env=None, **options):
    """Run Python in a new process, which must succeed unless `check=False`."""
    check = options.pop("check", True)
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
    assert not check or done.returncode == 0, done.stderr
    return done
