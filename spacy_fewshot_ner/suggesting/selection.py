"""Picks sentences whose entities the model is unsure of, and unlike each other."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from math import sqrt
from typing import NamedTuple

from ..data.examples import LabelledText, Mention
from ..defaults import THRESHOLD
from ..evaluation.protocols import Tagger
from ..runtime.groups import groups

# The tagger's threshold while choosing: faint guesses are what the model most needs told about.
FAINT = 0.03
GROUP = 1000
SHORTLIST = 50  # sentences kept for each one that is wanted


class Candidate(NamedTuple):
    sentence: LabelledText
    guesses: dict[Mention, float]

    def doubts(self) -> dict[tuple[str, str], float]:
        """Map each guessed string and label to what the answer would teach.

        That is the variance of whether the guess is right, and a little for any new example.
        """
        text, guesses = self.sentence.text, self.guesses.items()
        return {(text[m.start : m.end].casefold(), m.label): p * (1.1 - p) for m, p in guesses}


def choose(
    tagger: Tagger, sentences: Iterable[LabelledText], support: Sequence[LabelledText], count: int
) -> list[Candidate]:
    """Return up to `count` sentences that the support set lacks, the most useful first.

    A sentence is worth its doubts, with diminishing returns: a string or a label counts for less
    the more often the support set and the earlier choices hold it.
    """
    seen = Counter(x.text[m.start : m.end].casefold() for x in support for m in x.mentions)
    examples = Counter(mention.label for x in support for mention in x.mentions)

    def worth(candidate: Candidate) -> float:
        gains: dict[str, float] = defaultdict(float)
        for (string, label), doubt in candidate.doubts().items():
            gains[label] += 4 * doubt * 0.25 ** seen[string]  # At most about one example's worth.
        return sum(sqrt(examples[x] + gain) - sqrt(examples[x]) for x, gain in gains.items())

    # A support example may be a paragraph that holds the sentence.
    known = "\0".join(_plain(example.text) for example in support)
    shortlist: dict[str, Candidate] = {}
    for group in groups(sentences, lambda _: 1, GROUP, GROUP):
        fresh: dict[str, LabelledText] = {}
        for sentence in group:
            if (key := _plain(sentence.text)) not in shortlist:
                fresh.setdefault(key, sentence)
        guesses = tagger.tag([sentence.text for sentence in fresh.values()])
        shortlist |= zip(fresh, map(Candidate, fresh.values(), guesses), strict=True)
        ranked = sorted(shortlist.items(), key=lambda item: -worth(item[1]))
        shortlist = dict(islice((x for x in ranked if x[0] not in known), SHORTLIST * count))

    # Worth only ever falls, so a sentence that still leads once updated is the best.
    queue = [(-worth(candidate), n, candidate) for n, candidate in enumerate(shortlist.values())]
    chosen: list[Candidate] = []
    while queue and len(chosen) < count:
        stale, n, candidate = heapq.heappop(queue)
        if (current := -worth(candidate)) > stale:
            heapq.heappush(queue, (current, n, candidate))
        else:
            chosen.append(candidate)
            seen.update(string for string, _ in candidate.doubts())
            examples.update(m.label for m, p in candidate.guesses.items() if p >= THRESHOLD)
    return chosen


def _plain(text: str) -> str:
    return f" {' '.join(text.casefold().split())} "
