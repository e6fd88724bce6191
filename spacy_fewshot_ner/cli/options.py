"""Options that several commands share, and the pipeline that they describe."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import FewshotError

if TYPE_CHECKING:
    from spacy.language import Language

    from ..pipeline.components import FewshotNER

SUPPORT = typer.Option("--support", "-s", help="A file of labelled examples. May be repeated.")
Support = Annotated[list[Path], SUPPORT]
Texts = Annotated[
    list[Path] | None,
    typer.Argument(help="Text, JSONL or CSV files, or folders. Standard input if none, or for -."),
]
Pipeline = Annotated[
    str | None,
    typer.Option(help="A spaCy pipeline, by name or path, to use instead of a blank one."),
]
Lang = Annotated[str, typer.Option(help="The language of the blank pipeline, for its tokenizer.")]
CheckpointName = Annotated[
    str | None,
    typer.Option("--checkpoint", help="base (default), fast, multilingual, or a training folder."),
]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="The lowest score of an entity that is kept.")
]
Precision = Annotated[str | None, typer.Option(help="auto (default), int8 or fp32.")]
Field = Annotated[str, typer.Option(help="The JSON field or CSV column that holds the text.")]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def use_device(gpu_id: int) -> None:
    if gpu_id >= 0:
        import spacy

        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise FewshotError(f"GPU {gpu_id} cannot be used: {error}") from error


def open_pipeline(
    pipeline: str | None, lang: str, **settings: Any
) -> tuple["Language", "FewshotNER"]:
    """Return a pipeline and its last `fewshot_ner`, which is added if there is none.

    settings: The component's config. None leaves a setting as it is.
    """
    import spacy

    from ..pipeline.components import FewshotNER

    config = {name: value for name, value in settings.items() if value is not None}
    try:
        nlp = spacy.load(pipeline) if pipeline else spacy.blank(lang)
    except ImportError as error:
        raise FewshotError(str(error)) from error
    names = [name for name, pipe in nlp.pipeline if isinstance(pipe, FewshotNER)]
    if not names:
        nlp.add_pipe("fewshot_ner", config=config)
        names = ["fewshot_ner"]
    elif config:
        name = names[-1]
        old = nlp.get_pipe(name)
        merged = {**nlp.get_pipe_config(name), **config}
        merged.pop("factory")
        new: Any = nlp.replace_pipe(name, "fewshot_ner", config=merged)
        if "checkpoint" not in config:
            new.from_bytes(old.to_bytes())  # type: ignore[attr-defined]
    return nlp, nlp.get_pipe(names[-1])  # type: ignore[return-value]


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or that would destroy an input."""
    if output is None or not output.exists():
        return
    if not output.is_file():
        raise FewshotError(f"The output {output} is not a plain file. Give a file's name.")
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise FewshotError(f"The output {output} is also an input. Choose another name.")


def say(message: str) -> None:
    """Standard output is for results alone."""
    print(message, file=sys.stderr)
