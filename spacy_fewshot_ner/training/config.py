"""The schema of a meta-training config."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from spacy.util import load_config

from ..errors import FewshotError
from ..meta.checkpoint import EncoderPlan
from ..meta.learner import LearnerShape
from ..meta.outer import OuterRates


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CorpusSection(Section):
    path: Path
    weight: float = Field(1.0, gt=0)
    separator: str | None = Field(None, min_length=1)


class CorporaSection(Section):
    lang: str = "en"
    train: dict[str, CorpusSection] = Field(min_length=1)
    dev: dict[str, CorpusSection] = Field(min_length=1)


class TrainingSection(Section):
    steps: int | None = Field(None, ge=0)
    minutes: float | None = Field(None, gt=0)
    seed: int = 0
    start_from: str | None = None
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    pool_words: int = Field(600, gt=0)
    pool_episodes: int = Field(3, gt=0)
    dev_pools: int = Field(12, gt=0)
    score_every: int = Field(500, gt=0)
    save_every: int = Field(50, gt=0)
    rates: OuterRates = OuterRates()

    @model_validator(mode="after")
    def _needs_budget(self) -> "TrainingSection":
        if self.steps is None and self.minutes is None:
            raise ValueError("set a budget in `steps` or `minutes`")
        return self


class TrainingConfig(Section):
    paths: dict[str, Any] = {}
    encoder: EncoderPlan
    learner: LearnerShape = LearnerShape()
    corpora: CorporaSection
    training: TrainingSection

    @classmethod
    def read(cls, path: Path, overrides: dict[str, Any]) -> "TrainingConfig":
        """Read a file in spaCy's config format. An override's key is `section.setting`."""
        try:
            return cls.model_validate(load_config(path, overrides, interpolate=True))
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise FewshotError(f"{path}: {'; '.join(problems)}.") from error
        except (OSError, ValueError) as error:
            raise FewshotError(f"{path} cannot be read as a config: {error}") from error
