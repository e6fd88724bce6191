"""Tags a stream of texts into JSON records, from which every output format is made."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..data.records import holds_entities
from ..data.texts import Item
from ..errors import FewshotError
from ..runtime.groups import groups

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Record = dict[str, Any]
Results = list[tuple[Item, Record]]

GROUP_CHARACTERS = 200_000
GROUP_TEXTS = 1000


def tag_items(nlp: "Language", items: Iterable[Item], eager: bool = False) -> Iterator[Results]:
    """Yield the records a group at a time or, if `eager`, as soon as each text arrives."""
    for group in groups(
        items, lambda x: len(x.text), GROUP_CHARACTERS, 1 if eager else GROUP_TEXTS
    ):
        yield _tag_group(nlp, group)


def _tag_group(nlp: "Language", items: list[Item]) -> Results:
    for text, _, origin in items:
        if len(text) > nlp.max_length:
            raise FewshotError(
                f"{origin}: the text has {len(text):,} characters, and the limit is "
                f"{nlp.max_length:,}. Split it into several texts."
            )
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
    for key, value in item.fields.items():
        other_text = key.strip().lower() == "text" and value != item.text
        if other_text or holds_entities(key, value):
            record[free_key(key, [key, *record])] = record.pop(key)
    return record | {"text": item.text, "spans": spans}


def free_key(key: str, taken: Iterable[str]) -> str:
    while key in taken:
        key = f"input_{key}"
    return key
