"""Pseudo-types found by pattern: dates, amounts and other entities that are not names."""

import re

from spacy_fewshot_ner.data.examples import LabelledText, Mention

MONTH = r"(?:january|february|march|april|may(?= \d)|june|july|august|september|october|november|december)"  # noqa: E501
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
SPELLED = r"(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|hundred)"  # noqa: E501
NUMBER = rf"(?:\d+(?:[.,]\d+| \. \d+)*|{SPELLED})(?: (?:hundred|thousand|million|billion))?"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
YEAR = r"(?:1[0-9]|20)\d\d"
LENGTH = r"(?:km|kilomet\w+|miles?|mi|met(?:er|re)s?|m|cm|mm|nm|ft|feet|foot|inch(?:es)?|yards?)"
UNIT = r"(?:kg|mg|g|ml|lbs?|pounds|ounces|tons|tonnes|cups?|acres|hectares|mph|hp|kw|mw|[kmg]hz|[mg]b|degrees|\w+spoons?|grams|gallons|lit(?:er|re)s)"  # noqa: E501

# Where two patterns match at one place, the earlier one wins.
PATTERNS = {
    "web/url": r"(?:https?://|www\.)\S+",
    "web/hashtag": r"#\w+",
    "web/user name": r"@\w+",
    "time expression/date": (
        rf"(?:{WEEKDAY} (?:, )?)?(?:{DAY} (?:of )?(?:{MONTH}|may)|{MONTH}(?: (?:the )?{DAY})?)"
        rf"(?:(?: ,)? {YEAR})?|(?:(?:next|last|this) )?{WEEKDAY}|today|tomorrow|yesterday"
        r"|(?:next|last|this) (?:week|weekend|month|year)|\d\d?/\d\d?(?:/\d+)?"
    ),
    "time expression/time": (
        rf"(?:\d\d?(?:[:.]\d\d)?|{SPELLED}) ?(?:[ap]m|[ap]\.m\.?|o'clock)|\d\d?:\d\d|noon|midnight"
    ),
    "amount/age": rf"{NUMBER}(?: years old|-year-old)|(?<=age of )\d+|(?<=aged )\d+|(?<=age )\d+",
    "time expression/duration": (
        rf"(?:{NUMBER}|one|an?(?= hour)) "
        r"(?:sec|second|min|minute|h|hr|hour|day|night|week|month|year)s?"
    ),
    "amount/price": rf"[$£€] ?{NUMBER}|{NUMBER} (?:dollars|bucks|euros|cents|yen|pesos|usd)",
    "amount/percentage": rf"{NUMBER} ?(?:%|percent|per cent)",
    "amount/distance": rf"{NUMBER} ?{LENGTH}",
    "amount/measurement": rf"{NUMBER} ?{UNIT}",
    "time expression/period": rf"{YEAR}(?:s|[-\u2013/]\d+)|\d\dth century",
    "time expression/year": YEAR,
    "number/ordinal": r"\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth",
    "number/score": r"\d\d?[-\u2013]\d\d?",
    "number/count": NUMBER,
    "code/identifier": r"(?-i:[A-Z]+-?\d[\dA-Z-]*)",
    "quality/colour": r"red|blue|green|yellow|purple|pink|brown|grey|gray|black|white",
    "quality/direction": r"(?:north|south)-?(?:east|west)|north|south|east|west",
    "quality/frequency": r"daily|weekly|monthly|annually|twice|every (?:day|week|month|year)",
    "role/relative": r"mom|dad|mother|father|sister|brother|wife|husband|son|daughter|uncle|aunt",
}
ANY = re.compile(
    r"(?<!\S)(?:" + "|".join(f"({pattern})" for pattern in PATTERNS.values()) + r")(?!\S)", re.I
)


def with_patterns(text: LabelledText) -> LabelledText:
    """Add a mention for each match that no mention overlaps."""
    labels = list(PATTERNS)
    found = [
        Mention(*match.span(), labels[(match.lastindex or 0) - 1])
        for match in ANY.finditer(text.text)
        if not any(m.start < match.end() and match.start() < m.end for m in text.mentions)
    ]
    return text._replace(mentions=tuple(sorted([*text.mentions, *found])))
