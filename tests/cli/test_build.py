import json

import spacy
from helpers import SUPPORT, TEXTS, TRIPS, entities, python, read_jsonl, results, write_jsonl
from spacy.tokens import DocBin

BUILD = ("build", "--support", SUPPORT, "--checkpoint", "fast")


def test_a_built_pipeline_works_with_spacy_s_commands_and_ours(cli, fast, tmp_path):
    cli(*BUILD, tmp_path / "model")
    assert results(spacy.load(tmp_path / "model")) == results(fast)

    DocBin(docs=fast.pipe(TEXTS)).to_disk(tmp_path / "test.spacy")
    python("-m", "spacy", "evaluate", "model", "test.spacy", "-o", "scores.json", cwd=tmp_path)
    assert json.loads((tmp_path / "scores.json").read_text())["ents_f"] == 1
    assert "100.0" in cli(
        "evaluate", "--pipeline", tmp_path / "model", "--test", tmp_path / "test.spacy"
    )
    strict = cli("tag", "--pipeline", tmp_path / "model", "--text", TEXTS[0], "--threshold", 1)
    assert read_jsonl(strict)[0]["spans"] == []

    python(
        "-m", "spacy", "package", "model", ".", "--name", "drugs", "--build", "none", cwd=tmp_path
    )
    (package,) = tmp_path.glob("en_drugs-*")
    assert "spacy-fewshot-ner" in (package / "meta.json").read_text().replace("_", "-")
    assert results(spacy.load(next(package.glob("en_drugs/en_drugs-*")))) == results(fast)


def test_building_on_top_of_a_pipeline_and_in_its_place(cli, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "NAME", "pattern": "her"}])
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "model/notes.txt").write_text("mine")
    cli(*BUILD, "--pipeline", tmp_path / "model", tmp_path / "model")
    assert [label for _, label in entities(spacy.load(tmp_path / "model")(TEXTS[0]))] == [
        "DRUG",
        "NAME",
        "CONDITION",
    ]

    cli(
        "build",
        "-s",
        write_jsonl(tmp_path / "trips.jsonl", TRIPS),
        "--pipeline",
        tmp_path / "model",
        tmp_path / "model",
    )
    rebuilt = spacy.load(tmp_path / "model")
    assert rebuilt.pipe_labels == {"entity_ruler": ["NAME"], "fewshot_ner": ["CITY", "PERSON"]}
    assert (tmp_path / "model/notes.txt").read_text() == "mine"


def test_a_folder_of_other_files_is_refused(cli, tmp_path):
    (tmp_path / "vocab").write_text("mine")
    assert "no spaCy pipeline" in cli(*BUILD, tmp_path, fails=True)
    assert (tmp_path / "vocab").read_text() == "mine"
