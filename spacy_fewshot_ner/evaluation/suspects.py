"""Finds lines of a support set that look wrong."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..data.examples import LabelledText
from .mistakes import Kind, mistakes
from .scores import Outcome

TOKEN = re.compile(r"\w+|\S")
LONGEST = 8  # tokens in a mention that is looked for elsewhere
SURE = 0.85


class Suspect(NamedTuple):
    origin: str
    reason: str


def inconsistencies(examples: Sequence[LabelledText]) -> Iterator[Suspect]:
    """Yield each place where a string has another label than elsewhere, or none."""
    uses: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for text, mentions, origin in examples:
        for start, end, label in mentions:
            uses[_key(text[start:end])][label].append(origin)
    usual = {key: max(labels.items(), key=lambda x: len(x[1])) for key, labels in uses.items()}

    for text, mentions, origin in examples:
        for start, end, label in mentions:
            other, origins = usual[_key(text[start:end])]
            if other != label:
                reason = f"{text[start:end]!r} is {label} here, but {other} in {origins[0]}."
                yield Suspect(origin, reason)
        edges = [0, *(edge for mention in mentions for edge in mention[:2]), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            tokens = list(TOKEN.finditer(text, start, end))
            words = [token[0].casefold() for token in tokens]
            first = 0
            while first < len(tokens):
                stops = range(min(first + LONGEST, len(tokens)), first, -1)
                stop = next((n for n in stops if tuple(words[first:n]) in usual), None)
                if stop:
                    label, origins = usual[tuple(words[first:stop])]
                    string = text[tokens[first].start() : tokens[stop - 1].end()]
                    reason = f"{string!r} has no label here, but is {label} in {origins[0]}."
                    yield Suspect(origin, reason)
                first = stop or first + 1


def disagreements(outcomes: Iterable[Outcome]) -> Iterator[Suspect]:
    """Yield each place where a model that has not seen a line is sure that it is wrong."""
    for outcome in outcomes:
        text, _, origin = outcome.example
        for kind, gold, found in mistakes(outcome):
            if found and kind is not Kind.EDGES and outcome.found[found] >= SURE:
                given = f"is {gold.label}" if gold else "has no label"
                yield Suspect(
                    origin,
                    f"{text[found.start : found.end]!r} {given}, but the other examples "
                    f"suggest {found.label} (score {outcome.found[found]:.2f}).",
                )


def _key(string: str) -> tuple[str, ...]:
    return tuple(token.casefold() for token in TOKEN.findall(string))
