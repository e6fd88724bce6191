"""Makes corpus sentences look more like the text that users bring."""

from collections.abc import Callable, Sequence
from random import Random

from .examples import LabelledPassage, Mention, Passage

Recase = Callable[[str], str]


def vary(texts: list[LabelledPassage], rng: Random) -> list[LabelledPassage]:
    """Return texts that share one randomly drawn style of letter case and layout."""
    style = rng.random()
    if style < 0.12:
        texts = [_recase(text, str.lower, str.lower) for text in texts]
    elif style < 0.45:
        texts = [_type_carelessly(text, rng) if rng.random() < 0.4 else text for text in texts]
    if rng.random() < 0.1:
        texts = [_wrap_lines(text, rng) if rng.random() < 0.5 else text for text in texts]
    if rng.random() < 0.2:
        texts = _into_paragraphs(texts, rng)
    return texts


def join(texts: Sequence[LabelledPassage], line_breaks: bool) -> LabelledPassage:
    """Return the texts as one."""
    words: list[str] = []
    line_starts: set[int] = set()
    mentions: list[Mention] = []
    for passage, own in texts:
        offset = len(words)
        words += passage.words
        line_starts.update(offset + start for start in passage.line_starts)
        if line_breaks:
            line_starts.add(offset)
        mentions += [Mention(offset + start, offset + end, label) for start, end, label in own]
    return LabelledPassage(Passage(tuple(words), frozenset(line_starts)), tuple(mentions))


def as_list(items: Sequence[tuple[tuple[str, ...], str]], rng: Random) -> LabelledPassage:
    """Return the words and labels of some mentions as a bare list."""
    separator = rng.choice([",", ",", ";", "/", "\n", "\n"])
    parts: list[LabelledPassage] = []
    for words, label in items:
        if parts and separator != "\n":
            parts.append(LabelledPassage(Passage((separator,))))
        parts.append(LabelledPassage(Passage(words), (Mention(0, len(words), label),)))
    return join(parts, line_breaks=separator == "\n")


def _recase(text: LabelledPassage, inside: Recase, outside: Recase) -> LabelledPassage:
    within = {n for start, end, _ in text.mentions for n in range(start, end)}
    words = ((inside if n in within else outside)(w) for n, w in enumerate(text.passage.words))
    return _with_words(text, tuple(words))


def _type_carelessly(text: LabelledPassage, rng: Random) -> LabelledPassage:
    def keep(word: str) -> str:
        return word

    def capitalise(word: str) -> str:
        return word[0].upper() + word[1:]

    def capitalise_some(word: str) -> str:
        return capitalise(word) if rng.random() < 0.15 else word

    inside: Recase
    outside: Recase
    inside, outside = rng.choices(
        [
            (str.lower, str.lower),
            (str.lower, keep),
            (capitalise, capitalise_some),
            (keep, capitalise_some),
            (capitalise, capitalise),
            (str.upper, str.upper),
        ],
        [6, 3, 4, 3, 1, 0.5],
    )[0]
    text = _recase(text, inside, outside)
    first, *rest = text.passage.words
    ends_in_mention = any(end == len(rest) + 1 for _, end, _ in text.mentions)
    if rest and rest[-1] == "." and not ends_in_mention:
        rest.pop()
    else:
        first, rest = capitalise(first), [*rest, rng.choice("..?!")]
    return _with_words(text, (first, *rest))


def _with_words(text: LabelledPassage, words: tuple[str, ...]) -> LabelledPassage:
    return text._replace(passage=text.passage._replace(words=words))


def _wrap_lines(text: LabelledPassage, rng: Random) -> LabelledPassage:
    starts = frozenset(range(rng.randint(3, 14), len(text.passage.words), rng.randint(10, 16)))
    return text._replace(passage=text.passage._replace(line_starts=starts))


def _into_paragraphs(texts: list[LabelledPassage], rng: Random) -> list[LabelledPassage]:
    line_breaks = rng.random() < 0.3
    paragraphs = []
    while texts:
        size = rng.choice([1, 1, 2, 2, 3, 4])
        paragraphs.append(join(texts[:size], line_breaks))
        texts = texts[size:]
    return paragraphs
