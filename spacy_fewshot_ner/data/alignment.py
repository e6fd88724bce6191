"""Moves between spaCy's tokens, with character offsets, and the words that the model reads."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ..errors import FewshotError
from .examples import LabelledPassage, LabelledText, Mention, Passage

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

SpanGetter = Callable[[list["Doc"]], list[list["Span"]]]
LINES_NAMED = 10


class DocWords:
    """A `Doc`'s tokens other than whitespace, so no entity can start or end with whitespace."""

    def __init__(self, doc: "Doc", get_spans: SpanGetter | None = None) -> None:
        self.doc = doc
        self.tokens: list[int] = []
        words, line_starts = [], set()
        for n, token in enumerate(doc):
            text = token.text
            if not text.isspace():
                self.tokens.append(n)
                words.append(text)
            elif "\n" in text:
                line_starts.add(len(words))
        contexts = self._contexts(get_spans([doc])[0]) if get_spans and words else ()
        self.passage = Passage(tuple(words), frozenset(line_starts), contexts)

    def words_of(self, span: "Span") -> tuple[int, int]:
        return bisect_left(self.tokens, span.start), bisect_left(self.tokens, span.end)

    def tokens_of(self, start: int, end: int) -> tuple[int, int]:
        return self.tokens[start], self.tokens[end - 1] + 1

    def _contexts(self, spans: Iterable["Span"]) -> tuple[tuple[int, int], ...]:
        """Return the spans in words, with one more for each stretch that they leave out."""
        contexts, covered = [], 0
        for start, end in [*sorted(map(self.words_of, spans)), (len(self.tokens),) * 2]:
            contexts += [(covered, start), (start, end)]
            covered = max(covered, end)
        return tuple((start, end) for start, end in contexts if start < end)


def align(
    examples: Sequence[LabelledText],
    make_doc: Callable[[str], "Doc"],
    get_spans: SpanGetter | None = None,
) -> list[LabelledPassage]:
    """Return the examples in words. A span that ends inside a token is widened, with a warning."""
    aligned, widened = [], []
    for text, mentions, origin in examples:
        words = DocWords(make_doc(text), get_spans)
        starts = [words.doc[n].idx for n in words.tokens] if mentions else []
        spans: list[Mention] = []
        for start, end, label in mentions:
            span = Mention(bisect_right(starts, start) - 1, bisect_left(starts, end), label)
            last = words.passage.words[span.end - 1]
            if (starts[span.start], starts[span.end - 1] + len(last)) != (start, end):
                widened.append(origin)
            if spans and span.start < spans[-1].end:
                if label != spans[-1].label:
                    raise FewshotError(
                        f"{origin}: the labels {spans[-1].label} and {label} both land on the "
                        f"token {words.passage.words[span.start]!r}. Put a space between the two "
                        "mentions, or keep one of them."
                    )
                span = span._replace(start=spans.pop().start)
            spans.append(span)
        aligned.append(LabelledPassage(words.passage, tuple(spans)))
    if widened:
        places = list(dict.fromkeys(widened))
        more = f"; and {len(places) - LINES_NAMED} more" if len(places) > LINES_NAMED else ""
        warnings.warn(
            f"{len(widened)} span(s) start or end inside a token and were widened to whole "
            f"tokens: {'; '.join(places[:LINES_NAMED])}{more}.",
            stacklevel=2,
        )
    return aligned
