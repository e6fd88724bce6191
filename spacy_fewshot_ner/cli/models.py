"""Commands that make or fetch models: `build`, `download` and `train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..data.readers import read_support
from ..errors import FewshotError
from ..files import replacing_folder
from . import options
from .options import say


def build(
    output: Annotated[Path, typer.Argument(help="The folder to save the pipeline in.")],
    support: options.Support,
    pipeline: options.Pipeline = None,
    lang: options.Lang = "en",
    checkpoint: options.CheckpointName = None,
    threshold: options.Threshold = None,
    precision: options.Precision = None,
) -> None:
    """Adapt to a support set and save a pipeline for spacy.load."""
    examples = read_support(support)
    if output.exists() and any(output.iterdir()) and not (output / "config.cfg").exists():
        raise FewshotError(f"{output} holds files but no spaCy pipeline. Choose another folder.")
    nlp, ner = options.open_pipeline(
        pipeline, lang, checkpoint=checkpoint, threshold=threshold, precision=precision
    )
    ner.adapt(examples)
    with replacing_folder(output) as temporary:
        nlp.to_disk(temporary)
    say(f"Saved a pipeline for {', '.join(ner.labels)} to {output}.")


def download(
    checkpoints: Annotated[
        list[str] | None, typer.Argument(help="The checkpoints to prepare. By default, base.")
    ] = None,
) -> None:
    """Fetch and prepare encoders, so that adapting works offline."""
    from ..runtime.backbone import Backbone, cache_file

    for name in checkpoints or ["base"]:
        backbone = Backbone.of_checkpoint(name)
        file = cache_file(backbone.key)
        backbone.store(file)
        say(f"'{name}' is ready for offline use, in {file}.")


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config file; see docs/training.md.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The run's folder. By default, training/CONFIG."),
    ] = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Meta-train a checkpoint. Run it again to resume.

    Further options override the config, as in --training.minutes 30.
    """
    import torch
    from spacy.cli._util import parse_config_overrides

    from ..training.config import TrainingConfig
    from ..training.run import Run

    overrides: dict[str, Any] = parse_config_overrides(context.args, env_var=None)
    if gpu_id >= torch.cuda.device_count():
        raise FewshotError(f"There is no GPU {gpu_id}: torch sees {torch.cuda.device_count()}.")
    device = torch.device("cpu") if gpu_id < 0 else torch.device("cuda", gpu_id)
    output = output or Path("training", config.stem)
    f1 = Run(TrainingConfig.read(config, overrides), output, device).train()
    say(f'The best dev F1 is {f1:.1f}. To use it, set checkpoint = "{output}".')
