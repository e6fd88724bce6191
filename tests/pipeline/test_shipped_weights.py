"""End to end on the shipped checkpoints. The sentences are made up and model-labelled."""

import pytest
from helpers import SUPPORT, TEXTS, TRIPS, entities, pipeline, read_jsonl

DRUGS = ["warfarin", "metformin", "aspirin", "lisinopril", "codeine", "insulin", "prednisone"]


def test_the_example(base):
    assert entities(base(TEXTS[0])) == [("ibuprofen", "DRUG"), ("migraine", "CONDITION")]
    assert entities(base(TEXTS[3])) == []
    assert entities(base(TEXTS[4])) == [("Claritin", "DRUG"), ("hay fever", "CONDITION")]


def test_int8_scores_are_close_to_fp32(base):
    exact = pipeline(checkpoint="base", precision="fp32")
    for text in (TEXTS[0], TEXTS[4]):
        ours, theirs = (nlp(text).spans["fewshot_ner"].attrs["scores"] for nlp in (base, exact))
        assert ours == pytest.approx(theirs, abs=0.05)


def test_support_mentions_are_found_again(base):
    for line in read_jsonl(SUPPORT.read_text(encoding="utf-8")):
        found = [
            {"start": e.start_char, "end": e.end_char, "label": e.label_}
            for e in base(line["text"]).ents
        ]
        assert found == line["spans"]


@pytest.mark.parametrize("separator", [", ", ",", "\n"])
def test_every_item_of_a_list_is_found(separator, base):
    doc = base(f"Current medication: {separator.join(DRUGS)}")
    assert entities(doc) == [(drug, "DRUG") for drug in DRUGS]


def test_two_entities_of_one_type_side_by_side_stay_two(base):
    assert entities(base("He was given aspirin ibuprofen last night.")) == [
        ("aspirin", "DRUG"),
        ("ibuprofen", "DRUG"),
    ]


def test_entity_free_lines_correct_false_entities():
    wrong = ["We flew to France.", "She was born in Canada.", "He works in Japan now."]
    others = ["They drove to Germany.", "I grew up in Brazil.", "We moved to Italy last year."]

    def false_score(support):
        nlp = pipeline(support, "base", threshold=0.0)
        assert ("Berlin", "CITY") in entities(nlp("They drove to Berlin."))
        return sum(
            max(doc.spans["fewshot_ner"].attrs["scores"], default=0) for doc in nlp.pipe(others)
        )

    assert false_score([*TRIPS, *({"text": text} for text in wrong)]) < false_score(TRIPS) / 2


@pytest.mark.parametrize(
    ("lang", "support", "text", "expected"),
    [
        (
            "de",
            [
                ("Anna Weber wohnt in Hamburg.", "Anna Weber", "Hamburg"),
                ("In Wien traf der Lehrer Paul.", "Paul", "Wien"),
            ],
            "Gestern fuhr Lukas Schmidt mit dem Zug nach München.",
            [("Lukas Schmidt", "PERSON"), ("München", "CITY")],
        ),
        (
            "zh",
            [
                ("王伟住在北京。", "王伟", "北京"),
                ("昨天李娜去了上海开会。", "李娜", "上海"),
                ("我在广州见到了张小明。", "张小明", "广州"),
            ],
            "刘洋明天要去深圳。",
            [("刘洋", "PERSON"), ("深圳", "CITY")],
        ),
    ],
)
def test_multilingual(lang, support, text, expected):
    lines = [
        {"text": x, "entities": {"PERSON": [person], "CITY": [city]}} for x, person, city in support
    ]
    assert entities(pipeline(lines, "multilingual", lang)(text)) == expected
