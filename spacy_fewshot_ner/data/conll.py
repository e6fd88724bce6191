"""CoNLL-style files: one token a line, in columns, with an empty line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..errors import FewshotError
from .examples import LabelledText
from .tags import POSITIONED, check_prefixes, from_tags

HEADER = re.compile(r"(?i)tokens?|words?|text")
PHRASE_TAG = re.compile(r"O|[BIES]-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)")
DOCUMENT_START = "-DOCSTART-"


class Row(NamedTuple):
    line: int
    fields: list[str]


def read_conll(lines: Iterable[str], name: str) -> Iterator[LabelledText]:
    rows = [Row(number, _fields(line)) for number, line in enumerate(lines, 1)]
    rows = [row for row in rows if row.fields[:1] != [DOCUMENT_START]]
    certain = [row for row in rows if row.fields and not row.fields[0].startswith("#")]
    if not certain:
        return
    if _is_header(certain[0].fields, certain[1:]):
        rows.remove(certain.pop(0))
    width = Counter(len(row.fields) for row in certain).most_common(1)[0][0]
    columns = list(zip(*(row.fields for row in certain if len(row.fields) == width), strict=True))
    if not any("O" in column or POSITIONED.match(column[0]) for column in columns[1:]):
        raise FewshotError(
            f"{name}, line {certain[0].line}: this is neither JSON nor tokens with tags. Write "
            'one example a line, as {"text": "Take aspirin.", "entities": {"DRUG": ["aspirin"]}}.'
        )
    token = int(width > 2 and all(field.isdecimal() for field in columns[0]))
    tag = _tag_column(columns, token)
    tags = set(columns[tag])
    positioned = any(POSITIONED.match(value) for value in tags)

    def is_comment(fields: list[str]) -> bool:
        if not fields or not fields[0].startswith("#"):
            return False
        if len(fields) != width:
            return True
        tagged = fields[tag] in tags or POSITIONED.match(fields[tag])
        return not tagged and (positioned or fields[0] == "#")

    content = (row for row in rows if not is_comment(row.fields))
    for filled, group in groupby(content, lambda row: bool(row.fields)):
        if not filled:
            continue
        sentence = list(group)
        for line, fields in sentence:
            if len(fields) != width:
                raise FewshotError(
                    f"{name}, line {line}: {len(fields)} column(s), where other lines have "
                    f"{width}. Each token needs a tag."
                )
            check_prefixes([fields[tag]], positioned, f"{name}, line {line}: ")
        words, word_tags = ([row.fields[n] for row in sentence] for n in (token, tag))
        yield from_tags(words, word_tags, f"{name}, line {sentence[0].line}")


def _fields(line: str) -> list[str]:
    """Between tabs, a token or a label may hold spaces."""
    fields = line.split("\t") if "\t" in line.strip() else line.split()
    return [field.strip() for field in fields if field.strip()]


def _is_header(fields: list[str], others: list[Row]) -> bool:
    is_tag = POSITIONED.match(fields[-1]) or any(fields[-1] in row.fields[1:] for row in others)
    return bool(others) and not is_tag and any(map(HEADER.fullmatch, fields[:2]))


def _tag_column(columns: list[tuple[str, ...]], token: int) -> int:
    """Return the first column of entity tags, passing over phrase chunks; or else the last."""
    for n, column in enumerate(columns[token + 1 :], token + 1):
        values = set(column)
        positioned = all(value == "O" or POSITIONED.match(value) for value in values)
        if positioned and not all(map(PHRASE_TAG.fullmatch, values)):
            return n
    return len(columns) - 1
