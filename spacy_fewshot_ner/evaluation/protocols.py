"""Scoring a support set: against a test set or by cross-validation, at growing sizes."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from statistics import mean
from typing import NamedTuple, Protocol

from tqdm import tqdm

from ..data.examples import LabelledText, Mention
from ..errors import FewshotError
from .scores import Outcome, overall

MOST_FOLDS = 10
SHARES = (0.25, 0.5, 0.75)
ORDERS = 3

Examples = Sequence[LabelledText]


class Tagger(Protocol):
    """What is being scored."""

    def adapt(self, support: Examples) -> object: ...

    def tag(self, texts: Sequence[str]) -> list[dict[Mention, float]]: ...


class CurvePoint(NamedTuple):
    examples: float
    f1: float


class Evaluation(NamedTuple):
    method: str
    outcomes: list[Outcome]
    curve: list[CurvePoint]  # ends with the whole support set; empty if it was not asked for


def outcomes_of(tagger: Tagger, test: Examples) -> list[Outcome]:
    return list(map(Outcome, test, tagger.tag([example.text for example in test])))


def against_test(tagger: Tagger, support: Examples, test: Examples, curve: bool) -> Evaluation:
    """Adapt to `support`, unless it is empty, and score on `test`."""
    seen = {example.text for example in support}
    if shared := sum(example.text in seen for example in test):
        warnings.warn(
            f"{shared} test text(s) are also in the support set, which flatters the scores.",
            stacklevel=2,
        )
    method = f"Scored on {len(test):,} test texts"
    if not support:
        return Evaluation(method, outcomes_of(tagger, test), [])
    return Evaluation(method, *_run(tagger, support, [(support, test)], ORDERS if curve else 0))


def cross_validate(tagger: Tagger, support: Examples, curve: bool) -> Evaluation:
    """Tag each example with a model that is adapted to the other folds. Copies share a fold."""
    texts = list(dict.fromkeys(example.text for example in _by_label(support)))
    if len({example.text for example in support if example.mentions}) < 2:
        raise FewshotError(
            "Cross-validation needs two or more texts with entities, or a test file."
        )
    count = min(MOST_FOLDS, len(texts))
    fold_of = {text: n % count for n, text in enumerate(texts)}
    splits: list[tuple[Examples, Examples]] = [
        ([x for x in support if fold_of[x.text] != n], [x for x in support if fold_of[x.text] == n])
        for n in range(count)
    ]
    outcomes, points = _run(tagger, support, splits, int(curve))
    place = {example: n for n, example in enumerate(support)}
    outcomes.sort(key=lambda outcome: place[outcome.example])
    return Evaluation(
        f"{count}-fold cross-validation on {len(support):,} examples", outcomes, points
    )


def _run(
    tagger: Tagger, support: Examples, splits: list[tuple[Examples, Examples]], orders: int
) -> tuple[list[Outcome], list[CurvePoint]]:
    tagger.adapt(support)  # Encodes every example once, and warns about any of them once.
    shares = [*SHARES, 1.0] if orders else [1.0]
    outcomes: dict[float, list[Outcome]] = {share: [] for share in shares}
    sizes: dict[float, list[int]] = {share: [] for share in shares}
    jobs = []
    for number, (train, test) in enumerate(splits):
        jobs.append((1.0, train, test))
        for order in range(orders):
            ordered = _evenly(train, Random(f"{number}/{order}"))
            jobs += [(x, ordered[: max(1, round(x * len(train)))], test) for x in SHARES]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        for share, train, test in tqdm(jobs, "Evaluating", leave=False):
            tagger.adapt(train)
            outcomes[share] += outcomes_of(tagger, test)
            sizes[share].append(len(train))
    points = {mean(sizes[share]): overall(outcomes[share]).f1 for share in shares}
    return outcomes[1.0], [CurvePoint(*point) for point in points.items()] if orders else []


def _rarest_label(examples: Examples) -> Callable[[LabelledText], str]:
    counts = Counter(mention.label for example in examples for mention in example.mentions)
    return lambda x: min((m.label for m in x.mentions), key=lambda n: (counts[n], n), default="")


def _by_label(examples: Examples) -> list[LabelledText]:
    """Dealing from this order gives each fold its share of each label."""
    rarest = _rarest_label(examples)
    return sorted(examples, key=lambda example: (rarest(example), example.text))


def _evenly(examples: Examples, rng: Random) -> list[LabelledText]:
    """Shuffle, so that any first part covers the labels as evenly as it can."""
    rarest = _rarest_label(examples)
    shuffled = rng.sample(_by_label(examples), len(examples))
    totals, taken = Counter(map(rarest, shuffled)), Counter[str]()
    places = []
    for example in shuffled:
        label = rarest(example)
        places.append((taken[label] + (label == "")) / totals[label])
        taken[label] += 1
    return [shuffled[n] for n in sorted(range(len(shuffled)), key=places.__getitem__)]
