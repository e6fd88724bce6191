"""Splits long texts into sentences that are quick to label."""

import re
from collections.abc import Callable, Iterable, Iterator

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ..data.examples import LabelledText
from ..data.texts import Item

SHORT = 300  # characters; a text this short is offered whole
LONGEST = 600
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# Ends at a line break if it can, and otherwise at a space.
STRETCH = re.compile(
    rf"(?s).{{1,{LONGEST}}}\Z|.{{1,{LONGEST}}}\n|.{{1,{LONGEST}}}\s|.{{1,{LONGEST}}}"
)


def split_sentences(
    items: Iterable[Item], tokenize: Callable[[str], Doc]
) -> Iterator[LabelledText]:
    sentencizer = Sentencizer()
    for text, _, origin in items:
        parts: Iterable[str] = [text]
        if len(text) > SHORT:
            docs = (sentencizer(tokenize(paragraph)) for paragraph in PARAGRAPH_BREAK.split(text))
            parts = (x for doc in docs for span in doc.sents for x in STRETCH.findall(span.text))
        yield from (LabelledText(part.strip(), (), origin) for part in parts if part.strip())
