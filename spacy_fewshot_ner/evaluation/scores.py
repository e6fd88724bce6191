"""Exact-match precision, recall and F1, in percent, by character offsets and label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..data.examples import LabelledText, Mention


class Tally(NamedTuple):
    right: int = 0
    found: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.found + self.gold, 1)


class Outcome(NamedTuple):
    """A labelled text, with the entities that the model found in it and their scores."""

    example: LabelledText
    found: dict[Mention, float]

    def tally(self) -> Tally:
        gold = self.example.mentions
        return Tally(len(self.found.keys() & gold), len(self.found), len(gold))


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def overall(outcomes: Iterable[Outcome]) -> Tally:
    return total(outcome.tally() for outcome in outcomes)


def by_label(outcomes: Sequence[Outcome]) -> dict[str, Tally]:
    right = Counter(m.label for x in outcomes for m in x.found.keys() & x.example.mentions)
    found = Counter(m.label for x in outcomes for m in x.found)
    gold = Counter(m.label for x in outcomes for m in x.example.mentions)
    return {label: Tally(right[label], found[label], gold[label]) for label in sorted(found | gold)}


def f1_interval(outcomes: Sequence[Outcome], resamples: int = 1000) -> tuple[float, float]:
    """Return a 95% bootstrap interval for the overall F1, resampling whole texts."""
    tallies = np.array([outcome.tally() for outcome in outcomes])
    rng = np.random.default_rng(0)
    scores = [Tally(*rng.choice(tallies, len(tallies)).sum(0)).f1 for _ in range(resamples)]
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)
