import json

import pytest
from helpers import SUPPORT, TEXTS, TEXTS_FILE, read_jsonl, write_jsonl

from spacy_fewshot_ner.data.examples import LabelledText, Mention
from spacy_fewshot_ner.data.readers import read_examples
from spacy_fewshot_ner.evaluation.mistakes import confusions, mistakes
from spacy_fewshot_ner.evaluation.protocols import cross_validate
from spacy_fewshot_ner.evaluation.scores import Outcome, by_label, overall
from spacy_fewshot_ner.suggesting.selection import choose

FAST = ("--checkpoint", "fast")


def test_scores_and_kinds_of_mistake():
    gold = (Mention(0, 2, "A"), Mention(3, 5, "A"), Mention(6, 9, "B"), Mention(10, 12, "B"))
    found = [
        Mention(0, 2, "A"),
        Mention(3, 5, "B"),
        Mention(6, 8, "B"),
        Mention(14, 15, "A"),
        Mention(16, 17, "A"),
    ]
    outcome = Outcome(LabelledText("x" * 20, gold), dict.fromkeys(found, 1.0))
    total = overall([outcome])
    assert (total.precision, total.recall, total.f1) == pytest.approx((20, 25, 200 / 9))
    assert by_label([outcome]) == {"A": (1, 3, 2), "B": (0, 2, 2)}
    kinds = [mistake.kind for mistake in mistakes(outcome)]
    assert kinds == ["wrong label", "wrong edges", "false entity", "false entity", "missed"]
    assert confusions(mistakes(outcome)) == {("A", "B"): 1}


class Memoriser:
    def adapt(self, support):
        assert any(example.mentions for example in support)
        self.known = {example.text: example.mentions for example in support}

    def tag(self, texts):
        return [dict.fromkeys(self.known.get(text, ()), 1.0) for text in texts]


@pytest.mark.parametrize("positives", [2, 3, 25])
@pytest.mark.parametrize("negatives", [0, 9, 40])
def test_cross_validation_scores_each_example_once_and_never_leaks_it(positives, negatives):
    support = [LabelledText(f"text {n}", (Mention(0, 4, "AB"[n % 2]),)) for n in range(positives)]
    support += [support[0], *(LabelledText(f"empty {n}") for n in range(negatives))]
    evaluation = cross_validate(Memoriser(), support, curve=True)
    assert sorted(outcome.example for outcome in evaluation.outcomes) == sorted(support)
    assert overall(evaluation.outcomes).found == 0


def test_evaluate_against_a_test_file(cli, tmp_path):
    gold = {"DRUG": ["ibuprofen", "migraine"], "<b>WHO": ["Ana"]}
    test = write_jsonl(tmp_path / "test.jsonl", [{"text": TEXTS[0] + " <i>", "entities": gold}])
    outputs = ("--json", tmp_path / "out.json", "--report", tmp_path / "out.html")
    assert "no example of <b>WHO" in cli("evaluate", "-s", SUPPORT, *FAST, "--test", test, *outputs)
    figures = json.loads((tmp_path / "out.json").read_text())
    assert figures["labels"]["DRUG"] == {
        "precision": 100,
        "recall": 50,
        "f1": pytest.approx(200 / 3),
        "mentions": 2,
    }
    assert figures["confusions"] == [{"gold": "DRUG", "found": "CONDITION", "count": 1}]
    assert figures["curve"][-1] == {"examples": 6, "f1": 40}
    page = (tmp_path / "out.html").read_text()
    assert "<svg" in page and "&lt;b&gt;WHO" in page
    assert "<b>" not in page and "<i>" not in page and "://" not in page


def test_cross_validation_points_out_inconsistent_lines(cli, tmp_path):
    lines = [
        {"text": "She stopped Naproxen."},
        {"text": "A bad headache.", "entities": {"DRUG": ["headache"]}},
    ]
    out = cli("evaluate", "-s", SUPPORT, "-s", write_jsonl(tmp_path / "more.jsonl", lines), *FAST)
    assert "8-fold cross-validation" in out and "Will more examples help?" in out
    assert "more.jsonl, line 1: 'Naproxen' has no label here, but is DRUG in" in out
    assert "more.jsonl, line 2: 'headache' is DRUG here, but CONDITION in" in out


def test_suggestions_prefer_doubt_and_variety():
    class Fixed:
        def tag(self, texts):
            return [{Mention(0, 1, "X"): float(text.split()[1])} for text in texts]

    pool = ["a 0.99", "b 0.5 one", "b 0.5 two", "b 0.5 one", "c 0.3", "d 0.5", "e 0.5 new"]
    support = [LabelledText("First. d 0.5"), LabelledText("e", (Mention(0, 1, "X"),))]
    chosen = choose(Fixed(), map(LabelledText, pool), support, 10)
    assert [x.sentence.text for x in chosen] == [
        "b 0.5 one",
        "c 0.3",
        "a 0.99",  # A new string, however sure, teaches more than one that is already held.
        "b 0.5 two",
        "e 0.5 new",
    ]


@pytest.mark.parametrize("tool", ["prodigy", "doccano", "label-studio"])
def test_suggestions_come_back_from_each_tool_unchanged(tool, cli, fast, tmp_path):
    (tmp_path / "pool.txt").write_text(
        " ".join(f"So 💊 {text}" for text in TEXTS), encoding="utf-8"
    )
    out = cli("suggest", "-s", SUPPORT, *FAST, tmp_path / "pool.txt", "-n", 4, "--format", tool)
    tasks = json.loads(out) if tool == "label-studio" else read_jsonl(out)
    examples = read_examples({**task, "annotations": task.get("predictions")} for task in tasks)
    assert len(examples) == 4
    for text, mentions, _ in examples:
        assert text.removeprefix("So 💊 ") in TEXTS
        assert list(mentions) == [(e.start_char, e.end_char, e.label_) for e in fast(text).ents]


def test_mistakes_get_a_message(cli, tmp_path):
    one = write_jsonl(
        tmp_path / "one.jsonl", [{"text": "Take aspirin.", "entities": {"D": ["aspirin"]}}]
    )
    assert "two or more texts" in cli("evaluate", "-s", one, *FAST, fails=True)
    assert "also an input" in cli("suggest", "-s", one, TEXTS_FILE, "-o", one, fails=True)
