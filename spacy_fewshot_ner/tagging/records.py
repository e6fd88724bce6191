"""Tags a stream of texts into JSON records, from which every output format is made."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..data.texts import Item
from ..errors import FewshotError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Record = dict[str, Any]
Results = list[tuple[Item, Record]]

GROUP_CHARACTERS = 200_000
GROUP_TEXTS = 1000


def tag_items(nlp: "Language", items: Iterable[Item], eager: bool = False) -> Iterator[Results]:
    """Yield the records a group at a time or, if `eager`, as soon as each text arrives."""
    group: list[Item] = []
    characters = 0
    for item in items:
        if len(item.text) > nlp.max_length:
            raise FewshotError(
                f"{item.origin}: the text has {len(item.text):,} characters, and the limit is "
                f"{nlp.max_length:,}. Split it into several texts."
            )
        group.append(item)
        characters += len(item.text)
        if eager or characters >= GROUP_CHARACTERS or len(group) >= GROUP_TEXTS:
            yield _tag_group(nlp, group)
            group, characters = [], 0
    if group:
        yield _tag_group(nlp, group)


def _tag_group(nlp: "Language", items: list[Item]) -> Results:
    with nlp.memory_zone():  # Or the vocab would grow with every new word.
        docs = nlp.pipe(item.text for item in items)
        return [(item, _record(item, doc)) for doc, item in zip(docs, items, strict=True)]


def _record(item: Item, doc: "Doc") -> Record:
    """Return the input's fields with `text` and `spans`, which is also a line of a support set."""
    scores = {
        (span.start, span.end, span.label): score
        for group in doc.spans.values()
        for span, score in zip(group, group.attrs.get("scores", ()), strict=False)
    }
    spans = []
    for ent in doc.ents:
        span = {"start": ent.start_char, "end": ent.end_char, "label": ent.label_, "text": ent.text}
        if (score := scores.get((ent.start, ent.end, ent.label))) is not None:
            span["score"] = round(float(score), 4)
        spans.append(span)
    record = dict(item.fields)
    for key, value in (("text", item.text), ("spans", spans)):
        if record.get(key) and record[key] != value:
            record[free_key(f"input_{key}", record)] = record[key]
        record[key] = value
    return record


def free_key(key: str, taken: Iterable[str]) -> str:
    while key in taken:
        key = f"input_{key}"
    return key
