"""One example, in any of the forms that people and annotation tools write."""

import re
from collections.abc import Mapping
from typing import Any

from ..errors import FewshotError
from .examples import LabelledText, Mention
from .mentions import Offsets, from_offsets, from_strings, tidy
from .tags import POSITIONED, check_prefixes, from_tags

SPAN_KEYS = ("spans", "ents", "entities", "label", "labels")
DOCCANO_KEYS = ("label", "labels")
TAG_KEYS = ("ner_tags", "tags", "ner", "labels")
SURROGATE = re.compile("[\ud800-\udfff]")


def parse_record(record: Any, origin: str) -> LabelledText | None:
    """Return a record as an example, or None if its annotator rejected or skipped it."""
    try:
        parsed = _parse(record)
        if parsed is None:
            return None
        text, mentions = parsed
        check_characters(text + "".join(mention.label for mention in mentions))
        return LabelledText(text, tidy(text, mentions), origin)
    except FewshotError as error:
        raise FewshotError(f"{origin}: {error}") from None


def holds_entities(key: str, value: Any) -> bool:
    """Return whether a field, beside `text` and `spans`, would be read as the text's entities."""
    if key.strip().lower() in DOCCANO_KEYS:
        return isinstance(value, Mapping | list) and bool(value) and not _is_flat(value)
    return key.strip().lower() in SPAN_KEYS and bool(value)


def check_characters(text: str) -> None:
    if half := SURROGATE.search(text):
        raise FewshotError(f"the text holds half of a character ({half[0]!a}). Delete that half.")


def _parse(record: Any) -> tuple[str, list[Mention]] | None:
    record = getattr(record, "reference", record)  # a spaCy Example
    if isinstance(record, LabelledText):
        return record.text, list(record.mentions)
    if hasattr(record, "ents"):  # a spaCy Doc or Span
        offset = getattr(record, "start_char", 0)
        ents = [Mention(e.start_char - offset, e.end_char - offset, e.label_) for e in record.ents]
        return record.text, ents
    if isinstance(record, list | tuple) and len(record) == 2 and isinstance(record[0], str):
        text, notes = record
        keyed = isinstance(notes, Mapping) and (not notes or notes.keys() & set(SPAN_KEYS))
        record = {**(notes if keyed else {"entities": notes}), "text": text}
    if not isinstance(record, Mapping):
        raise FewshotError(f'an example is an object with "text" and "spans", not {record!r:.60}.')
    record = {str(key).strip().lower(): value for key, value in record.items()}
    if str(record.get("answer")).lower() in ("reject", "ignore"):  # Prodigy
        return None
    if isinstance(record.get("data"), Mapping) and "text" not in record:
        return _label_studio(record)
    tags = next((record[key] for key in TAG_KEYS if _is_flat(record.get(key))), None)
    if tags and _is_flat(record.get("tokens")) and not record.keys() >= {"text", "spans"}:
        return _tokens(record["tokens"], tags)
    text = record.get("text", record.get("data"))
    if not isinstance(text, str):
        raise FewshotError('the example has no "text", which must be a string.')
    return text, _mentions(text, record)


def _is_flat(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str | int) for item in value)


def _tokens(tokens: list[Any], tags: list[Any]) -> tuple[str, list[Mention]]:
    if len(tokens) != len(tags):
        raise FewshotError(f"there are {len(tokens)} tokens but {len(tags)} tags.")
    if not all(isinstance(tag, str) and not tag.isdecimal() for tag in tags):
        raise FewshotError('the tags are numbers. Write their names, such as "B-DRUG" and "O".')
    tags = [tag.strip() for tag in tags]
    check_prefixes(tags, positioned=any(map(POSITIONED.match, tags)))
    text, mentions, _ = from_tags([str(token) for token in tokens], tags, "")
    return text, list(mentions)


def _mentions(text: str, record: dict[str, Any]) -> list[Mention]:
    for key in SPAN_KEYS:
        value = record.get(key)
        if isinstance(value, Mapping) and "start" in value:
            value = [value]
        if key == "entities" and isinstance(value, Mapping) and value:
            return from_strings(text, value)
        if key in DOCCANO_KEYS and "spans" in record and _is_flat(value):
            continue  # the categories of the whole text
        if isinstance(value, list | tuple) and value:
            return _listed(text, value, utf16=key in DOCCANO_KEYS)
        if "ents" in record and key == "ents":
            return []  # `Doc.to_json` keeps span groups, which are no entities, under "spans".
    for key, value in record.items():
        unread = key in SPAN_KEYS[:3] and key != "spans" and value
        if unread or (_looks_like_spans(value, text) and not record.keys() & {"spans", "ents"}):
            raise FewshotError(f'the entities under "{key}" cannot be read. List them as "spans".')
    if record.get("spans") and "ents" not in record:
        raise FewshotError('"spans" must be a list of objects with "start", "end" and "label".')
    return []


def _looks_like_spans(value: Any, text: str) -> bool:
    """Tell a misspelt key from other fields, lest its example count as one without entities."""
    if isinstance(value, Mapping):
        lists = [x for x in value.values() if x and _is_flat(x)]
        return bool(lists) and all(str(item) in text for items in lists for item in items)
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(first, Mapping):
        return bool(first.keys() & {"label", "labels", "type"} and first.keys() & {"start", "text"})
    return isinstance(first, list) and len(first) == 3


def _listed(text: str, items: list[Any] | tuple[Any, ...], utf16: bool) -> list[Mention]:
    spans: list[Offsets] = []
    strings: dict[Any, list[Any]] = {}
    for item in items:
        if isinstance(item, list | tuple) and len(item) == 3:
            spans.append(Offsets(*item))
            continue
        if not isinstance(item, Mapping):
            raise FewshotError(f'a span needs "start", "end" and "label", not {item!r:.60}.')
        item = {str(key).strip().lower(): value for key, value in item.items()}
        labels = item.get("labels") or [item.get("label", item.get("type"))]
        utf16 |= "start_offset" in item
        start, end = (item.get(edge, item.get(f"{edge}_offset")) for edge in ("start", "end"))
        for label in labels if isinstance(labels, list) else [labels]:
            if start is None and end is None and "text" in item:
                strings.setdefault(str(label or ""), []).append(item["text"])
            else:
                spans.append(Offsets(start, end, label, item.get("text")))
    return from_offsets(text, spans, utf16) + (from_strings(text, strings) if strings else [])


def _label_studio(task: dict[str, Any]) -> tuple[str, list[Mention]] | None:
    data = task["data"]
    texts = [data["text"]] if "text" in data else [x for x in data.values() if isinstance(x, str)]
    if len(texts) != 1 or not isinstance(texts[0], str):
        raise FewshotError('the task has no "text" in its "data".')
    try:
        done = [note for note in task.get("annotations") or [] if not note.get("was_cancelled")]
        results = [
            [x["value"] for x in note["result"] if {"start", "labels"} & x.get("value", {}).keys()]
            for note in [note for note in done if note.get("ground_truth")] or done
        ]
    except (AttributeError, KeyError, TypeError) as error:
        raise FewshotError('"annotations" is not as Label Studio exports it.') from error
    versions = {tuple(sorted(_listed(texts[0], result, utf16=False))) for result in results}
    if len(versions) > 1:
        raise FewshotError("the task's annotations disagree. Mark one as the ground truth.")
    return (texts[0], list(versions.pop())) if versions else None
