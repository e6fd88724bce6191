"""What a label's name says about its entities."""

import re

WORD = re.compile(r"[A-Z]+(?=[A-Z][a-z]{2})|[A-Z]?[a-z]+(?=[A-Z][a-z])|[^\W\d_]+")
PLACEHOLDERS = frozenset({"label", "class", "type", "tag", "entity", "ent", "category", "slot"})


def name_words(label: str) -> tuple[str, ...]:
    """Return a label as plain words: `FASHION_BRAND` and `FashionBrand` give "fashion brand".

    A name such as `L1` or `LABEL_2` says nothing, and gives no words.
    """
    words = tuple(word.lower() for word in WORD.findall(label))
    telling = (word not in PLACEHOLDERS and (len(word) > 2 or not word.isascii()) for word in words)
    return words if any(telling) else ()
