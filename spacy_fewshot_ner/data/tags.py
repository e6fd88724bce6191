"""Tokens with tags, in the IO, BIO, BILUO or BIOES scheme."""

import re
from collections.abc import Sequence
from itertools import accumulate

from ..errors import FewshotError
from .examples import LabelledText, Mention

POSITIONED = re.compile(r"([BIESLU])-(.+)")


def check_prefixes(tags: Sequence[str], positioned: bool, place: str = "") -> None:
    """Among tags with prefixes, one without is a slip, such as a zero for the letter O."""
    for tag in tags if positioned else ():
        if tag != "O" and not POSITIONED.match(tag):
            raise FewshotError(
                f"{place}the tag {tag!r} is neither the letter O nor a label with a prefix such "
                "as B- or I-, as the other tags are."
            )


def from_tags(tokens: Sequence[str], tags: Sequence[str], origin: str) -> LabelledText:
    """Return the tokens, joined by spaces, with the mentions that their tags mark."""
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    mentions: list[Mention] = []
    open_label = None
    for token, tag, start in zip(tokens, tags, starts, strict=False):
        if tag == "O":
            open_label = None
            continue
        match = POSITIONED.match(tag)
        position, label = match.groups() if match else ("I", tag)
        if label == open_label and position not in ("B", "S", "U"):
            mentions[-1] = mentions[-1]._replace(end=start + len(token))
        else:
            mentions.append(Mention(start, start + len(token), label))
        open_label = None if position in ("E", "L", "S", "U") else label
    return LabelledText(" ".join(tokens), tuple(mentions), origin)
