"""Sorts a model's mistakes into kinds."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ..data.examples import Mention
from .scores import Outcome


class Kind(StrEnum):
    MISSED = "missed"
    FALSE = "false entity"
    LABEL = "wrong label"
    EDGES = "wrong edges"


class Mistake(NamedTuple):
    kind: Kind
    gold: Mention | None
    found: Mention | None


def mistakes(outcome: Outcome) -> list[Mistake]:
    """Pair each wrong entity with a gold mention that it overlaps, if there is one."""
    missing = sorted(set(outcome.example.mentions) - outcome.found.keys())
    unexplained = set(missing)
    listed = []
    for found in sorted(outcome.found.keys() - set(outcome.example.mentions)):
        touched = [gold for gold in missing if gold.start < found.end and found.start < gold.end]
        if touched:
            gold = max(touched, key=lambda mention: mention.label == found.label)
            kind = Kind.EDGES if gold.label == found.label else Kind.LABEL
            listed.append(Mistake(kind, gold, found))
            unexplained.discard(gold)
        else:
            listed.append(Mistake(Kind.FALSE, None, found))
    return listed + [Mistake(Kind.MISSED, gold, None) for gold in sorted(unexplained)]


def confusions(listed: Iterable[Mistake]) -> Counter[tuple[str, str]]:
    """Count each (gold label, label given) among the wrong labels."""
    return Counter((g.label, f.label) for kind, g, f in listed if kind is Kind.LABEL and g and f)
