"""Checks that the model does what its support set tells it, on 5-shot tasks."""

import re
from pathlib import Path
from random import Random
from statistics import mean

import typer
from common import Task, print_table, product, read_tasks

from spacy_fewshot_ner.data.examples import LabelledText, Mention
from spacy_fewshot_ner.evaluation.protocols import Tagger, outcomes_of
from spacy_fewshot_ner.evaluation.scores import overall

FILLERS = ("really", "small", "often", "thing", "other")
CORRECTIONS = 10


def with_a_word_changed(example: LabelledText, rng: Random) -> LabelledText:
    text, mentions, _ = example
    free = [
        word
        for word in re.finditer(r"(?<!\S)[a-z]{3,}(?!\S)", text)
        if all(word.end() + 1 < m.start or m.end + 1 < word.start() for m in mentions)
    ]
    if not free:
        return example
    start, end = rng.choice(free).span()
    filler = rng.choice(FILLERS)
    shift = len(filler) - (end - start)
    moved = (
        m if m.start < end else Mention(m.start + shift, m.end + shift, m.label) for m in mentions
    )
    return LabelledText(text[:start] + filler + text[end:], tuple(moved))


def anonymous(examples: list[LabelledText], labels: list[str]) -> list[LabelledText]:
    def renamed(mention: Mention) -> Mention:
        return mention._replace(label=f"L{labels.index(mention.label)}")

    return [x._replace(mentions=tuple(map(renamed, x.mentions))) for x in examples]


def found_again(tagger: Tagger, task: Task, number: int) -> list[float]:
    support, rng = task.support(5, number), Random(number)
    changed = [with_a_word_changed(example, rng) for example in support]
    tagger.adapt(support)
    recalls = [overall(outcomes_of(tagger, texts)).recall for texts in (support, changed)]
    named = overall(outcomes_of(tagger, task.query)).f1
    labels = sorted({m.label for x in support + task.query for m in x.mentions})
    tagger.adapt(anonymous(support, labels))
    return [*recalls, named, overall(outcomes_of(tagger, anonymous(task.query, labels))).f1]


def corrected(tagger: Tagger, task: Task, number: int) -> list[float]:
    support = task.support(5, number)
    tagger.adapt(support)
    before = overall(outcomes_of(tagger, task.query))
    empty = outcomes_of(tagger, [example for example in task.pool() if not example.mentions])
    tagger.adapt(support + [example for example, found in empty if found][:CORRECTIONS])
    after = overall(outcomes_of(tagger, task.query))
    return [before.precision, after.precision, before.f1, after.f1]


def main(folder: Path, checkpoint: str = "base", sets: int = 3) -> None:
    tagger = product(folder.name, checkpoint=checkpoint)
    tasks = read_tasks(folder)
    sparse = [task for task in tasks if mean(not x.mentions for x in task.query) > 0.2]
    for measure, chosen, columns in (
        (found_again, tasks, ["Found again", "With a word changed", "F1", "F1 with L0, L1, ..."]),
        (corrected, sparse, ["Precision before", "after", "F1 before", "after"]),
    ):
        runs = {task.name: [measure(tagger, task, n) for n in range(sets)] for task in chosen}
        print_table(
            columns, {name: list(map(mean, zip(*x, strict=True))) for name, x in runs.items()}
        )
        print()


if __name__ == "__main__":
    typer.run(main)
