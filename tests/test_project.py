"""The README, the configs and the project's own files."""

import hashlib
import re
import shlex

import pytest
import srsly
from helpers import ROOT, python, read_jsonl

from spacy_fewshot_ner.meta.checkpoint import Checkpoint, shipped
from spacy_fewshot_ner.training.config import TrainingConfig

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readme_s_python_prints_what_it_says(base):
    (code,) = re.findall(r"```python\n(.*?)```", README, re.S)
    printed = python("-c", code, cwd=ROOT).stdout
    assert printed.splitlines() == re.findall(r"^# (.*)", code, re.M)


def test_the_readme_s_command_tags_the_example(base, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    (command,) = re.findall(r"^scripts/dev fewshot-ner (.*)", README, re.M)
    first = read_jsonl(cli(*shlex.split(command)))[0]
    assert [span["text"] for span in first["spans"]] == ["ibuprofen", "migraine"]


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_checkpoint_has_its_config_s_shape(name):
    config, checkpoint = (
        TrainingConfig.read(ROOT / f"configs/{name}.cfg", {}),
        Checkpoint.read(name),
    )
    assert (config.encoder, config.learner) == (checkpoint.plan, checkpoint.shape)


def test_assets_are_verified(tmp_path):
    checksum = hashlib.md5(b"right").hexdigest()
    srsly.write_yaml(
        tmp_path / "project.yml", {"assets": [{"dest": x, "checksum": checksum} for x in "abc"]}
    )
    (tmp_path / "a").write_text("right")
    (tmp_path / "b").write_text("wrong")
    done = python(ROOT / "scripts/verify_assets.py", cwd=tmp_path, check=False)
    assert done.returncode == 1
    assert done.stderr.splitlines()[:2] == ["b has the wrong checksum. Delete it.", "c is missing."]
