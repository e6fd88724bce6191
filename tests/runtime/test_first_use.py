"""Checkpoints, downloads and the cache."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import safetensors.torch
import spacy
import torch
from helpers import SUPPORT, TEXTS, pipeline, python, read_jsonl

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.meta.checkpoint import locate, shipped

TAG = ("-m", "spacy_fewshot_ner", "tag", "-s", SUPPORT, "--checkpoint", "fast", "--text", TEXTS[0])


def test_shipped_checkpoints_are_small_and_have_cards():
    assert shipped() == ["base", "fast", "multilingual"]
    for name in shipped():
        assert locate(name).stat().st_size <= 10_000_000
        assert "CC BY-SA 4.0" in locate(name).with_name("README.md").read_text(encoding="utf-8")


def test_a_missing_truncated_or_foreign_checkpoint(tmp_path):
    with pytest.raises(FewshotError, match="Choose one of base, fast"):
        pipeline(checkpoint="huge")
    path = tmp_path / "checkpoint.safetensors"
    path.write_bytes(locate("fast").read_bytes()[:100_000])
    with pytest.raises(FewshotError, match="cut short: copy, download or save it again"):
        pipeline(checkpoint=path)
    safetensors.torch.save_file({"weight": torch.ones(2)}, path)
    with pytest.raises(FewshotError, match=r"not a checkpoint .* `fewshot-ner train`"):
        pipeline(checkpoint=tmp_path)


def test_adding_the_pipe_loads_nothing():
    assert spacy.blank("en").add_pipe("fewshot_ner", config={"checkpoint": "later"}).labels == ()


def test_two_processes_fill_a_cache_at_once_and_then_work_offline(tmp_path):
    offline = {
        "FEWSHOT_NER_CACHE": tmp_path / "cache",
        "HF_HOME": tmp_path,
        "HF_HUB_CACHE": tmp_path,
        "HF_HUB_OFFLINE": 1,
    }
    refused = python(*TAG, env=offline, check=False)
    assert "run `fewshot-ner download` while online" in refused.stderr
    assert "Traceback" not in refused.stderr

    def download(_):
        return python(
            "-m",
            "spacy_fewshot_ner",
            "download",
            "fast",
            env={"FEWSHOT_NER_CACHE": tmp_path / "cache"},
        )

    with ThreadPoolExecutor(2) as pool:
        assert "first use only" in "".join(done.stderr for done in pool.map(download, range(2)))
    assert len(list((tmp_path / "cache").iterdir())) == 1
    done = python(*TAG, env=offline)
    assert read_jsonl(done.stdout)[0]["spans"][0]["text"] == "ibuprofen"
    assert "first use" not in done.stderr


def test_a_damaged_or_unwritable_cache_does_not_stop_adapting(toy, cli, tmp_path, monkeypatch):
    for n, name in enumerate(["damaged", "file"]):
        cli("train", toy.config, "-o", tmp_path / f"run{n}", "--training.steps", n + 1)
        monkeypatch.setenv("FEWSHOT_NER_CACHE", str(tmp_path / name))
        cli("download", tmp_path / f"run{n}")
        (cached,) = (tmp_path / name).iterdir()
        shutil.rmtree(tmp_path / name)
        if name == "file":
            (tmp_path / name).write_text("not a folder")
        else:
            cached.parent.mkdir()
            cached.write_text("junk")
        assert pipeline(toy.support, tmp_path / f"run{n}").get_pipe("fewshot_ner").labels
