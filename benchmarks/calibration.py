"""Checks that scores are probabilities, and shows what `threshold` trades."""

from pathlib import Path
from statistics import mean

import matplotlib.pyplot as plt
import numpy as np
import typer
from common import product, read_tasks

from spacy_fewshot_ner.defaults import THRESHOLD
from spacy_fewshot_ner.evaluation.protocols import outcomes_of
from spacy_fewshot_ner.evaluation.scores import Outcome, overall

THRESHOLDS = sorted({0.1, 0.2, THRESHOLD, 0.5, 0.7, 0.9})
EDGES = np.linspace(0.1, 1, 10)


def above(outcomes: list[Outcome], threshold: float) -> list[Outcome]:
    return [Outcome(x, {m: p for m, p in found.items() if p >= threshold}) for x, found in outcomes]


def false_entity_rate(runs: list[list[Outcome]]) -> float:
    """Return the entities found in 1,000 words of the texts that have none."""
    empty = [outcome for run in runs for outcome in run if not outcome.example.mentions]
    words = sum(len(outcome.example.text.split()) for outcome in empty)
    return 1000 * sum(len(outcome.found) for outcome in empty) / words


def main(folder: Path, plot: Path, checkpoint: str = "base", shots: int = 5, sets: int = 3) -> None:
    tagger = product(folder.name, checkpoint=checkpoint, threshold=THRESHOLDS[0])
    runs = []
    for task in read_tasks(folder):
        for number in range(sets):
            tagger.adapt(task.support(shots, number))
            runs.append(outcomes_of(tagger, task.query))

    print("| Threshold | Precision | Recall | F1 | False entities |\n|---:|---:|---:|---:|---:|")
    for threshold in THRESHOLDS:
        kept = [above(run, threshold) for run in runs]
        tallies = [overall(run) for run in kept]
        means = [mean(getattr(t, name) for t in tallies) for name in ("precision", "recall", "f1")]
        print(f"| {threshold} |", *(f"{x:.1f} |" for x in [*means, false_entity_rate(kept)]))

    pairs = [(p, m in x.mentions) for run in runs for x, found in run for m, p in found.items()]
    scores, right = np.array(pairs).T
    counts, score_sums, right_sums = (
        np.histogram(scores, EDGES, weights=w)[0] for w in (None, scores, right)
    )
    error = np.abs(score_sums - right_sums).sum() / counts.sum()
    print(f"Expected calibration error: {error:.3f} over {len(scores):,} entities")

    figure, axes = plt.subplots(figsize=(4.6, 4.2), layout="constrained")
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfect calibration")
    axes.plot(score_sums / counts, right_sums / counts, "o-", label=f"{checkpoint}, {shots}-shot")
    axes.set(xlabel="Score", ylabel="Share of entities that are right", xlim=(0, 1), ylim=(0, 1))
    axes.legend()
    plot.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    typer.run(main)
