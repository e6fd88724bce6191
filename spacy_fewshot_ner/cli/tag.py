"""The `tag` command."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from tqdm import tqdm

from ..data.readers import read_support
from ..data.texts import STANDARD_INPUT, Item, find_sources, read_texts
from ..errors import FewshotError
from ..files import replacing
from ..tagging.journal import Journal
from ..tagging.records import Results, tag_items
from ..tagging.writers import WRITERS, Format, write_jsonl
from . import options
from .options import say

if TYPE_CHECKING:
    from spacy.language import Language


def tag(
    texts: options.Texts = None,
    support: Annotated[list[Path] | None, options.SUPPORT] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to tag. May be repeated.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .jsonl, .csv, .spacy or .html file.")
    ] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default, the output's suffix or jsonl.")
    ] = None,
    field: options.Field = "text",
    pipeline: options.Pipeline = None,
    lang: options.Lang = "en",
    checkpoint: options.CheckpointName = None,
    threshold: options.Threshold = None,
    precision: options.Precision = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Find entities in texts. With --output, an interrupted run resumes when it is run again."""
    if not (support or pipeline):
        raise FewshotError("Give examples with --support, or a built pipeline with --pipeline.")
    if text and texts:
        raise FewshotError("Give either files or --text.")
    output_format = output_format or Format.of(output)
    sources = [] if text else find_sources(texts or [], skip=output)
    options.check_output(output, [*(support or []), *(source.path for source in sources)])
    examples = read_support(support) if support else None
    options.use_device(gpu_id)
    nlp, ner = options.open_pipeline(
        pipeline, lang, checkpoint=checkpoint, threshold=threshold, precision=precision
    )
    if examples:
        ner.adapt(examples)
    elif not ner.labels:
        raise FewshotError(f"The pipeline {pipeline} is not adapted. Give examples with --support.")

    given = [Item(x, {"text": x}, "--text") for x in text or []]
    items: Iterable[Item] = given or read_texts(sources, field)
    if output is None and output_format is Format.JSONL:
        typed = any(source.path == STANDARD_INPUT for source in sources) and sys.stdin.isatty()
        for results in _with_progress(tag_items(nlp, items, typed), 0, sys.stdout.isatty()):
            write_jsonl((record for _, record in results), sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return

    with ExitStack() as stack:
        target = output or Path(stack.enter_context(TemporaryDirectory()), "output")
        journal = stack.enter_context(Journal(target, _identity(nlp)))
        items = journal.skip_finished(items)
        if journal.resumed:
            say(f"Resuming after {journal.resumed:,} texts.")
        for results in _with_progress(tag_items(nlp, items), journal.resumed, hidden=False):
            journal.append(results)
        if output:
            file = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
        WRITERS[output_format](journal, file if output else sys.stdout.buffer, nlp)


def _with_progress(groups: Iterable[Results], done: int, hidden: bool) -> Iterator[Results]:
    with tqdm(desc="Tagging", unit=" texts", initial=done, disable=hidden) as bar:
        for results in groups:
            yield results
            bar.update(len(results))


def _identity(nlp: "Language") -> bytes:
    """Return bytes that differ between any two pipelines that may tag differently."""
    from ..pipeline.base import FewshotPipe

    parts = [nlp.config.to_bytes()]
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, FewshotPipe):
            parts.append(pipe.task_bytes())
        elif hasattr(pipe, "to_bytes"):
            parts.append(pipe.to_bytes(exclude=["vocab"]))
    return b"".join(parts)
