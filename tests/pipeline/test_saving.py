import json
import pickle
import shutil

import pytest
import spacy
from helpers import SUPPORT, TEXTS, TRIPS, entities, pipeline, python, results
from spacy.util import load_model_from_config

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.meta import storage


@pytest.fixture(scope="module")
def saved(fast, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "model"
    fast.to_disk(folder)
    return folder


@pytest.mark.parametrize("way", ["disk", "bytes", "pickle", "source", "component"])
def test_a_copy_gives_the_same_entities_and_can_be_adapted_again(way, fast, saved, tmp_path):
    nlp = spacy.blank("en")
    if way == "disk":
        nlp = spacy.load(saved)
    elif way == "bytes":
        nlp = load_model_from_config(fast.config).from_bytes(fast.to_bytes())
    elif way == "pickle":
        nlp = pickle.loads(pickle.dumps(fast))
    elif way == "source":
        nlp.add_pipe("fewshot_ner", source=spacy.load(saved))
    else:
        fast.get_pipe("fewshot_ner").to_disk(tmp_path / "alone")
        nlp.add_pipe("fewshot_ner").from_disk((tmp_path / "alone").rename(tmp_path / "moved"))
    assert results(nlp) == results(fast)
    nlp.get_pipe("fewshot_ner").adapt(TRIPS)
    assert results(nlp) == results(pipeline(TRIPS))


OFFLINE = """
import json, shutil, sys
import spacy
pipelines = [spacy.load(sys.argv[1], config={"components.fewshot_ner.precision": x}) for x in ("int8", "fp32")]
shutil.rmtree(sys.argv[1])
found = [[(e.text, e.label_) for e in nlp(sys.argv[2]).ents] for nlp in pipelines]
pipelines[0].get_pipe("fewshot_ner").adapt([{"text": "Tom takes it.", "entities": {"NAME": ["Tom"]}}])
print(json.dumps([found, [e.text for e in pipelines[0](sys.argv[2]).ents]]))
"""


def test_loading_needs_no_network_cache_or_home(fast, saved, tmp_path):
    (tmp_path / "file").touch()
    names = ("HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "FEWSHOT_NER_CACHE")
    env = dict.fromkeys(names, tmp_path / "file/unwritable") | {"HF_HUB_OFFLINE": 1}
    done = python("-c", OFFLINE, shutil.copytree(saved, tmp_path / "copy"), TEXTS[0], env=env)
    expected = [list(entity) for entity in entities(fast(TEXTS[0]))]
    assert json.loads(done.stdout) == [[expected] * 2, ["Ana"]]
    assert "first use" not in done.stderr


def test_nothing_of_the_support_s_text_is_saved(tmp_path):
    nlp = pipeline(
        [{"text": "Zyxwvq Plughorn was given aspirin.", "entities": {"DRUG": ["aspirin"]}}]
    )
    nlp.to_disk(tmp_path)
    files = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    for data in (*files, nlp.to_bytes(), pickle.dumps(nlp)):
        assert b"Plughorn" not in data


def test_components_share_one_stored_encoder_and_saving_again_drops_an_unused_one(
    toy, cli, tmp_path
):
    nlp = pipeline()
    nlp.add_pipe("fewshot_ner", "trips", config={"checkpoint": "fast"}).adapt(TRIPS)
    nlp.add_pipe("fewshot_ner", "later", config={"checkpoint": "fast"})
    nlp.disable_pipe("later")
    nlp.to_disk(tmp_path / "model")
    loaded = spacy.load(tmp_path / "model")
    loaded.to_disk(tmp_path / "model")
    assert results(spacy.load(tmp_path / "model"), key="trips") == results(nlp, key="trips")
    assert loaded.get_pipe("later").labels == ()
    (big,) = (tmp_path / "model/fewshot_encoders").iterdir()

    cli("train", toy.config, "-o", tmp_path / "run", "--training.steps", 0)
    for name in ("fewshot_ner", "trips"):
        nlp.replace_pipe(name, "fewshot_ner", config={"checkpoint": str(tmp_path / "run")}).adapt(
            toy.support
        )
    nlp.to_disk(tmp_path / "model")
    assert not big.exists()
    assert results(spacy.load(tmp_path / "model")) == results(nlp)


def test_a_later_format_or_a_damaged_file_is_explained(fast, saved, tmp_path, monkeypatch):
    ner = spacy.blank("en").add_pipe("fewshot_ner")
    with pytest.raises(FewshotError, match="cut short"):
        ner.from_bytes(fast.get_pipe("fewshot_ner").to_bytes()[:-10])
    shutil.copytree(saved, tmp_path / "copy", ignore=shutil.ignore_patterns("fewshot_encoders"))
    with pytest.raises(FewshotError, match=r"fewshot_encoders.*missing"):
        spacy.load(tmp_path / "copy")
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(FewshotError, match="Upgrade the package"):
        spacy.load(saved)


def test_spacy_assemble(fast, tmp_path):
    config = fast.config.copy()
    config["initialize"]["components"]["fewshot_ner"] = {"support": str(SUPPORT)}
    config.to_disk(tmp_path / "config.cfg")
    python("-m", "spacy", "assemble", tmp_path / "config.cfg", tmp_path / "model")
    assert results(spacy.load(tmp_path / "model")) == results(fast)
