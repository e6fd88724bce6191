"""The components beside each other and beside spaCy's own."""

import pytest
import spacy
from helpers import SUPPORT, TEXTS, TRIPS, entities, pipeline, results
from spacy.training import Example

from spacy_fewshot_ner import FewshotError

FAST = {"checkpoint": "fast"}
TEXT = "Ana takes ibuprofen for her migraine."
OURS = [("ibuprofen", "DRUG"), ("migraine", "CONDITION")]


def add(nlp, factory="fewshot_ner", support=SUPPORT, name=None, **config):
    return nlp.add_pipe(factory, name, config={**FAST, **config}).adapt(support)


def add_ruler(nlp, patterns, **options):
    ruler = nlp.add_pipe("entity_ruler", **options)
    ruler.add_patterns(
        [{"label": label, "pattern": text, "id": "known"} for text, label in patterns.items()]
    )


def test_the_two_halves_in_a_row_equal_the_whole(fast):
    nlp = spacy.blank("en")
    add(nlp, "fewshot_span_detector", name="finder")
    doc = nlp(TEXT)
    assert doc.ents == ()
    assert [span.text for span in doc.spans["finder"]] == ["ibuprofen", "migraine"]
    assert set(doc.spans["finder"]) <= set(doc.spans["finder_candidates"])
    add(nlp, "fewshot_entity_typer", name="typer")
    texts = [*TEXTS, "", "Take  aspirin\nnow."]
    assert results(nlp, texts, key="typer") == results(fast, texts)


ROLES = [
    {"text": "Lionel Messi scored twice in the final.", "entities": {"ATHLETE": ["Lionel Messi"]}},
    {"text": "Usain Bolt won the race easily.", "entities": {"ATHLETE": ["Usain Bolt"]}},
    {"text": "Angela Merkel won the election.", "entities": {"POLITICIAN": ["Angela Merkel"]}},
    {"text": "Parliament questioned Tony Blair.", "entities": {"POLITICIAN": ["Tony Blair"]}},
]


def test_the_typer_alone_refines_entities_and_leaves_those_that_fit_no_label():
    nlp = spacy.blank("en")
    add_ruler(nlp, {"Roger Federer": "PERSON", "Barack Obama": "PERSON", "Tuesday": "DATE"})
    typer = add(nlp, "fewshot_entity_typer", ROLES, checkpoint="base")
    texts = [
        "Roger Federer won the tennis match on Tuesday.",
        "Senator Barack Obama signed the bill.",
    ]
    assert [entities(doc) for doc in nlp.pipe(texts)] == [
        [("Roger Federer", "ATHLETE"), ("Tuesday", "DATE")],
        [("Barack Obama", "POLITICIAN")],
    ]
    typer.retype = ["DATE"]
    assert entities(nlp(texts[1])) == [("Barack Obama", "PERSON")]


def test_the_typer_reads_any_span_group():
    nlp = spacy.blank("en")
    add(nlp, "fewshot_entity_typer", spans_key="ruler")
    with pytest.raises(FewshotError, match="span group 'ruler'"):
        nlp(TEXT)
    nlp.add_pipe("span_ruler", first=True).add_patterns([{"label": "X", "pattern": "migraine"}])
    assert entities(nlp(TEXT)) == OURS[1:]


@pytest.mark.parametrize(
    ("first", "overwrite", "expected"),
    [
        (True, True, [("Ana", "PERSON"), *OURS]),
        (True, False, [("Ana", "PERSON"), ("takes ibuprofen", "EVENT"), OURS[1]]),
        (False, True, [("Ana", "PERSON"), *OURS]),
    ],
)
def test_beside_an_entity_ruler(first, overwrite, expected):
    nlp = pipeline(overwrite_ents=overwrite)
    add_ruler(
        nlp, {"Ana": "PERSON", "takes ibuprofen": "EVENT"}, **{"first" if first else "last": True}
    )
    doc = nlp(TEXT)
    assert entities(doc) == expected
    assert doc.ents[0].id_ == "known"
    assert [(span.text, span.label_) for span in doc.spans["fewshot_ner"]] == OURS


@pytest.fixture(scope="module")
def trained():
    """A general `ner` that calls a drug an ORG."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner")
    gold = {"entities": [(0, 3, "PERSON"), (10, 23, "ORG")]}
    examples = [Example.from_dict(nlp.make_doc(TEXT), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    assert entities(nlp(TEXT)) == [("Ana", "PERSON"), ("ibuprofen for", "ORG")]
    return nlp


@pytest.mark.parametrize("first", [True, False])
def test_beside_a_trained_ner(first, trained, fast):
    nlp = pipeline()
    nlp.add_pipe("ner", source=trained, **{"first" if first else "last": True})
    assert {("Ana", "PERSON"), *OURS} <= set(entities(nlp(TEXT)))
    for doc, alone in zip(nlp.pipe(TEXTS), fast.pipe(TEXTS), strict=True):
        assert [ent for ent in entities(doc) if ent[1] in ("DRUG", "CONDITION")] == entities(alone)


def test_two_components_do_not_mix(fast):
    nlp = pipeline()
    add(nlp, support=TRIPS, name="trips")
    texts = [*TEXTS, "In Berlin, Ana takes ibuprofen."]
    for key, alone in (("fewshot_ner", fast), ("trips", pipeline(TRIPS))):
        assert [x[1] for x in results(nlp, texts, key)] == [x[1] for x in results(alone, texts)]
    assert {("Berlin", "CITY"), OURS[0]} <= set(entities(nlp(texts[-1])))


def test_nlp_evaluate(fast):
    gold = {"entities": [(0, 3, "DRUG"), (10, 19, "DRUG"), (28, 36, "CONDITION")]}
    scores = fast.evaluate([Example.from_dict(fast.make_doc(TEXT), gold)])
    assert (scores["ents_p"], scores["ents_r"]) == pytest.approx((1, 2 / 3))
    assert scores["ents_per_type"]["CONDITION"]["f"] == 1


def test_an_error_handler_may_skip_documents():
    nlp = spacy.blank("en")
    nlp.add_pipe("fewshot_ner")
    nlp.set_error_handler(spacy.util.ignore_error)
    assert list(nlp.pipe(TEXTS)) == []
