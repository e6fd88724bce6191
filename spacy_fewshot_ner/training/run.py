"""One meta-training run: its budget, dev scores, best checkpoint and resumption."""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from tqdm import tqdm

from ..data.episodes import Pool
from ..defaults import THRESHOLD
from ..errors import FewshotError
from ..evaluation.scores import Tally
from ..files import write_bytes
from ..meta import storage
from ..meta.checkpoint import FILE_NAME, Checkpoint
from ..meta.learner import Learner
from ..meta.outer import OuterLoop
from ..meta.trainee import Trainee
from .config import TrainingConfig
from .corpora import Corpora

STATE_FILE = "state.safetensors"
HISTORY_FILE = "history.json"
MEASURED_POOLS = 24


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    words: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)


class Run:
    """Meta-trains into a folder. If the folder holds an unfinished run, that run goes on."""

    def __init__(self, config: TrainingConfig, output: Path, device: torch.device) -> None:
        self.config, self.settings, self.output = config, config.training, output
        saved = self._saved_state()
        self.corpora = Corpora(config)
        self.dev = {name: self.corpora.dev_pools(name) for name in self.corpora.dev}
        torch.manual_seed(self.settings.seed)
        encoder, tokenizer, self.pretrained = config.encoder.load()
        learner = Learner(encoder.shape.width, config.learner)
        self.trainee = Trainee(encoder, tokenizer, learner, self._dtype(device)).to(device)
        self.outer = OuterLoop(self.trainee, self.settings.rates)
        self.progress = Progress()
        if saved:
            self.progress = Progress(**saved[0]["progress"])
            self.outer.restore(saved[1])
        elif self.settings.start_from:
            self._start_from(Checkpoint.read(self.settings.start_from))
        else:
            pools = [self.corpora.train_pool(-n - 1) for n in range(MEASURED_POOLS)]
            self.trainee.measure_vectors(pools)

    def train(self) -> float:
        """Spend what is left of the budget, and return the best dev F1."""
        progress, settings = self.progress, self.settings
        layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        with tqdm(total=1.0, initial=self._spent(), bar_format=layout, mininterval=1) as bar:
            while self._spent() < 1:
                began = time.monotonic()
                pool = self.corpora.train_pool(progress.step)
                loss = self.outer.step(pool, self._spent())
                progress.step += 1
                progress.words += sum(len(passage.words) for passage in pool.passages)
                progress.seconds += time.monotonic() - began
                bar.set_postfix_str(f"step {progress.step}, loss {loss:.2f}", refresh=False)
                bar.update(self._spent() - bar.n)
                if progress.step % settings.score_every == 0:
                    self._score()
                elif progress.step % settings.save_every == 0:
                    self._save_state()
        if not progress.history or progress.history[-1]["step"] < progress.step:
            self._score()
        return max(entry["f1"] for entry in progress.history)

    def _spent(self) -> float:
        """Return the share of the budget, in steps or in minutes, that is used."""
        steps, minutes = self.settings.steps, self.settings.minutes
        by_steps = 0.0 if steps is None else self.progress.step / steps if steps else 1.0
        by_time = 0.0 if minutes is None else self.progress.seconds / (60 * minutes)
        return min(max(by_steps, by_time), 1.0)

    def _score(self) -> None:
        scores = {name: self._dev_f1(pools) for name, pools in self.dev.items()}
        f1, history = mean(scores.values()), self.progress.history
        if all(f1 > entry["f1"] for entry in history):
            plan, shape = self.config.encoder, self.config.learner
            best = Checkpoint(plan, self.pretrained, shape, self.trainee.learned())
            best.write(self.output / FILE_NAME)
        so_far = {name: getattr(self.progress, name) for name in ("step", "seconds", "words")}
        history.append({**so_far, "f1": f1, "corpora": scores})
        write_bytes(self.output / HISTORY_FILE, json.dumps(history, indent=2).encode())
        self._save_state()
        each = ", ".join(f"{name} {score:.1f}" for name, score in scores.items())
        tqdm.write(f"step {self.progress.step}: dev F1 {f1:.1f} ({each})")

    def _dev_f1(self, pools: list[Pool]) -> float:
        right = found = gold = 0
        for pool in pools:
            for scores, correct, count in self.trainee.predict(pool):
                kept = [ok for score, ok in zip(scores, correct, strict=True) if score >= THRESHOLD]
                right, found, gold = right + sum(kept), found + len(kept), gold + count
        return Tally(right, found, gold).f1

    def _dtype(self, device: torch.device) -> torch.dtype:
        if self.settings.precision != "auto":
            return {"bf16": torch.bfloat16, "fp32": torch.float32}[self.settings.precision]
        if device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu.get_capabilities().get("avx512_bf16", False)
        return torch.bfloat16 if native else torch.float32

    def _start_from(self, start: Checkpoint) -> None:
        ours = (self.config.encoder, self.config.learner, self.pretrained)
        if (start.plan, start.shape, start.pretrained) != ours:
            raise FewshotError(
                f"To start from '{self.settings.start_from}', the config must match it: "
                f"[encoder] {asdict(start.plan)} and [learner] {asdict(start.shape)}."
            )
        self.trainee.load_state_dict(start.weights, strict=False)

    def _identity(self) -> dict[str, Any]:
        """Return the settings that a resumed run must share with the run that it continues."""
        free = {"steps", "minutes", "save_every", "score_every"}
        return self.config.model_dump(mode="json", exclude={"training": free})

    def _save_state(self) -> None:
        header = {"config": self._identity(), "progress": asdict(self.progress)}
        write_bytes(
            self.output / STATE_FILE, storage.dump("training state", header, self.outer.state())
        )

    def _saved_state(self) -> tuple[dict[str, Any], dict[str, torch.Tensor]] | None:
        path = self.output / STATE_FILE
        saved = storage.load("training state", path.read_bytes()) if path.exists() else None
        if saved[0]["config"] != self._identity() if saved else (self.output / FILE_NAME).exists():
            raise FewshotError(
                f"{self.output} holds the results of another config. Choose another output "
                "folder, or delete this one to start again."
            )
        return saved
