"""Few-shot named entity recognition for spaCy, by decomposed meta-learning."""

from .errors import FewshotError

__all__ = ["FewshotError"]
