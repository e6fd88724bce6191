import itertools
import json
from random import Random

import pytest
import spacy
from helpers import write_jsonl
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.data.readers import read_examples, read_support

TEXT = "🎉🎉 Rosa left New York"
EXPECTED = [[("Rosa", "PER"), ("New York", "LOC")], []]
SPANS = [{"start": 3, "end": 7, "label": "PER"}, {"start": 13, "end": 21, "label": "LOC"}]
UTF16 = [[5, 9, "PER"], [15, 23, "LOC"]]
POINTS = [list(span.values()) for span in SPANS]
GOOD = {"text": TEXT, "spans": SPANS}
EMPTY = {"text": "Nothing here"}


def studio(triples, **task):
    quoted = zip(triples, ["Rosa", "New York"], strict=False)
    values = [
        {"start": s, "end": e, "text": text, "labels": [label]} for (s, e, label), text in quoted
    ]
    result = [{"type": "labels", "value": value} for value in values]
    return {"data": {"text": TEXT}, "annotations": [{"result": result}], **task}


def mentions(source):
    return [[(x.text[m.start : m.end], m.label) for m in x.mentions] for x in read_examples(source)]


def tagged(tags):
    return {"tokens": TEXT.split(), "ner_tags": tags.split()}


FORMS = {
    "spans": GOOD,
    "strings": {"text": TEXT, "entities": {"PER": "Rosa", "LOC": ["New York", "York"]}},
    "strings in a list": {
        "text": TEXT,
        "entities": [{"text": "rosa", "label": "PER"}, {"text": "New  York", "label": "LOC"}],
    },
    "prodigy": {**GOOD, "answer": "accept", "tokens": [{"text": "x", "start": 0, "end": 1}]},
    "doccano": {"text": TEXT, "label": UTF16},
    "doccano in code points": {"text": TEXT, "label": POINTS},
    "doccano relations": {
        "text": TEXT,
        "entities": [{"start_offset": s, "end_offset": e, "label": x} for s, e, x in UTF16],
    },
    "label studio": studio(POINTS, predictions=[{"result": [{"value": {}}]}]),
    "old label studio": studio(UTF16),
    "doc json": {"text": TEXT, "ents": SPANS, "spans": {"sc": SPANS[:1]}},
    "tuple": [TEXT, {"entities": POINTS}],
    "io": tagged("O PER O LOC LOC"),
    "bio": tagged("O B-PER O B-LOC I-LOC"),
    "biluo": tagged("O U-PER O B-LOC L-LOC"),
    "bioes": tagged("O S-PER O B-LOC E-LOC"),
    "untidy": {
        "Text": TEXT,
        "spans": [{"start": "12", "end": 21.0, "label": " LOC"}, SPANS[0], SPANS[0]],
    },
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("layout", ["memory", "lines", "array", "indented", "windows"])
def test_every_form_gives_the_same_mentions(form, layout, tmp_path):
    records = [FORMS[form], EMPTY]
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    content = {
        "lines": "\n".join(lines),
        "array": json.dumps(records, indent=1),
        "indented": "\n".join(json.dumps(record, indent=2) for record in records),
        "windows": "\ufeff" + "\r\n\r\n".join(lines) + "\r\n",
    }
    if layout != "memory":
        records = tmp_path / "examples"
        records.write_bytes(content[layout].encode())
    assert mentions(records) == EXPECTED


def test_spacy_objects_and_several_files(tmp_path):
    nlp = spacy.blank("en")
    doc = nlp(TEXT)
    doc.ents = [doc.char_span(*span) for span in POINTS]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert (
        mentions([tmp_path / "a.spacy", str(write_jsonl(tmp_path / "b.jsonl", [EMPTY]))])
        == EXPECTED
    )
    assert mentions(iter([doc, nlp("Nothing")])) == EXPECTED
    assert mentions([Example(nlp(TEXT), doc), ("Nothing", {"entities": []})]) == EXPECTED


@pytest.mark.parametrize(
    ("text", "start"), [("Rene\u0301e met Rosa.", 10), ("Hi.\r\nBye,\r\nRosa.", 9)]
)
def test_offsets_that_count_an_accent_or_a_line_end_as_one(text, start):
    for at in (start, text.index("Rosa")):
        assert mentions([(text, [(at, at + 4, "PER")])]) == [[("Rosa", "PER")]]


def test_rejected_and_unfinished_tasks_are_skipped():
    cancelled = studio([])
    cancelled["annotations"][0]["was_cancelled"] = True
    skipped = [
        {**GOOD, "answer": "reject"},
        {**GOOD, "answer": "ignore"},
        cancelled,
        {"data": {"text": "x"}},
    ]
    assert mentions([*skipped, GOOD, studio([])]) == EXPECTED


def test_strings_match_every_whole_word_and_scripts_without_spaces():
    assert mentions([{"text": "Ann, Anna and Ann", "entities": {"P": ["Ann"]}}]) == [
        [("Ann", "P")] * 2
    ]
    assert mentions([{"text": "我住在北京市", "entities": {"L": ["北京"]}}]) == [[("北京", "L")]]
    assert mentions([{"text": "a cafe\u0301", "entities": {"L": ["café"]}}]) == [
        [("cafe\u0301", "L")]
    ]


@pytest.mark.parametrize(
    "content",
    [
        "-DOCSTART- -X- O O\n\n# NN B-NP O\nRosa NNP B-NP B-PER\nNew NNP B-NP B-LOC\nYork NNP I-NP I-LOC\n\nx NN O O",
        "# id 1\tdomain=en\n# _ _ O\nRosa _ _ B-PER\nNew _ _ B-LOC\nYork _ _ I-LOC\n\n\n# id 2\nx _ _ O\n",
        "#\tsource\t[2010]\n1\t#\tO\tO\n2\tRosa\tB-PER\tO\n3\tNew\tB-LOC\tB-PER\n4\tYork\tI-LOC\tO\n\n1\tx\tO\tO\n",
        "token\ttag\r\n#\tO\r\nRosa\tPER\r\nNew\tLOC\r\nYork\tLOC \r\n\t\r\nx\tO\r\n",
    ],
)
def test_conll_dialects(content, tmp_path):
    path = tmp_path / "tokens.txt"
    path.write_bytes(content.encode())
    assert mentions(path) == EXPECTED
    assert read_examples(path)[0].text == "# Rosa New York"


@pytest.mark.parametrize("seed", range(20))
def test_random_tags_survive_a_conll_file(seed, tmp_path):
    rng = Random(seed)
    lines, expected = ["x O"], []
    for _ in range(rng.randint(1, 12)):
        words = [rng.choice(["a", "#", "#b", "é", "O", "7"]) for _ in range(rng.randint(1, 3))]
        label = rng.choice(["O", "A", "B-B"])
        tags = ["O" if label == "O" else f"{'I' if n else 'B'}-{label}" for n in range(len(words))]
        lines += map("{} {}".format, words, tags)
        expected += [(" ".join(words), label)] * (label != "O")
    (tmp_path / "x.conll").write_text("\n".join(lines), encoding="utf-8")
    assert mentions(tmp_path / "x.conll") == [expected]


def span(start, end, **more):
    return {
        "text": "Take aspirin daily.",
        "spans": [{"start": start, "end": end, "label": "D", **more}],
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"text": "Take aspirin.", "entities": {"D": ["asprin"]}}, "'asprin' is not in the text"),
        ({"text": "Take aspirin.", "entities": {"D": ["aspirin"], "E": ["aspirin"]}}, "overlap"),
        ({"text": "Take aspirin.", "annotations": [[5, 12, "D"]]}, '"annotations" cannot be read'),
        ({"text": "Take aspirin.", "labels": {"D": ["aspirin"]}}, '"labels" cannot be read'),
        ({"text": "Take aspirin.", "spans": "aspirin"}, "must be a list"),
        ({"text": "Take aspirin.", "label": [[5, 12, "D"], [5, 13, "E"]]}, "overlap"),
        ({"spans": []}, 'no "text"'),
        ({"text": "half \ud83d"}, "half of a character"),
        ({"tokens": ["a", "b"], "ner_tags": ["O"]}, "2 tokens but 1 tags"),
        ({"tokens": ["a", "b"], "ner_tags": ["B-D", "o"]}, "the tag 'o'"),
        ({"tokens": ["a"], "ner_tags": [0]}, "tags are numbers"),
        (span(5, 12, label=None), "no label"),
        (span(5, 12, label="per"), "'per' differs only in letter case or punctuation from 'PER'"),
        (span(5, 90), "past the end"),
        (span(12, 5), "before its end"),
        (span(4, 5), "only whitespace"),
        (span(5.5, 12), "whole numbers"),
        (span(4, 11, text="aspirin"), "its own text is 'aspirin'"),
        ('{"text": "Take aspirin daily.", "spans": [', "not valid JSON"),
        ("7", "an example is an object"),
        (b'{"text": "caf\xe9"}', "Save the file as UTF-8"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(line, cause, tmp_path):
    line = json.dumps(line) if isinstance(line, dict) else line
    good = json.dumps(GOOD).encode()
    path = tmp_path / "bad.jsonl"
    path.write_bytes(
        b"\n".join([good, b"", line if isinstance(line, bytes) else line.encode(), good])
    )
    with pytest.raises(FewshotError, match=r"bad\.jsonl, line 3: ") as error:
        read_support(path)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", "", "a.jsonl is empty"),
        ("a.jsonl", json.dumps(EMPTY), "a.jsonl has no entities"),
        ("a.json", json.dumps([GOOD])[:-1], "never closes"),
        ("a.txt", "Just some words.\nAnd some more.", "neither JSON nor tokens with tags"),
        ("a.conll", "a O\nb B-X\nc\n", "line 3: 1 column"),
        ("a.conll", "a O\nb B-X\nc 0\n", "line 3: the tag '0'"),
        ("a.spacy", "junk", "cannot be read as a spaCy DocBin"),
        ("missing/a.jsonl", None, "cannot be read: No such file"),
    ],
)
def test_a_file_that_is_no_support_set(name, content, cause, tmp_path):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(FewshotError, match=cause):
        read_support(tmp_path / name)


@pytest.mark.parametrize(
    ("endless", "limit"),
    [
        (itertools.repeat(GOOD), "20,000 examples"),
        (itertools.repeat({"text": "x" * 100_000}), "2,000,000 characters"),
        ((span(5, 12, label=f"L{n}") for n in itertools.count()), "500 labels"),
    ],
)
def test_limits_stop_the_reading(endless, limit):
    with pytest.raises(FewshotError, match=f"at most {limit}"):
        read_support(endless)
