"""Labelling schemes: the different things that users might want found in the same text."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from .examples import LabelledPassage, Mention

CATCH_ALL = "other"
MISCELLANEOUS = "miscellaneous"
LEAD_INS = frozenset("the a an my this in at on for from to by with of about".split())  # noqa: SIM905

# High, so that the model takes the edges of mentions from the support set and not from habit.
MOVED_SHARE = 0.35

Labelling = list[list[Mention]]


def draw_labelling(
    texts: Sequence[LabelledPassage], topics: Sequence[str], separator: str | None, rng: Random
) -> Labelling:
    """Return each text's mentions under a random scheme that labels at least one of `topics`.

    The scheme may leave types unlabelled, merge them, or move the edges of one type's mentions.
    With a separator, a label is a coarse type and a fine one, as in `person/actor`.
    """
    counts = Counter(mention.label for text in texts for mention in text.mentions)
    names = _draw_names(counts, topics, separator, rng)
    labelling = [
        [m._replace(label=names[m.label]) for m in text.mentions if m.label in names]
        for text in texts
    ]
    long = [m.label for mentions in labelling for m in mentions if m.end - m.start > 1]
    if long and rng.random() < MOVED_SHARE:
        label = rng.choice(long)
        move = rng.choice([_split_first, _split_last, _keep_first, _keep_last, _take_lead_in])
        labelling = [
            _move_edges(mentions, text.passage.words, label, move)
            for mentions, text in zip(labelling, texts, strict=True)
        ]
    return labelling


def fine_name(label: str, separator: str | None) -> str:
    return label.rpartition(separator)[2] if separator else label


def _draw_names(
    counts: Counter[str], topics: Sequence[str], separator: str | None, rng: Random
) -> dict[str, str]:
    """Map each corpus label that the scheme keeps to its name in the scheme."""
    coarse = {x: x.partition(separator)[0] if separator else x for x in counts}
    fine = {x: fine_name(x, separator) for x in counts}
    topics = [topic for topic in topics if topic in counts]
    coverage = rng.choices(["few", "topics", "some", "all"], [3, 2, 2, 3])[0]
    if coverage == "few":
        topics = rng.sample(topics, min(len(topics), rng.choice([1, 1, 2])))
    share = {"some": 0.5, "all": 1.0}.get(coverage, 0.0)
    common = [x for x, count in counts.items() if count >= 3 and fine[x] != CATCH_ALL]
    names = {x: fine[x] for x in [*topics, *(x for x in common if rng.random() < share)]}

    for parent in dict.fromkeys(coarse[x] for x in names):
        if parent != MISCELLANEOUS and rng.random() < 0.25:
            names |= {x: parent for x in counts if coarse[x] == parent}
    if coverage == "all":
        rest = [x for x in counts if x not in names]
        totals = Counter(coarse[x] for x in rest for _ in range(counts[x]))
        for x in rest:
            if totals[coarse[x]] >= 3:
                names[x] = coarse[x]
            elif separator:
                names[x] = MISCELLANEOUS
    distinct = list(dict.fromkeys(names.values()))
    if len(distinct) > 1 and rng.random() < 0.1:
        pair = rng.sample(distinct, 2)
        names = {x: " or ".join(pair) if name in pair else name for x, name in names.items()}
    return names


Move = Callable[[Mention, bool], list[Mention]]


def _move_edges(
    mentions: list[Mention], words: Sequence[str], label: str, move: Move
) -> list[Mention]:
    moved: list[Mention] = []
    for mention in mentions:
        free = mention.start > (moved[-1].end if moved else 0)
        has_lead_in = free and words[mention.start - 1].lower() in LEAD_INS
        moved += move(mention, has_lead_in) if mention.label == label else [mention]
    return moved


def _split(mention: Mention, at: int) -> list[Mention]:
    start, end, label = mention
    parts = [
        Mention(start, at, f"first part of {label}"),
        Mention(at, end, f"last part of {label}"),
    ]
    return [part for part in parts if part.start < part.end]


def _split_first(mention: Mention, _: bool) -> list[Mention]:
    return _split(mention, min(mention.start + 1, mention.end - 1))


def _split_last(mention: Mention, _: bool) -> list[Mention]:
    return _split(mention, mention.end - 1)


def _keep_first(mention: Mention, _: bool) -> list[Mention]:
    return [mention._replace(end=mention.start + 1)]


def _keep_last(mention: Mention, _: bool) -> list[Mention]:
    return [mention._replace(start=mention.end - 1)]


def _take_lead_in(mention: Mention, has_lead_in: bool) -> list[Mention]:
    return [mention._replace(start=mention.start - has_lead_in)]
