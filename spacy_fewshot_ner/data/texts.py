"""Streams unlabelled texts from files, folders or standard input."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FewshotError
from .records import check_characters
from .textfiles import JSON_START, JSON_SUFFIXES, checked_lines, json_values, open_text

STANDARD_INPUT = Path("-")
TABLE_SUFFIXES = (".csv", ".tsv")
DOCUMENT_SUFFIXES = (".txt", ".md")
DELIMITERS = ",;\t|"
HEADER_LINES = 20


class Item(NamedTuple):
    """A text to tag."""

    text: str
    fields: dict[str, Any]  # the whole input record, which the output repeats
    origin: str


class TextSource(NamedTuple):
    path: Path
    whole: bool = False  # one text, rather than one a line


def find_sources(paths: Sequence[Path], skip: Path | None = None) -> list[TextSource]:
    """Return the files to read. In a folder, each `.txt` or `.md` file is one text."""
    sources = []
    suffixes = JSON_SUFFIXES + TABLE_SUFFIXES + DOCUMENT_SUFFIXES
    for path in paths or [STANDARD_INPUT]:
        if path.is_dir():
            files = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and file.suffix.lower() in suffixes
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
                and not (skip and file.resolve() == skip.resolve())
            ]
            if not files:
                raise FewshotError(f"The folder {path} has no {', '.join(suffixes)} files.")
            sources += [
                TextSource(file, file.suffix.lower() in DOCUMENT_SUFFIXES) for file in files
            ]
        elif path == STANDARD_INPUT or path.exists():
            sources.append(TextSource(path))
        else:
            raise FewshotError(f"There is no file or folder '{path}'. To tag a string, use --text.")
    return sources


def read_texts(sources: Iterable[TextSource], field: str = "text") -> Iterator[Item]:
    for path, whole in sources:
        piped = path == STANDARD_INPUT
        name = "standard input" if piped else str(path)
        with open_text(sys.stdin.fileno() if piped else path) as file:
            lines = checked_lines(file, name)
            if whole:
                text = "".join(lines)
                yield Item(text, {"path": name, field: text}, name)
            else:
                yield from _items(lines, name, path.suffix.lower(), field)


def _items(lines: Iterator[str], name: str, suffix: str, field: str) -> Iterator[Item]:
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    lines, first = chain(head, lines), "".join(head).strip()
    if suffix in TABLE_SUFFIXES:
        yield from _table_items(lines, name, field)
    elif suffix in JSON_SUFFIXES or (suffix != ".txt" and _opens_json(first)):
        for record, origin in _json_records(lines, name, streamed=first[:1] + first[-1:] == "{}"):
            yield _record_item(record, origin, field)
    else:
        for number, line in enumerate(lines, 1):
            if line.strip():
                text = line.rstrip("\r\n")
                yield Item(text, {field: text}, f"{name}, line {number}")


def _opens_json(line: str) -> bool:
    return line in ("[", "{") or bool(JSON_START.match(line))


def _json_records(lines: Iterator[str], name: str, streamed: bool) -> Iterator[tuple[Any, str]]:
    if streamed:
        for number, line in enumerate(lines, 1):
            yield from json_values(line, name, number)
    else:  # An array, or objects that span lines.
        for value, origin in json_values("".join(lines), name):
            yield from ((item, origin) for item in (value if isinstance(value, list) else [value]))


def _record_item(record: Any, origin: str, field: str) -> Item:
    if isinstance(record, str):
        record = {field: record}
    key = _matching(record, field) if isinstance(record, dict) else None
    if key is None or not isinstance(record[key], str | None):
        raise FewshotError(f'{origin}: no string "{field}". Name the right field with --field.')
    text = record[key] or ""
    try:
        check_characters(text)
    except FewshotError as error:
        raise FewshotError(f"{origin}: {error}") from None
    return Item(text, record, origin)


def _matching(names: Iterable[str], field: str) -> str | None:
    alike = [name for name in names if name.strip().casefold() == field.casefold()]
    return field if field in alike else next(iter(alike), None)


def _table_items(lines: Iterator[str], name: str, field: str) -> Iterator[Item]:
    """The header is the first line with a column named `field`, which also shows the delimiter."""
    csv.field_size_limit(2**31 - 1)
    for skipped, line in zip(range(1, HEADER_LINES + 1), lines, strict=False):  # noqa: B007
        splits = [
            (next(csv.reader([line], delimiter=d, skipinitialspace=True), []), d)
            for d in DELIMITERS
        ]
        headers = [split for split in splits if _matching(split[0], field)]
        if headers:
            break
    else:
        raise FewshotError(f'{name} has no column "{field}". Name the right one with --field.')
    header, delimiter = max(headers, key=lambda split: len(split[0]))
    columns = _distinct(header)
    rows = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=", " in line)
    origin = f"{name}, line {skipped + 1}"
    try:
        for row in rows:
            if len(columns) == 1:  # With no other column, a comma can only be text.
                row = [delimiter.join(row)]
            if any(row[len(columns) :]):
                raise csv.Error(f"{len(row)} cells under {len(columns)} columns")
            if any(cell.strip() for cell in row):
                cells = dict(zip(columns, chain(row, [""] * len(columns)), strict=False))
                yield _record_item(cells, origin, field)
            origin = f"{name}, line {skipped + rows.line_num + 1}"
    except csv.Error as error:
        raise FewshotError(
            f"{origin}: {error}. Put a text that holds {delimiter!r} or a quote in double quotes, "
            "and double each quote inside it."
        ) from error


def _distinct(header: list[str]) -> list[str]:
    """Number a repeated column name, so that no column's cells are lost."""
    columns: list[str] = []
    for number, column in enumerate(header, 1):
        columns.append(
            f"{column.strip()}_{number}" if column.strip() in columns else column.strip()
        )
    return columns
