"""Pre-annotated sentences, in the forms that annotation tools import."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from ..data.examples import LabelledText


class Tool(StrEnum):
    PRODIGY = "prodigy"
    DOCCANO = "doccano"
    LABEL_STUDIO = "label-studio"


def export(sentences: Sequence[LabelledText], tool: Tool) -> str:
    if tool is Tool.LABEL_STUDIO:
        return json.dumps(list(map(_label_studio, sentences)), ensure_ascii=False, indent=1) + "\n"
    form = _prodigy if tool is Tool.PRODIGY else _doccano
    return "".join(json.dumps(form(sentence), ensure_ascii=False) + "\n" for sentence in sentences)


def _prodigy(sentence: LabelledText) -> dict[str, Any]:
    return sentence.as_record() | {"meta": {"source": sentence.origin}}


def _doccano(sentence: LabelledText) -> dict[str, Any]:
    text, mentions, origin = sentence

    def units(offset: int) -> int:
        return len(text[:offset].encode("utf-16-le")) // 2

    spans = [[units(start), units(end), label] for start, end, label in mentions]
    return {"text": text, "label": spans, "source": origin}


def _label_studio(sentence: LabelledText) -> dict[str, Any]:
    """`label` and `text` are the names in Label Studio's template for named entities."""
    text, mentions, origin = sentence
    result = [
        {
            "id": f"span{n}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": text[start:end], "labels": [label]},
        }
        for n, (start, end, label) in enumerate(mentions)
    ]
    prediction = {"model_version": "fewshot_ner", "result": result}
    return {"data": {"text": text, "source": origin}, "predictions": [prediction]}
