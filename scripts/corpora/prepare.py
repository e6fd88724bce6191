"""Turns the public corpora into the training and dev corpora of the shipped checkpoints.

python scripts/corpora/prepare.py ASSETS OUTPUT
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

import names
import sources
import srsly
from patterns import with_patterns

from spacy_fewshot_ner.data.examples import LabelledText, Mention

Texts = list[LabelledText]

# No training sentence holds one of these types, so the dev scores are on types that are new.
HELD_OUT = {
    "fewnerd": {
        "building/hotel",
        "creative work/painting",
        "product/ship",
        "event/protest",
        "miscellaneous/currency",
        "miscellaneous/law",
    },
    "multiconer": {"product/drink", "medical term/procedure", "person/cleric", "place/station"},
    "snips": {"movie_name", "movie_type", "location_name", "object_location_type"},
}
EVALUATION_TEXT = ("crossner/*/*.txt", "wnut17/*.conll", "ncbi-disease/*.tsv")

# The types whose names can stand in a tweet where another name stood.
STAND_INS = {
    "PER": ["person/actor", "person/politician", "person/athlete", "person/artist"],
    "LOC": ["location/city or country", "building/stadium", "location/park", "building/airport"],
    "ORG": [
        "organization/company",
        "organization/sports team",
        "organization/band",
        "organization/media",
        "organization/car brand",
        "product/software",
        "product/game",
        "product/car",
        "product/food",
        "product/other",
        "creative work/film",
        "creative work/tv show",
        "creative work/song or album",
    ],
}


def relabel(texts: Iterable[LabelledText], rename: Callable[[str], str | None]) -> Texts:
    """Rename each label, and drop the mentions whose new label is None."""
    return [
        text._replace(
            mentions=tuple(m._replace(label=new) for m in text.mentions if (new := rename(m.label)))
        )
        for text in texts
    ]


def fine_only(label: str) -> str | None:
    """In a corpus that labels only some fine types, the coarse types are incomplete."""
    fine = label.partition("/")[2]
    return None if fine == "other" else fine


def key(text: LabelledText) -> str:
    return re.sub(r"\W+", "", text.text.lower())


def hold_out(texts: Texts, types: set[str]) -> tuple[Texts, Texts]:
    """Return the training texts, and the dev texts: those with a held-out type and a few more."""
    train: Texts = []
    dev: Texts = []
    for n, text in enumerate(texts):
        held = n % 20 == 0 or any(mention.label in types for mention in text.mentions)
        (dev if held else train).append(text)
    return train, dev


def with_stand_ins(tweets: Texts, donors: Texts, rng: Random) -> Texts:
    """Put names of fine types into tweets, which the corpora label only coarsely."""
    pool = defaultdict(list)
    for donor in donors:
        for start, end, label in donor.mentions:
            if len(donor.text[start:end].split()) <= 4:
                pool[label].append(donor.text[start:end])
    made = []
    for tweet in tweets:
        text, done, mentions = "", 0, []
        for start, end, label in tweet.mentions:
            if tweet.text[start] == "@" and (start < 4 or rng.random() < 0.6):
                continue
            kind = rng.choice(STAND_INS[label if rng.random() < 0.7 else "ORG"])
            name = rng.choice(pool[kind])
            name = name.lower() if rng.random() < 0.2 else name[0].upper() + name[1:]
            text += tweet.text[done:start]
            kind = "person/person" if kind.startswith("person/") else kind
            mentions.append(Mention(len(text), len(text) + len(name), kind))
            text, done = text + name, end
        made.append(LabelledText(text + tweet.text[done:], tuple(mentions)))
    return made


def build(assets: Path) -> tuple[dict[str, Texts], dict[str, Texts]]:
    def columns(*patterns: str) -> Texts:
        return list(sources.columns(path for x in patterns for path in assets.glob(x)))

    def fewnerd(*patterns: str) -> Texts:
        return relabel(sources.joined(columns(*(f"fewnerd/{x}" for x in patterns))), names.fewnerd)

    def without(texts: Iterable[LabelledText], keys: set[str]) -> Texts:
        return [text for text in {key(t): t for t in texts}.values() if key(text) not in keys]

    banned = set(map(key, columns(*EVALUATION_TEXT)))
    whole = {
        "fewnerd": fewnerd("prerelease/*.txt") + fewnerd("sup_by_task/*/dev.txt"),
        "multiconer": relabel(columns("multiconer2/*.conll"), names.MULTICONER.get),
        "snips": list(sources.snips(assets)),
    }
    train, dev = {}, {}
    for name, texts in whole.items():
        train[name], dev[name] = hold_out(without(texts, banned), HELD_OUT[name])
    for name in ("fewnerd", "multiconer"):
        dev[name] = relabel(dev[name], {x: fine_only(x) for x in HELD_OUT[name]}.get)
    dev["wikigold"] = relabel(columns("wikigold/*.conll"), names.NEWS.get)
    dev["anem"] = relabel(columns("anem/*.conll"), names.biomedical)
    banned |= {key(text) for texts in dev.values() for text in texts}

    for name, pattern in {
        "fewnerd-36": "sup_by_task/*/train.txt",
        "fewnerd-inter-test": "inter/test.txt",
    }.items():
        kept, _ = hold_out(without(fewnerd(pattern), banned), HELD_OUT["fewnerd"])
        train[name] = relabel(kept, fine_only)
    train["bionlp"] = relabel(without(columns("bionlp13cg/*.tsv"), banned), names.biomedical)
    tweets = without(sources.tweets(assets), banned)
    train["tweets"] = relabel(tweets, names.NEWS.get)
    train |= pseudo_corpora(train, tweets, without(sources.queries(assets), banned))
    for name in ("fewnerd", "multiconer", "bionlp"):  # Users' types are often this wide.
        train[f"{name}-coarse"] = relabel(train[name], lambda label: label.partition("/")[0])
    return train, dev


def pseudo_corpora(train: dict[str, Texts], tweets: Texts, queries: Texts) -> dict[str, Texts]:
    """Make tasks that no corpus labels out of the training text."""
    rng = Random(0)
    coarse = {"person", "location", "organization"}
    prose = relabel(train["fewnerd"], lambda x: x if x.partition("/")[0] in coarse else None)
    prose = relabel(prose, lambda x: "/".join([x.partition("/")[0]] * 2))
    stand_ins = with_stand_ins(tweets * 2, train["fewnerd"] + train["multiconer"], rng)
    informal = queries + relabel(tweets, lambda _: None)
    return {
        "tweets-fine": stand_ins,
        "patterns-prose": [with_patterns(text) for text in rng.sample(prose, 10_000)],
        "patterns-informal": [with_patterns(text) for text in informal],
    }


def write(path: Path, texts: Sequence[LabelledText]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = (t.as_record() for t in texts)
    srsly.write_jsonl(path, rows)
    labels = {mention.label for text in texts for mention in text.mentions}
    print(f"{path}: {len(texts)} texts, {len(labels)} labels")


if __name__ == "__main__":
    assets, output = map(Path, sys.argv[1:])
    for part, corpora in zip(("train", "dev"), build(assets), strict=True):
        for name, texts in corpora.items():
            write(output / part / f"{name}.jsonl", texts)
