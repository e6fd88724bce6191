import json

import pytest
from helpers import entities, pipeline

from spacy_fewshot_ner import FewshotError
from spacy_fewshot_ner.meta.checkpoint import Checkpoint
from spacy_fewshot_ner.meta.outer import OuterLoop
from spacy_fewshot_ner.training.run import Run


def history(folder):
    return json.loads((folder / "history.json").read_text())


def test_training_beats_the_untrained_encoder_and_gives_a_usable_checkpoint(toy, cli, tmp_path):
    cli("train", toy.config, "-o", tmp_path / "before", "--training.steps", 0)
    longer = ("--training.steps", 80, "--training.score_every", 80, "--training.save_every", 80)
    cli("train", toy.config, "-o", tmp_path / "after", *longer)
    assert history(tmp_path / "after")[-1]["f1"] > history(tmp_path / "before")[-1]["f1"] + 5
    before, after = (Checkpoint.read(tmp_path / name).weights for name in ("before", "after"))
    assert {name for name in before if before[name].equal(after[name])} == {
        "learner.mean",
        "learner.deviation",
    }
    nlp = pipeline(toy.support, tmp_path / "after")
    assert entities(nlp("we found the hammer near a dog")) == [
        ("hammer", "tool"),
        ("dog", "animal"),
    ]


def test_a_killed_run_resumes_exactly(toy, cli, tmp_path, monkeypatch):
    cli("train", toy.config, "-o", tmp_path / "whole")
    step, calls = OuterLoop.step, []

    def dying(*arguments):
        calls.append(1)
        if len(calls) == 10:
            raise SystemExit(137)
        return step(*arguments)

    monkeypatch.setattr(OuterLoop, "step", dying)
    cli("train", toy.config, "-o", tmp_path / "killed", fails=True)
    cli("train", toy.config, "-o", tmp_path / "killed")
    assert len(calls) == 10 + 4  # From the state saved at step 8.
    whole, killed = (tmp_path / name for name in ("whole", "killed"))
    assert [x["f1"] for x in history(killed)] == [x["f1"] for x in history(whole)]
    weights = [(run / "state.safetensors").read_bytes()[-50_000:] for run in (whole, killed)]
    assert weights[0] == weights[1]


def test_the_best_checkpoint_is_kept_rather_than_the_last(toy, cli, tmp_path, monkeypatch):
    scores, written = iter([50.0, 70.0, 60.0]), []
    monkeypatch.setattr(Run, "_dev_f1", lambda *_: next(scores))
    monkeypatch.setattr(
        Checkpoint, "write", lambda *_: written.append(len(history(tmp_path)) if written else 0)
    )
    cli("train", toy.config, "-o", tmp_path, "--training.score_every", 4)
    assert written == [0, 1]


def test_a_budget_in_minutes(toy, cli, tmp_path):
    cli(
        "train", toy.config, "-o", tmp_path, "--training.steps", "null", "--training.minutes", 0.005
    )
    assert history(tmp_path)[-1]["seconds"] >= 0.3


def test_starting_from_a_checkpoint(toy, cli, tmp_path):
    cli("train", toy.config, "-o", tmp_path / "a")
    start = ("--training.start_from", tmp_path / "a", "--training.steps", 0)
    cli("train", toy.config, "-o", tmp_path / "b", *start)
    first, second = (Checkpoint.read(tmp_path / name).weights for name in "ab")
    assert all(second[name].equal(first[name]) for name in first)
    assert "must match" in cli(
        "train", toy.config, "-o", tmp_path / "c", *start, "--encoder.layers", 1, fails=True
    )


def test_mistakes_are_explained(toy, cli, tmp_path):
    def train(*overrides):
        return cli("train", toy.config, "-o", tmp_path, *overrides, fails=True)

    assert "training.stepz" in train("--training.stepz", 5)
    assert "encoder.layerz" in train("--encoder.layerz", 5)
    assert "set a budget" in train("--training.steps", "null")
    assert "none.jsonl cannot be read" in train("--corpora.dev.toy.path", "none.jsonl")
    cli("train", toy.config, "-o", tmp_path, "--training.steps", 1)
    assert "another config" in train("--training.seed", 1)


def test_a_changed_encoder_is_an_error(toy, cli, make_encoder, tmp_path):
    make_encoder(tmp_path / "encoder", seed=1)
    cli(
        "train",
        toy.config,
        "-o",
        tmp_path / "run",
        "--encoder.name",
        tmp_path / "encoder",
        "--training.steps",
        0,
    )
    make_encoder(tmp_path / "encoder", seed=2)
    with pytest.raises(FewshotError, match="not those that this checkpoint was trained on"):
        pipeline(toy.support, tmp_path / "run")
