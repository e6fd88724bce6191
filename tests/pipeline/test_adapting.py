import pytest
import spacy
import torch
from helpers import SUPPORT, TEXTS, TRIPS, entities, pipeline, read_jsonl, results

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.runtime.engine import Engine

LINES = read_jsonl(SUPPORT.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "factory", ["fewshot_ner", "fewshot_span_detector", "fewshot_entity_typer"]
)
def test_before_adapting_a_component_says_what_to_do(factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, name="mine")
    for call in (lambda: nlp("text"), lambda: list(nlp.pipe(["text"]))):
        with pytest.raises(FewshotError, match=r'get_pipe\("mine"\).adapt'):
            call()


@pytest.mark.parametrize("setting", [{"precision": "int4"}, {"threshold": 35.0}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(FewshotError, match=next(iter(setting))):
        spacy.blank("en").add_pipe("fewshot_ner", config=setting)


def test_the_order_of_lines_and_earlier_support_sets_leave_no_trace(fast):
    nlp = pipeline(TRIPS)
    ner = nlp.get_pipe("fewshot_ner")
    ner.adapt(LINES[:2])
    with torch.inference_mode():
        ner.adapt(LINES[::-1])
    assert ner.labels == ("CONDITION", "DRUG")
    assert ner.task_bytes() == fast.get_pipe("fewshot_ner").task_bytes()


def test_a_failure_leaves_the_component_as_it_was(fast):
    nlp = pipeline()
    clash = {"text": "aspirin500mg", "label": [[0, 7, "DRUG"], [7, 12, "DOSE"]]}
    with pytest.raises(FewshotError, match=r"example 5: .*DRUG and DOSE both land on the token"):
        nlp.get_pipe("fewshot_ner").adapt([*TRIPS, clash])
    assert results(nlp) == results(fast)


def test_a_span_inside_a_token_is_widened_with_one_warning():
    partial = {"text": "Take aspirin500 now", "label": [[5, 12, "DRUG"]]}
    with pytest.warns(UserWarning, match=r"2 span\(s\) .* example 7; example 8") as warned:
        nlp = pipeline([*LINES, partial, partial])
    assert len(warned) == 1
    assert entities(nlp(partial["text"])) == [("aspirin500", "DRUG")]


def test_adapting_again_encodes_only_the_new_line(monkeypatch):
    ner = pipeline(LINES[:-1]).get_pipe("fewshot_ner")
    seen, encode = [], Engine.encode
    monkeypatch.setattr(Engine, "encode", lambda self, new: seen.extend(new) or encode(self, new))
    ner.adapt(LINES)
    assert [passage.words[:2] for passage in seen] == [("The", "pharmacy")]


def relabelled(rename):
    return [{**x, "spans": [{**s, "label": rename(s["label"])} for s in x["spans"]]} for x in LINES]


def test_a_label_s_case_changes_nothing_and_a_description_stands_in_for_its_name(fast):
    def unlabelled(nlp):
        return [([ent[:2] for ent in ents], scores) for ents, scores in results(nlp)]

    assert unlabelled(pipeline(relabelled(str.lower))) == unlabelled(fast)
    coded = relabelled({"CONDITION": "L1", "DRUG": "L2"}.get)
    nlp = pipeline(coded)
    assert unlabelled(nlp) != unlabelled(fast)
    nlp.get_pipe("fewshot_ner").adapt(coded, descriptions={"L1": "condition", "L2": "drug"})
    assert unlabelled(nlp) == unlabelled(fast)
    with pytest.raises(FewshotError, match="described label L3"):
        nlp.get_pipe("fewshot_ner").adapt(coded, descriptions={"L3": "dose"})


def test_a_higher_threshold_keeps_a_subset():
    loose, strict = (results(pipeline(threshold=x)) for x in (0.02, 0.9))
    for (ents, scores), (kept, _) in zip(loose, strict, strict=True):
        assert kept == [ent for ent, score in zip(ents, scores, strict=True) if score >= 0.9]
    assert loose != strict


def test_the_end_of_a_long_support_example_is_learned():
    long = " ".join(["The waiting room was full, so we came back later."] * 200)
    text = f"{long} He parked the tractor in the barn."
    nlp = pipeline([*LINES, {"text": text, "entities": {"VEHICLE": ["tractor"]}}])
    assert len(nlp.make_doc(text)) > 2000
    assert entities(nlp(text)) == [("tractor", "VEHICLE")]


def test_two_hundred_labels():
    lines = [
        {"text": f"The code is k{n}x today.", "entities": {f"L{n}": [f"k{n}x"]}} for n in range(200)
    ]
    nlp = pipeline(lines, threshold=0.0)
    assert len(nlp.get_pipe("fewshot_ner").labels) == 200
    assert ("k17x", "L17") in entities(nlp(lines[17]["text"]))


def test_the_support_can_come_from_the_config(fast):
    nlp = spacy.blank("en")
    nlp.add_pipe("fewshot_ner", config={"checkpoint": "fast"})
    nlp.config["initialize"]["components"]["fewshot_ner"] = {"support": str(SUPPORT)}
    nlp.initialize()
    assert results(nlp) == results(fast)
    nlp.config["initialize"]["components"] = {}
    nlp.initialize()
    assert entities(nlp(TEXTS[0])) == entities(fast(TEXTS[0]))
