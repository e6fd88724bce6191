"""Prints F1 on each task, as the mean over support sets, for checkpoints and baselines."""

from pathlib import Path
from statistics import mean

import typer
from baselines import BASELINES
from common import print_table, product, read_tasks

from spacy_fewshot_ner.evaluation.protocols import outcomes_of
from spacy_fewshot_ner.evaluation.scores import overall


def main(
    folder: Path, systems: list[str], shots: str = "5", sets: int = 3, precision: str = "auto"
) -> None:
    """A system is a checkpoint, or one of entity_ruler, ner and fine-tuned."""
    tasks = read_tasks(folder)
    columns = [(system, int(k)) for system in systems for k in shots.split(",")]
    taggers = {
        system: BASELINES[system](folder.name)
        if system in BASELINES
        else product(folder.name, checkpoint=system, precision=precision)
        for system in systems
    }
    rows: dict[str, list[float]] = {task.name: [] for task in tasks}
    for task in tasks:
        for system, k in columns:
            scores = []
            for number in range(sets):
                taggers[system].adapt(task.support(k, number))
                scores.append(overall(outcomes_of(taggers[system], task.query)).f1)
            rows[task.name].append(mean(scores))
    print_table((f"{system}, {k}-shot" for system, k in columns), rows)


if __name__ == "__main__":
    typer.run(main)
