"""Registers the factories and the architecture.

spaCy imports this module whenever it makes a pipeline, so the real imports wait for a factory call.
"""

from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..data.alignment import SpanGetter
from ..defaults import THRESHOLD

COMMON = {
    "checkpoint": "base",
    "precision": "auto",
    "model": {
        "@architectures": "spacy_fewshot_ner.WordVectors.v1",
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
    },
}
ENTITY_DEFAULTS = {**COMMON, "threshold": THRESHOLD, "overwrite_ents": True}
ENTITY_META: dict[str, Any] = {
    "assigns": ["doc.ents", "token.ent_iob", "token.ent_type", "doc.spans"],
    "default_score_weights": {"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
}


@registry.architectures("spacy_fewshot_ner.WordVectors.v1")
def make_word_vectors(get_spans: SpanGetter) -> Model:
    from .word_vectors import build_word_vectors

    return build_word_vectors(get_spans)


@Language.factory("fewshot_ner", default_config=ENTITY_DEFAULTS, **ENTITY_META)
def make_fewshot_ner(
    nlp: Language,
    name: str,
    model: Model,
    checkpoint: str,
    precision: str,
    threshold: float,
    overwrite_ents: bool,
) -> Any:
    from .components import FewshotNER

    return FewshotNER(
        nlp,
        name,
        model,
        checkpoint=checkpoint,
        precision=precision,
        threshold=threshold,
        overwrite_ents=overwrite_ents,
    )


@Language.factory("fewshot_span_detector", default_config=COMMON, assigns=["doc.spans"])
def make_span_detector(
    nlp: Language, name: str, model: Model, checkpoint: str, precision: str
) -> Any:
    from .components import FewshotSpanDetector

    return FewshotSpanDetector(nlp, name, model, checkpoint=checkpoint, precision=precision)


@Language.factory(
    "fewshot_entity_typer",
    default_config={**ENTITY_DEFAULTS, "spans_key": None, "retype": None},
    **ENTITY_META,
)
def make_entity_typer(
    nlp: Language,
    name: str,
    model: Model,
    checkpoint: str,
    precision: str,
    threshold: float,
    overwrite_ents: bool,
    spans_key: str | None,
    retype: list[str] | None,
) -> Any:
    from .components import FewshotEntityTyper

    return FewshotEntityTyper(
        nlp,
        name,
        model,
        checkpoint=checkpoint,
        precision=precision,
        threshold=threshold,
        overwrite_ents=overwrite_ents,
        spans_key=spans_key,
        retype=retype,
    )
