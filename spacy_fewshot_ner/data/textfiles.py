"""Lines and JSON values from users' files, each with its line number."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from ..errors import FewshotError

# Decoding leaves a surrogate for each byte that is not UTF-8; UTF-16 is full of zero bytes.
UNDECODED = re.compile("[\udc80-\udcff]|\0[^\0]\0[^\0]\0")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r"""\s*(\{\s*["'\u201c]|\[\s*[\[{"])""")
BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
ARRAY_OF_RECORDS = re.compile(r"\s*\[(?=\s*[\[\]{])")


def open_text(source: Path | int) -> TextIO:
    """Open a path or a file descriptor for `checked_lines`."""
    try:
        return open(
            source,
            encoding="utf-8-sig",
            errors="surrogateescape",
            newline="",
            closefd=isinstance(source, Path),
        )
    except OSError as error:
        raise FewshotError(f"{source} cannot be read: {error.strerror}.") from error


def checked_lines(file: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(file, 1):
        if UNDECODED.search(line):
            raise FewshotError(f"{name}, line {number}: not UTF-8 text. Save the file as UTF-8.")
        yield line


def json_values(text: str, name: str, line: int = 1) -> Iterator[tuple[Any, str]]:
    """Yield each value of JSON Lines or of a JSON array, with the place where it starts."""
    decoder = json.JSONDecoder(strict=False)
    opening = ARRAY_OF_RECORDS.match(text)
    position, counted = opening.end() if opening else 0, 0
    while (position := _skip(text, position)) < len(text):
        line += text.count("\n", counted, position)
        counted, origin = position, f"{name}, line {line}"
        if opening and text[position] == "]":
            opening = ARRAY_OF_RECORDS.match(text, position + 1)
            position = opening.end() if opening else position + 1
            continue
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            near = text[max(counted, error.pos - 20) : error.pos + 20]
            raise FewshotError(
                f"{origin}: not valid JSON ({error.msg}, near {near!r}). Check its brackets, "
                "commas and straight double quotes."
            ) from error
        except RecursionError as error:
            raise FewshotError(f"{origin}: the JSON is nested too deeply.") from error
        yield value, origin
    if opening:
        raise FewshotError(f"{name}, line {line}: the JSON array never closes. Is the file whole?")


def _skip(text: str, position: int) -> int:
    between = BETWEEN_VALUES.match(text, position)
    return between.end() if between else position
