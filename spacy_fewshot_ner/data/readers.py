"""Reads labelled examples from files or from memory, whatever their form."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import FewshotError
from .conll import read_conll
from .examples import LabelledText
from .records import parse_record
from .textfiles import JSON_START, JSON_SUFFIXES, checked_lines, json_values, open_text

Source = str | os.PathLike[str] | Iterable[Any]

MOST_EXAMPLES = 20_000
MOST_CHARACTERS = 2_000_000
MOST_LABELS = 500


def read_examples(source: Source) -> list[LabelledText]:
    """Return the examples in a file, in several files, or in an iterable of records."""
    return list(_examples(source))


def read_support(source: Source) -> list[LabelledText]:
    """As `read_examples`, and check that the examples can serve as a support set."""
    examples: list[LabelledText] = []
    spellings: dict[str, tuple[str, str]] = {}
    characters = 0
    for example in _examples(source):
        examples.append(example)
        characters += len(example.text)
        for _, _, label in example.mentions:
            plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".,;:")
            first, origin = spellings.setdefault(plain, (label, example.origin))
            if label != first:
                raise FewshotError(
                    f"{example.origin}: the label {label!r} differs only in letter case or "
                    f"punctuation from {first!r} ({origin}). Use one spelling."
                )
        for count, limit, what in (
            (len(examples), MOST_EXAMPLES, "examples"),
            (characters, MOST_CHARACTERS, "characters"),
            (len(spellings), MOST_LABELS, "labels"),
        ):
            if count > limit:
                raise FewshotError(
                    f"{example.origin}: a support set may hold at most {limit:,} {what}. Use "
                    "fewer, or train spaCy's `ner` on data of this size."
                )
    if not spellings:
        problem = "has no entities" if examples else "is empty"
        raise FewshotError(
            f"{_describe(source)} {problem}. It needs at least one example with a labelled span, "
            'such as {"text": "Take aspirin.", "entities": {"DRUG": ["aspirin"]}}.'
        )
    return examples


def _describe(source: Source) -> str:
    items = source if isinstance(source, list | tuple) else [source]
    paths = [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]
    return f"The support set in {', '.join(paths)}" if paths else "The support set"


def _examples(source: Source) -> Iterator[LabelledText]:
    single = isinstance(source, str | os.PathLike | Mapping) or hasattr(source, "ents")
    items = [source] if single or not isinstance(source, Iterable) else source
    for number, item in enumerate(items, 1):
        if isinstance(item, str | os.PathLike):
            records = _file_records(Path(item).expanduser())
        else:
            records = iter([(item, getattr(item, "origin", f"example {number}"))])
        for record, origin in records:
            if (example := parse_record(record, origin)) is not None:
                yield example


def _file_records(path: Path) -> Iterator[tuple[Any, str]]:
    if path.suffix.lower() == ".spacy":
        for number, doc in enumerate(_read_docbin(path), 1):
            yield doc, f"{path}, document {number}"
        return
    with open_text(path) as file:
        lines = list(checked_lines(file, str(path)))
    text = "".join(lines)
    if path.suffix.lower() in JSON_SUFFIXES or JSON_START.match(text):
        yield from json_values(text, str(path))
    else:
        yield from ((example, example.origin) for example in read_conll(lines, str(path)))


def _read_docbin(path: Path) -> Iterator[Any]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        return DocBin().from_disk(path).get_docs(Vocab())
    except (OSError, ValueError, KeyError) as error:
        raise FewshotError(f"{path} cannot be read as a spaCy DocBin: {error}") from error
