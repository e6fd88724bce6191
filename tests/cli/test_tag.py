import csv
import json

import pytest
import spacy
from helpers import SUPPORT, TEXTS, TEXTS_FILE, entities, pipeline, python, read_jsonl, write_jsonl
from spacy.tokens import DocBin

from spacy_fewshot_ner.tagging import records

TAG = ("tag", "--support", SUPPORT, "--checkpoint", "fast")
TRICKY = ['He said "take aspirin", twice;\nthen left.', "Ana takes ibuprofen."]


def found(record):
    return [(record["text"][x["start"] : x["end"]], x["label"]) for x in record["spans"]]


def test_the_command_agrees_with_the_component(cli, fast):
    assert [found(x) for x in read_jsonl(cli(*TAG, TEXTS_FILE))] == list(
        map(entities, fast.pipe(TEXTS))
    )


def test_standard_input(fast):
    done = python(
        "-m", "spacy_fewshot_ner", *TAG, input=json.dumps({"text": "💊 " + TEXTS[0], "id": 7})
    )
    (record,) = read_jsonl(done.stdout)
    assert (record["id"], found(record)) == (7, entities(fast(TEXTS[0])))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            "".join(json.dumps({"id": str(n), "body": x}) + "\n\n" for n, x in enumerate(TRICKY)),
        ),
        ("a.json", json.dumps([{"id": str(n), "body": x} for n, x in enumerate(TRICKY)], indent=1)),
        (
            "a.csv",
            'id,body\n0,"He said ""take aspirin"", twice;\nthen left."\n1,Ana takes ibuprofen.\n',
        ),
        (
            "a.csv",
            '\ufeffExport;\r\n\r\nid;Body\r\n0;"He said ""take aspirin"", twice;\nthen left."\r\n;\r\n1;Ana takes ibuprofen.',
        ),
    ],
)
def test_other_fields_are_kept(name, content, cli, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    tagged = read_jsonl(cli(*TAG, tmp_path / name, "--field", "body"))
    assert [(x["id"], x["text"]) for x in tagged] == [("0", TRICKY[0]), ("1", TRICKY[1])]
    assert ("ibuprofen", "DRUG") in found(tagged[1])


def test_a_folder_s_text_files_are_documents_and_its_output_is_no_input(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/note.txt").write_bytes(b"First line.\r\nAna takes ibuprofen.")
    for _ in range(2):
        cli(*TAG, tmp_path, "-o", tmp_path / "out.jsonl")
    (record,) = read_jsonl((tmp_path / "out.jsonl").read_text())
    assert record["path"].endswith("note.txt")
    assert record["spans"][-1]["start"] == 23
    assert sorted(path.name for path in tmp_path.iterdir()) == ["deep", "out.jsonl"]


def test_corrected_output_serves_as_support(cli, tmp_path):
    earlier = {"text": TEXTS[0], "spans": [{"start": 0, "end": 3, "label": "OLD"}]}
    stale = {"text": TEXTS[3], "label": [[4, 11, "OLD"]]}
    tagged = read_jsonl(cli(*TAG, write_jsonl(tmp_path / "in.jsonl", [earlier, stale])))
    assert tagged[0]["input_spans"] == earlier["spans"]
    tagged[0]["spans"].append({"start": 0, "end": 3, "label": "PATIENT"})
    nlp = pipeline([SUPPORT, write_jsonl(tmp_path / "fixed.jsonl", tagged)])
    assert nlp.get_pipe("fewshot_ner").labels == ("CONDITION", "DRUG", "PATIENT")


def test_docbin_output(cli, fast, tmp_path):
    cli(
        *TAG,
        write_jsonl(tmp_path / "in.jsonl", [{"text": TEXTS[0], "id": 3}]),
        "-o",
        tmp_path / "out.spacy",
    )
    (doc,) = (
        DocBin(store_user_data=True)
        .from_disk(tmp_path / "out.spacy")
        .get_docs(spacy.blank("en").vocab)
    )
    assert (entities(doc), doc.user_data) == (entities(fast(TEXTS[0])), {"id": 3})
    assert len(doc.spans["fewshot_ner"].attrs["scores"]) == 2


def test_markup_and_formulas_stay_text(cli, tmp_path):
    label, text = "=<script>x()</script>", "=1+1 <img src=x> takes aspirin"
    support = write_jsonl(tmp_path / "s.jsonl", [{"text": text, "entities": {label: ["aspirin"]}}])
    source = write_jsonl(
        tmp_path / "in.jsonl", [{"text": text, "@n": -3, "label": "+x"}, {"text": "."}]
    )
    for name in ("out.csv", "out.html"):
        cli("tag", "-s", support, "--checkpoint", "fast", source, "-o", tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["text"], first["label"], first["entity"]) == (f"'{text}", f"'{label}", "aspirin")
    assert (first["'@n"], first["input_label"], second["entity"]) == ("-3", "'+x", "")
    page = (tmp_path / "out.html").read_text()
    assert "&lt;script&gt;" in page and "&lt;img" in page
    assert "<script" not in page and "<img" not in page


def test_a_failed_run_spares_the_old_output_and_resumes(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "GROUP_TEXTS", 2)
    tagged, tag_group = [], records._tag_group
    monkeypatch.setattr(records, "_tag_group", lambda nlp, x: tagged.extend(x) or tag_group(nlp, x))
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    good = [{"text": text} for text in TEXTS]
    expected = cli(*TAG, write_jsonl(source, good))

    def fail_then_count(fixed, *options):
        output.write_text("earlier")
        assert "in.jsonl, line 5" in cli(
            *TAG, write_jsonl(source, [*good[:4], {}]), "-o", output, fails=True
        )
        assert output.read_text() == "earlier"
        with (tmp_path / ".out.jsonl.partial").open("ab") as journal:
            journal.write(b"cut sho")
        tagged.clear()
        cli(*TAG, write_jsonl(source, fixed), "-o", output, *options)
        return len(tagged)

    assert fail_then_count(good) == 1
    assert output.read_text() == expected
    assert fail_then_count([good[0], {"text": "Edited."}, *good[2:]]) == 4
    assert fail_then_count(good, "--threshold", 0.9) == 5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_mistakes_get_a_message(cli, tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("id,text\n1,one, two\n")
    long = write_jsonl(tmp_path / "long.jsonl", [{"text": "x" * 1_000_001}])
    for arguments, message in [
        (("tag", TEXTS_FILE), "--support"),
        ((*TAG, "Ana takes ibuprofen"), "use --text"),
        ((*TAG, TEXTS_FILE, "-o", "out.xyz"), ".jsonl, .csv"),
        ((*TAG, table, "-o", table), "also an input"),
        ((*TAG, table), "a.csv, line 2: 3 cells under 2 columns"),
        ((*TAG, table, "--field", "body"), 'no column "body"'),
        ((*TAG, long), "line 1: the text has 1,000,001 characters"),
        ((*TAG, TEXTS_FILE, "--lang", "klingon"), "klingon"),
        ((*TAG, TEXTS_FILE, "--pipeline", tmp_path / "none"), "Can't find model"),
    ]:
        assert message in cli(*arguments, fails=True)
