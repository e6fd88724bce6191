"""Places mentions in their text, from offsets or from strings, and checks the result."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ..errors import FewshotError
from .examples import Mention

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
QUOTES = {quote: f"[{kind}]" for kind in ("'\u2018\u2019", '"\u201c\u201d') for quote in kind}


class Offsets(NamedTuple):
    """A span as a file gives it."""

    start: Any
    end: Any
    label: Any
    quoted: Any = None  # the span's text, if the file repeats it


def from_offsets(text: str, spans: Sequence[Offsets], utf16: bool = False) -> list[Mention]:
    """Return the mentions at some offsets, which count code points or, if `utf16`, UTF-16 units.

    Tools differ, by version and by setting, in how they count an emoji, an accent or a line end.
    Another way of counting wins if it fits the text's words better.
    """
    given = [Mention(_offset(x.start), _offset(x.end), _label(x.label)) for x in spans]
    for start, end, _ in given:
        if not 0 <= start < end:
            raise FewshotError(f"the span {start}-{end} must start at 0 or more, before its end.")
    readings = [given]
    for widths in _other_widths(text) if given else ():
        points = {unit: point for point, unit in enumerate(accumulate(widths, initial=0))}
        if all(start in points and end in points for start, end, _ in given):
            converted = [Mention(points[start], points[end], label) for start, end, label in given]
            readings.insert(0 if utf16 and 2 in widths else len(readings), converted)

    def misquoted(mention: Mention, span: Offsets) -> bool:
        found = text[mention.start : mention.end]
        return isinstance(span.quoted, str) and _squeeze(found) != _squeeze(span.quoted)

    def misfit(reading: list[Mention]) -> tuple[int, ...]:
        return (
            sum(end > len(text) for _, end, _ in reading),
            sum(map(misquoted, reading, spans)),
            sum(_splits_word(text, edge) for mention in reading for edge in mention[:2]),
        )

    mentions = min(readings, key=misfit)
    for mention, span in zip(mentions, spans, strict=True):
        place = f"the span {span.start}-{span.end}"
        if mention.end > len(text):
            raise FewshotError(f"{place} runs past the end of the text ({len(text)} characters).")
        if misquoted(mention, span):
            found = text[mention.start : mention.end]
            raise FewshotError(f"{place} covers {found!r}, but its own text is {span.quoted!r}.")
    return mentions


def from_strings(text: str, strings: Mapping[Any, Any]) -> list[Mention]:
    """Return every whole-word occurrence of each label's strings. The longest wins an overlap."""
    found = []
    for label, listed in strings.items():
        for string in listed if isinstance(listed, list | tuple | set) else [listed]:
            if isinstance(string, bool) or not isinstance(string, str | int) or string == "":
                raise FewshotError(f"the mentions of {label} must be strings, not {string!r}.")
            places = _occurrences(text, str(string), 0) or _occurrences(text, str(string), re.I)
            if not places:
                raise FewshotError(f"the mention {string!r} is not in the text as a whole word.")
            found += [Mention(start, end, _label(label)) for start, end in places]
    longest = [0] * len(text)  # of the kept mention over each character
    kept = []
    for mention in sorted(found, key=lambda m: m.start - m.end):
        length = mention.end - mention.start
        if max(longest[mention.start : mention.end]) <= length:  # `tidy` reports a tie
            longest[mention.start : mention.end] = [length] * length
            kept.append(mention)
    return kept


def tidy(text: str, mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    """Return the mentions in order, without whitespace at their edges, repeats or overlaps."""
    trimmed = set()
    for start, end, label in mentions:
        covered = text[start:end]
        if not covered.strip():
            raise FewshotError(f"the span {start}-{end} covers only whitespace.")
        first = end - len(covered.lstrip())
        trimmed.add(Mention(first, first + len(covered.strip()), _label(label)))
    ordered = sorted(trimmed)
    for a, b in pairwise(ordered):
        if b.start < a.end:
            raise FewshotError(
                f"the spans {text[a.start : a.end]!r} ({a.label}) and {text[b.start : b.end]!r} "
                f"({b.label}) overlap. Entities cannot overlap: keep one of them."
            )
    return tuple(ordered)


def _other_widths(text: str) -> Iterator[list[int]]:
    """Yield each character's width in UTF-16, with accents composed, and with CRLF as one."""
    if max(text, default="") > "\uffff":
        yield [1 + (character > "\uffff") for character in text]
    if not unicodedata.is_normalized("NFC", text):
        yield [int(not unicodedata.combining(character)) for character in text]
    if "\r\n" in text:
        yield [int(character != "\r") for character in text]


def _offset(value: Any) -> int:
    if not re.fullmatch(r"\s*-?\d{1,15}(\.0)?\s*", str(value)):
        raise FewshotError(f"a span needs whole numbers for `start` and `end`, not {value!r}.")
    return int(float(value))


def _label(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise FewshotError('a span has no label. Give each one a "label", as a string.')
    return unicodedata.normalize("NFC", " ".join(str(value).split()))


def _squeeze(text: str) -> str:
    """Drop whitespace, also where a tool has written a line break as a backslash and an n."""
    return "".join(unicodedata.normalize("NFC", text).replace("\\n", "").split())


def _splits_word(text: str, offset: int) -> bool:
    pair = text[max(offset - 1, 0) : offset + 1]
    in_word = all(unicodedata.category(character)[0] in "LNM" for character in pair)
    return 0 < offset < len(text) and in_word and not UNSPACED.search(pair)


def _occurrences(text: str, string: str, flags: int) -> list[tuple[int, int]]:
    def spellings() -> Iterator[str]:
        for form in ("NFC", "NFD"):
            words = unicodedata.normalize(form, string).split()
            yield r"\s+".join("".join(QUOTES.get(c) or re.escape(c) for c in w) for w in words)

    places = (match.span() for match in re.finditer("|".join(spellings()), text, flags))
    return [p for p in places if p[0] < p[1] and not any(_splits_word(text, edge) for edge in p)]
