"""Pseudo-types of common words, from clusters in the encoder's embedding table."""

import re
from collections import Counter
from collections.abc import Sequence

import torch
from spacy.lang.en.stop_words import STOP_WORDS
from torch.nn import functional as F

from spacy_fewshot_ner.data.examples import LabelledText, Mention
from spacy_fewshot_ner.models.pretrained import load_pretrained

ENCODER = "FacebookAI/roberta-base"
WORDS_IN_CLUSTER = 14
DETERMINERS = frozenset({"a", "an", "the", "his", "her", "its", "their", "my", "your"})


def noun_clusters(texts: Sequence[LabelledText]) -> dict[str, str]:
    """Map words that often end a noun phrase to the most frequent word of their cluster."""
    counts: Counter[str] = Counter()
    heads: Counter[str] = Counter()
    for text in texts:
        words = text.text.split()
        counts.update(words)
        for n, word in enumerate(words[:-1]):
            closes = words[n + 1] in STOP_WORDS or not words[n + 1].isalnum()
            led = not DETERMINERS.isdisjoint(words[max(n - 2, 0) : n]) or words[n - 1] == "of"
            heads[word] += closes and led
    encoder, tokenizer = load_pretrained(ENCODER, 1)
    pieces = {
        word: tokenizer.encode(f" {word}", add_special_tokens=False).ids
        for word, count in counts.most_common()
        if count >= 5 and heads[word] >= 0.15 * count and re.fullmatch("[a-z]{3,}", word)
    }
    nouns = [word for word, ids in pieces.items() if len(ids) == 1 and word not in STOP_WORDS]
    vectors = encoder.pieces[[pieces[word][0] for word in nouns]]
    vectors = F.normalize(vectors - vectors.mean(0))
    centres = vectors[::WORDS_IN_CLUSTER]
    for _ in range(20):
        nearest = (vectors @ centres.T).argmax(1)
        centres = F.normalize(torch.zeros_like(centres).index_add(0, nearest, vectors))
    names: dict[int, str] = {}
    return {w: names.setdefault(n, w) for w, n in zip(nouns, nearest.tolist(), strict=True)}


def with_clusters(text: LabelledText, clusters: dict[str, str], modifiers: bool) -> LabelledText:
    """Label each clustered word, with the words back to its determiner if `modifiers` is set."""
    tokens = list(re.finditer(r"\S+", text.text))
    mentions: list[Mention] = []
    for n, token in enumerate(tokens):
        if token[0] not in clusters:
            continue
        first = n
        while modifiers and first and n - first < 3 and _is_modifier(tokens[first - 1][0]):
            first -= 1
        start = tokens[first].start()
        while mentions and mentions[-1].end > start:
            start = min(start, mentions.pop().start)
        mentions.append(Mention(start, token.end(), clusters[token[0]]))
    return text._replace(mentions=tuple(mentions))


def _is_modifier(word: str) -> bool:
    looks_like_verb = word.endswith(("ed", "ing", "s", "ly"))
    return word.islower() and word not in STOP_WORDS and not looks_like_verb and word[0].isalpha()
