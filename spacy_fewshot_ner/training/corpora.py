"""The corpora of a training run, and the pools of episodes drawn from them."""

from random import Random

import spacy

from ..data.alignment import align
from ..data.episodes import Corpus, Pool
from ..data.readers import read_examples
from ..errors import FewshotError
from .config import CorpusSection, TrainingConfig

ATTEMPTS = 100


class Corpora:
    def __init__(self, config: TrainingConfig) -> None:
        make_doc = spacy.blank(config.corpora.lang).make_doc

        def read(name: str, section: CorpusSection) -> Corpus:
            return Corpus(name, align(read_examples(section.path), make_doc), section.separator)

        self.settings = config.training
        self.train = [read(*item) for item in config.corpora.train.items()]
        self.weights = [section.weight for section in config.corpora.train.values()]
        self.dev = {name: read(name, section) for name, section in config.corpora.dev.items()}

    def train_pool(self, step: int) -> Pool:
        """Return a step's episodes, which depend on nothing but the seed and the step."""
        rng = Random(f"{self.settings.seed}/{step}")
        (corpus,) = rng.choices(self.train, self.weights)
        return self._draw(corpus, rng, self.settings.pool_episodes)

    def dev_pools(self, name: str) -> list[Pool]:
        """Return the same episodes in every run, so that runs can be compared."""
        rngs = (Random(f"{name}/{n}") for n in range(self.settings.dev_pools))
        return [self._draw(self.dev[name], rng, 2 * self.settings.pool_episodes) for rng in rngs]

    def _draw(self, corpus: Corpus, rng: Random, episodes: int) -> Pool:
        for _ in range(ATTEMPTS):
            pool = corpus.draw_pool(rng, self.settings.pool_words, episodes)
            if pool.episodes:
                return pool
        raise FewshotError(f"The corpus '{corpus.name}' has too few texts to make an episode.")
