"""Self-contained HTML pages. Every text and label is escaped."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

COLOURS = ("#7aecec", "#feca74", "#bfeeb7", "#ffb3c6", "#c9b8ff", "#ffeb80", "#a9d1f7", "#e4d5b7")


def render(template: str, **values: Any) -> Iterator[str]:
    loader = PackageLoader("spacy_fewshot_ner.pages", ".")
    return Environment(loader=loader, autoescape=True).get_template(template).generate(**values)


def entities_html(
    text: str, spans: Iterable[tuple[int, int, str]], labels: Sequence[str]
) -> Markup:
    """Draw a text with displaCy. A label's colour follows from its place in `labels`."""
    from spacy.displacy import EntityRenderer

    # displaCy escapes the text, but not the labels.
    colours = {html.escape(label): COLOURS[n % len(COLOURS)] for n, label in enumerate(labels)}
    ents = [
        {"start": start, "end": end, "label": html.escape(label)} for start, end, label in spans
    ]
    return Markup(EntityRenderer({"colors": colours}).render_ents(text, ents, None))
