"""The output formats of `fewshot-ner tag`."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ..errors import FewshotError
from ..pages import entities_html, render
from .records import Record, free_key

if TYPE_CHECKING:
    from spacy.language import Language

ENTITY_COLUMNS = {
    "entity": "text",
    "label": "label",
    "start": "start",
    "end": "end",
    "score": "score",
}
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    SPACY = "spacy"
    HTML = "html"

    @classmethod
    def of(cls, output: Path | None) -> "Format":
        try:
            return cls(output.suffix.lower().lstrip(".")) if output else cls.JSONL
        except ValueError:
            known = ", ".join(f".{name}" for name in cls)
            raise FewshotError(
                f"End the output's name with one of {known}, or give --format."
            ) from None


def write_jsonl(records: Iterable[Record], file: BinaryIO, *_: Any) -> None:
    for record in records:
        # Half of a character in some other field is written as the JSON escape that it came as.
        file.write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")


def write_csv(records: Iterable[Record], file: BinaryIO, *_: Any) -> None:
    """Write a row for each entity, and one for a text that has none. Reads `records` twice."""
    fields = list(dict.fromkeys(key for record in records for key in record if key != "spans"))
    header = [free_key(x, [*ENTITY_COLUMNS, *fields]) if x in ENTITY_COLUMNS else x for x in fields]
    # Spreadsheets take a file for UTF-8 only if it has a byte order mark.
    text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
    writer = csv.writer(text)
    writer.writerow(map(_cell, [*header, *ENTITY_COLUMNS]))
    for record in records:
        for span in record["spans"] or [{}]:
            values = [*map(record.get, fields), *map(span.get, ENTITY_COLUMNS.values())]
            writer.writerow(map(_cell, values))
    text.detach()


def _cell(value: Any) -> str:
    """An apostrophe stops a spreadsheet from running a text as a formula."""
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{value}" if FORMULA.match(value) and not NUMBER.fullmatch(value) else value


def write_docbin(records: Iterable[Record], file: BinaryIO, nlp: "Language") -> None:
    from spacy.tokens import DocBin

    docs = DocBin(["ORTH", "ENT_IOB", "ENT_TYPE"], store_user_data=True)
    for record in records:
        doc = nlp.make_doc(record["text"])
        spans: list[Any] = [
            doc.char_span(span["start"], span["end"], span["label"], alignment_mode="expand")
            for span in record["spans"]
        ]
        doc.set_ents(spans)
        scored = [
            (x, span["score"])
            for x, span in zip(spans, record["spans"], strict=True)
            if "score" in span
        ]
        doc.spans["fewshot_ner"] = [span for span, _ in scored]
        doc.spans["fewshot_ner"].attrs["scores"] = [score for _, score in scored]
        doc.user_data = {
            key: value for key, value in record.items() if key not in ("text", "spans")
        }
        docs.add(doc)
    file.write(docs.to_bytes())


def write_html(records: Iterable[Record], file: BinaryIO, *_: Any) -> None:
    """Write a displaCy page. Reads `records` twice."""
    labels = sorted({span["label"] for record in records for span in record["spans"]})
    texts = (
        entities_html(
            record["text"], [(x["start"], x["end"], x["label"]) for x in record["spans"]], labels
        )
        for record in records
    )
    file.writelines(part.encode() for part in render("entities.html", texts=texts))


WRITERS: dict[Format, Callable[[Iterable[Record], BinaryIO, "Language"], None]] = {
    Format.JSONL: write_jsonl,
    Format.CSV: write_csv,
    Format.SPACY: write_docbin,
    Format.HTML: write_html,
}
