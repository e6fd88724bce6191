"""Labelled text, before and after it is split into words."""

from typing import Any, NamedTuple


class Mention(NamedTuple):
    """A labelled span, in characters or in words. `end` is exclusive."""

    start: int
    end: int
    label: str


class LabelledText(NamedTuple):
    """A text with its mentions, in characters, in order and without overlaps."""

    text: str
    mentions: tuple[Mention, ...] = ()
    origin: str = "an example"  # where it came from, for messages

    def as_record(self) -> dict[str, Any]:
        """Return the example as a line of a support file."""
        return {"text": self.text, "spans": [mention._asdict() for mention in self.mentions]}


class Passage(NamedTuple):
    """A text as the encoder reads it."""

    words: tuple[str, ...]  # none is whitespace
    line_starts: frozenset[int] = frozenset()  # the words that follow a line break
    contexts: tuple[tuple[int, int], ...] = ()  # runs of words to encode apart; by default, one


class LabelledPassage(NamedTuple):
    """A passage with its mentions, in words, in order and without overlaps."""

    passage: Passage
    mentions: tuple[Mention, ...] = ()
