"""Draws episodes shaped like real use from labelled corpora."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ..errors import FewshotError
from .augment import as_list, vary
from .examples import LabelledPassage, Passage
from .labels import name_words
from .schemes import CATCH_ALL, Labelling, draw_labelling, fine_name

SHOTS = (1, 2, 3, 5, 5, 5, 10, 20, 20)
TOPIC_COUNTS = (1, 1, 2, 2, 3, 3, 4, 6)
BACKGROUND_SHARES = (0.0, 0.0, 0.2, 0.4, 0.6)
# Relative to the configured size. The rare large pool allows many shots of many labels.
POOL_SIZES = (0.7,) * 6 + (1.0,) * 5 + (3.0,)
MOST_NAMES = 24
MOST_TEXTS = 0.1  # for each word of a pool's size, which limits pools of short queries


class Episode(NamedTuple):
    """A support set and a query set, as indices into a pool's passages."""

    support: list[int]
    query: list[int]
    mentions: Labelling  # of every passage in the pool
    names: dict[str, tuple[str, ...]]  # each label's name, as the model gets to see it


class Pool(NamedTuple):
    """Passages that several episodes share, so that one encoder pass serves them all."""

    passages: list[Passage]
    episodes: list[Episode]
    mentions: Labelling  # under the corpus's own labels
    names: dict[str, tuple[str, ...]]  # of those labels, and of a few that are not in the pool


class Corpus:
    """Labelled passages, indexed by label. A type that it labels at all, it labels everywhere."""

    def __init__(self, name: str, texts: Sequence[LabelledPassage], separator: str | None) -> None:
        self.name = name
        self.texts = [text for text in texts if text.passage.words]
        self.separator = separator
        holders = defaultdict(list)
        for n, text in enumerate(self.texts):
            for label in dict.fromkeys(mention.label for mention in text.mentions):
                holders[label].append(n)
        self.holders = {
            label: held
            for label, held in holders.items()
            if len(held) > 1 and not (separator and label.endswith(separator + CATCH_ALL))
        }
        if not self.holders:
            raise FewshotError(f"The corpus '{name}' needs a label that is in at least two texts.")

    def draw_pool(self, rng: Random, words: int, episodes: int) -> Pool:
        """Return up to `episodes` episodes on passages of about `words` words in all."""
        topics = self._draw_topics(rng)
        texts = self._draw_texts(topics, words * rng.choice(POOL_SIZES), rng)
        drawn = (
            _split(draw_labelling(texts, topics, self.separator, rng), rng) for _ in range(episodes)
        )
        usable = [episode for episode in drawn if episode.names and episode.query]
        mentions = [[m for m in text.mentions if m.label in self.holders] for text in texts]
        labels = [mention.label for own in mentions for mention in own]
        labels += [self._draw_related(rng.choice(topics), rng) for _ in range(4)]
        names = {label: name_words(fine_name(label, self.separator)) for label in labels}
        names = dict([item for item in names.items() if item[1]][:MOST_NAMES])
        mentions = [[m for m in own if m.label in names] for own in mentions]
        return Pool([text.passage for text in texts], usable, mentions, names)

    def _draw_label(self, rng: Random, prefix: str = "") -> str:
        labels = [label for label in self.holders if label.startswith(prefix)]
        return rng.choices(labels, [len(self.holders[label]) ** 0.3 for label in labels])[0]

    def _draw_related(self, label: str, rng: Random) -> str:
        """Return a label that occurs beside this one, a sibling of it, or any label."""
        way = rng.random()
        if way < 0.6:
            text = self.texts[rng.choice(self.holders[label])]
            beside = [m.label for m in text.mentions if m.label in self.holders.keys() - {label}]
            if beside:
                return rng.choice(beside)
        if self.separator and way < 0.8:
            return self._draw_label(rng, label.partition(self.separator)[0])
        return self._draw_label(rng)

    def _draw_topics(self, rng: Random) -> list[str]:
        topics = [self._draw_label(rng)]
        for _ in range(rng.choice(TOPIC_COUNTS) - 1):
            topics.append(self._draw_related(rng.choice(topics), rng))
        return list(dict.fromkeys(topics))

    def _draw_texts(self, topics: list[str], size: float, rng: Random) -> list[LabelledPassage]:
        background = rng.choice(BACKGROUND_SHARES)
        chosen: dict[int, LabelledPassage] = {}
        words = 0
        for attempt in range(max(4, int(size * MOST_TEXTS))):
            topic = topics[attempt % len(topics)]
            if attempt < 2 * len(topics) or rng.random() >= background:
                n = rng.choice(self.holders[topic])
            elif rng.random() < 0.3:
                n = rng.choice(self.holders[self._draw_related(topic, rng)])
            else:
                n = rng.randrange(len(self.texts))
            if n not in chosen:
                chosen[n] = self.texts[n]
                words += len(chosen[n].passage.words)
            if words >= size and len(chosen) >= 4:
                break
        texts = list(chosen.values())
        if rng.random() < 0.15:
            for _ in range(2):
                items = [
                    self._draw_mention(rng.choice(topics), rng) for _ in range(rng.randint(1, 5))
                ]
                texts.append(as_list(items, rng))
        rng.shuffle(texts)
        return vary(texts, rng)

    def _draw_mention(self, label: str, rng: Random) -> tuple[tuple[str, ...], str]:
        passage, mentions = self.texts[rng.choice(self.holders[label])]
        start, end, _ = rng.choice([mention for mention in mentions if mention.label == label])
        return passage.words[start:end], label


def _split(labelling: Labelling, rng: Random) -> Episode:
    """Give the support set K mentions of each label, or half of those there are."""
    shots = rng.choice(SHOTS)
    totals = Counter(mention.label for mentions in labelling for mention in mentions)
    query = rng.sample(range(len(labelling)), len(labelling))
    support: list[int] = []
    counts: Counter[str] = Counter()
    for label, total in reversed(totals.most_common()):
        for n in [n for n in query if any(m.label == label for m in labelling[n])]:
            if counts[label] >= min(shots, max(1, total // 2)):
                break
            query.remove(n)
            support.append(n)
            counts.update(mention.label for mention in labelling[n])
    if rng.random() < 0.2:
        empty = [n for n in query if not labelling[n]]
        support += empty[: rng.randint(0, len(empty) // 2)]
        query = [n for n in query if n not in support]
    if query and rng.random() < 0.25:  # Users expect their own examples to come out right.
        query += support[:1]
    return Episode(support, query, labelling, _draw_names(list(totals), rng))


def _draw_names(labels: list[str], rng: Random) -> dict[str, tuple[str, ...]]:
    """Users' labels may be clear, run together, abbreviated or meaningless."""
    style = rng.choices(["clear", "joined", "abbreviated", "none"], [12, 2, 2, 4])[0]
    names = {}
    for label in labels:
        words = name_words(label)
        if style == "none" or rng.random() < 0.05:
            words = ()
        elif style == "joined":
            words = name_words("".join(words))
        elif style == "abbreviated":
            words = name_words(" ".join(word[: rng.randint(3, 5)] for word in words))
        names[label] = words
    return names
