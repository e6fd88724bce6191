from itertools import pairwise
from random import Random

import pytest

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.data.episodes import Corpus
from spacy_fewshot_ner.data.examples import LabelledPassage, Mention, Passage
from spacy_fewshot_ner.data.labels import name_words

LABELS = ["person/actor", "person/singer", "person/other", "place/city", "place/river", "rare/bird"]


def random_corpus(rng, size):
    texts = []
    for n in range(size):
        words, mentions = [f"text{n}"], []
        for label in rng.choices(LABELS, [5, 4, 3, 5, 2, 0.2], k=rng.randint(0, 3)):
            words += rng.choices(["the", "in", "saw"], k=rng.randint(0, 2))
            name = ["Name"] * rng.randint(1, 3)
            mentions.append(Mention(len(words), len(words) + len(name), label))
            words += name
        texts.append(LabelledPassage(Passage((*words, ".")), tuple(mentions)))
    return Corpus("random", texts, "/")


@pytest.mark.parametrize("seed", range(30))
def test_episodes_are_well_formed_and_repeatable(seed):
    corpus = random_corpus(Random(seed), 12 if seed % 3 == 0 else 300)
    pool = corpus.draw_pool(Random(seed), 400, 6)
    assert pool == corpus.draw_pool(Random(seed), 400, 6)
    assert pool.episodes
    for episode in pool.episodes:
        supported = {m.label for n in episode.support for m in episode.mentions[n]}
        assert supported == set(episode.names)
        assert {m.label for n in episode.query for m in episode.mentions[n]} <= supported
        assert len(set(episode.support) & set(episode.query)) <= 1
        assert set(episode.query) - set(episode.support)
        for passage, mentions in zip(pool.passages, episode.mentions, strict=True):
            assert all(0 <= m.start < m.end <= len(passage.words) for m in mentions)
            assert all(a.end <= b.start for a, b in pairwise(mentions))
            assert all(passage.words[m.end - 1].lower() == "name" for m in mentions)


def test_episodes_range_from_one_label_to_many_and_have_entity_free_queries():
    corpus = random_corpus(Random(0), 300)
    episodes = [x for n in range(40) for x in corpus.draw_pool(Random(n), 400, 3).episodes]
    assert {1, 2, 3, 4} <= {len(episode.names) for episode in episodes}
    assert any("person" in episode.names for episode in episodes)
    assert any(not episode.mentions[n] for episode in episodes for n in episode.query)


def test_a_corpus_without_a_repeated_label_is_refused():
    with pytest.raises(FewshotError, match="at least two texts"):
        Corpus("tiny", [LabelledPassage(Passage(("a",)), (Mention(0, 1, "X"),))], None)


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("FASHION_BRAND", "fashion brand"),
        ("FashionBrand", "fashion brand"),
        ("HTTPServer", "http server"),
        ("Straße", "straße"),
        ("地名", "地名"),
        ("L1", ""),
        ("LABEL_2", ""),
    ],
)
def test_name_words(label, words):
    assert name_words(label) == tuple(words.split())
