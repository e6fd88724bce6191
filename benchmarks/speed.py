"""Times tagging and adapting, beside the paper's two BERT-base passes. Run on an idle machine."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import spacy
import torch
import transformers
import typer
from common import read_tasks

PAPER_ENCODER = "google-bert/bert-base-uncased"
PAPER_BATCH = 16
ROUNDS = 3
TEXTS_PER_TASK = 16


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def paper() -> Callable[[list[str]], None]:
    """The encoders alone, in fp32 and in input order, which understates the whole system's time."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(PAPER_ENCODER)
    model = transformers.AutoModel.from_pretrained(PAPER_ENCODER).eval()

    @torch.inference_mode()
    def encode(texts: list[str]) -> None:
        for start in range(0, len(texts), PAPER_BATCH):
            batch = texts[start : start + PAPER_BATCH]
            inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            model(**inputs)
            model(**inputs)

    return encode


def main(folder: Path, checkpoints: list[str]) -> None:
    tasks = read_tasks(folder)
    # New texts in each round, so that nothing remembered can help.
    parts = [slice(n * TEXTS_PER_TASK, (n + 1) * TEXTS_PER_TASK) for n in range(ROUNDS)]
    rounds = [[x.text for task in tasks for x in task.query[part]] for part in parts]

    def rate(tag: Callable[[list[str]], object]) -> float:
        tag(["A first call, to warm up."])
        return median(sum(len(x.split()) for x in texts) / seconds(tag, texts) for texts in rounds)

    baseline = rate(paper())
    print(f"The paper's two passes: {baseline:,.0f} words/s\n")
    print(
        "| | `nlp.pipe` | Times the paper's | One text a call | One long text | `adapt`, 5-shot |"
    )
    print("|---|" + "---:|" * 5)
    for checkpoint in checkpoints:
        nlp = spacy.blank(folder.name)
        ner = nlp.add_pipe("fewshot_ner", config={"checkpoint": checkpoint})
        ner.adapt(tasks[0].support(1, 0))
        adapting = median(seconds(ner.adapt, task.support(5, 0)) for task in tasks)
        piped = rate(lambda texts, nlp=nlp: list(nlp.pipe(texts)))
        single = rate(lambda texts, nlp=nlp: list(map(nlp, texts)))
        long = rate(lambda texts, nlp=nlp: nlp(" ".join(texts)))
        print(
            f"| `{checkpoint}` | {piped:,.0f} | {piped / baseline:.1f} | {single:,.0f} "
            f"| {long:,.0f} | {adapting:.2f} s |"
        )


if __name__ == "__main__":
    typer.run(main)
