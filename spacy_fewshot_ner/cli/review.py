"""Commands for improving a support set: `evaluate` and `suggest`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from ..data.readers import read_examples, read_support
from ..data.texts import find_sources, read_texts
from ..errors import FewshotError
from ..files import write_bytes
from ..suggesting.exports import Tool, export
from . import options
from .options import say


def evaluate(
    support: Annotated[list[Path] | None, options.SUPPORT] = None,
    test: Annotated[
        list[Path] | None, typer.Option(help="Labelled texts. Without any, cross-validate.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report here.")] = None,
    json_file: Annotated[
        Path | None, typer.Option("--json", help="Write the figures here.")
    ] = None,
    curve: Annotated[bool, typer.Option(help="Also score parts of the support set.")] = True,
    pipeline: options.Pipeline = None,
    lang: options.Lang = "en",
    checkpoint: options.CheckpointName = None,
    threshold: options.Threshold = None,
    precision: options.Precision = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Score a support set, and point out its mistakes and doubtful lines."""
    if not (support or (pipeline and test)):
        raise FewshotError("Give examples with --support, or a built --pipeline with --test.")
    for output in (report, json_file):
        options.check_output(output, [*(support or []), *(test or [])])
    examples = read_support(support) if support else []
    held_out = read_examples(test or [])
    if test and not any(example.mentions for example in held_out):
        raise FewshotError(f"{', '.join(map(str, test))} has no entities to score against.")

    from ..evaluation.protocols import against_test, cross_validate
    from ..evaluation.report import Report
    from ..evaluation.suspects import disagreements, inconsistencies
    from ..pipeline.tagger import ComponentTagger

    options.use_device(gpu_id)
    _, ner = options.open_pipeline(
        pipeline, lang, checkpoint=checkpoint, threshold=threshold, precision=precision
    )
    suspects = list(inconsistencies(examples))
    if test:
        evaluation = against_test(ComponentTagger(ner), examples, held_out, curve)
    else:
        evaluation = cross_validate(ComponentTagger(ner), examples, curve)
        listed = {suspect.origin for suspect in suspects}
        suspects += [x for x in disagreements(evaluation.outcomes) if x.origin not in listed]
    results = Report(evaluation, examples, suspects)
    print("\n".join(results.lines()))
    if report:
        _write(report, results.as_html())
    if json_file:
        _write(json_file, json.dumps(results.as_json(), indent=2, ensure_ascii=False) + "\n")


def suggest(
    support: options.Support,
    texts: options.Texts = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many sentences.")] = 20,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write.")
    ] = None,
    tool: Annotated[
        Tool, typer.Option("--format", help="Prodigy's form is also that of a support file.")
    ] = Tool.PRODIGY,
    field: options.Field = "text",
    pipeline: options.Pipeline = None,
    lang: options.Lang = "en",
    checkpoint: options.CheckpointName = None,
    threshold: options.Threshold = None,
    precision: options.Precision = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Pick the sentences most worth labelling next, pre-annotated."""
    sources = find_sources(texts or [], skip=output)
    options.check_output(output, [*support, *(source.path for source in sources)])
    examples = read_support(support)

    from ..pipeline.tagger import ComponentTagger
    from ..suggesting.selection import FAINT, choose
    from ..suggesting.sentences import split_sentences

    options.use_device(gpu_id)
    nlp, ner = options.open_pipeline(
        pipeline, lang, checkpoint=checkpoint, threshold=threshold, precision=precision
    )
    ner.adapt(examples)
    sure, ner.threshold = ner.threshold, min(FAINT, ner.threshold)
    sentences = split_sentences(read_texts(sources, field), nlp.tokenizer)
    chosen = choose(
        ComponentTagger(ner), tqdm(sentences, "Reading", unit=" sentences"), examples, count
    )
    annotated = [
        sentence._replace(mentions=tuple(m for m, score in guesses.items() if score >= sure))
        for sentence, guesses in chosen
    ]
    if len(chosen) < count:
        say(f"The texts hold only {len(chosen)} sentence(s) that the support set lacks.")
    if output:
        _write(output, export(annotated, tool))
    else:
        sys.stdout.buffer.write(export(annotated, tool).encode())


def _write(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
    say(f"Wrote {path}.")
