"""A few-shot component seen from outside spaCy: strings in, character offsets out."""

from collections.abc import Sequence

from ..data.examples import LabelledText, Mention
from .components import FewshotNER


class ComponentTagger:
    """Gives the component's own predictions, whatever else the pipeline writes to `Doc.ents`."""

    def __init__(self, component: FewshotNER) -> None:
        self.component = component

    def adapt(self, support: Sequence[LabelledText]) -> None:
        self.component.adapt(support)

    def tag(self, texts: Sequence[str]) -> list[dict[Mention, float]]:
        nlp = self.component.nlp
        tagged = []
        with nlp.memory_zone():
            for doc in nlp.pipe(texts):
                group = doc.spans[self.component.name]
                mentions = (Mention(x.start_char, x.end_char, x.label_) for x in group)
                tagged.append(dict(zip(mentions, group.attrs["scores"], strict=True)))
        return tagged
