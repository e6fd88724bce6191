"""Simulates labelling what `fewshot-ner suggest` picks, against labelling random sentences."""

from pathlib import Path
from random import Random

import matplotlib.pyplot as plt
import numpy as np
import typer
from common import Task, print_table, product, read_tasks

from spacy_fewshot_ner.evaluation.protocols import Tagger, outcomes_of
from spacy_fewshot_ner.evaluation.scores import overall
from spacy_fewshot_ner.suggesting.selection import FAINT, choose

ADDED = (0, 10, 20, 30, 40)


def simulate(tagger: Tagger, chooser: Tagger | None, task: Task, number: int) -> list[float]:
    """Return F1 after each round, starting from a 1-shot support set."""
    support, rng, scores = task.support(1, number), Random(number), []
    for step in np.diff(ADDED, prepend=0):
        texts = {example.text for example in support}
        pool = [example for example in task.pool() if example.text not in texts]
        if step and chooser:
            chooser.adapt(support)
            support += [candidate.sentence for candidate in choose(chooser, pool, support, step)]
        else:
            support += rng.sample(pool, step)
        tagger.adapt(support)
        scores.append(overall(outcomes_of(tagger, task.query)).f1)
    return scores


def main(
    folder: Path,
    plot: Path,
    checkpoint: str = "base",
    only: str = "bookings,diseases,fashion,science,tweets",
    sets: int = 3,
) -> None:
    tagger = product(folder.name, checkpoint=checkpoint)
    choosers = {
        "suggested": product(folder.name, checkpoint=checkpoint, threshold=FAINT),
        "random": None,
    }
    tasks = read_tasks(folder, only)
    figure, panels = plt.subplots(
        1, len(tasks), figsize=(2.3 * len(tasks), 2.8), squeeze=False, layout="constrained"
    )
    rows = {}
    for task, axes in zip(tasks, panels[0], strict=True):
        curves = []
        for name, chooser in choosers.items():
            curves.append(np.mean([simulate(tagger, chooser, task, n) for n in range(sets)], 0))
            axes.plot(ADDED, curves[-1], "o-", label=name)
        axes.set(title=task.name, xlabel="Sentences added", xticks=ADDED)
        rows[task.name] = [curves[0][0], *(curve[n] for n in (2, -1) for curve in curves)]
    print_table(["Start", *(f"+{ADDED[n]} {name}" for n in (2, -1) for name in choosers)], rows)
    panels[0, 0].set_ylabel("F1")
    panels[0, 0].legend()
    plot.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(plot, dpi=100)


if __name__ == "__main__":
    typer.run(main)
