"""Copies a checkpoint without its inner-loop gradient steps, leaving the closed-form solves.

python benchmarks/without_inner_steps.py CHECKPOINT OUTPUT
"""

import sys
from dataclasses import replace
from pathlib import Path

from spacy_fewshot_ner.meta.checkpoint import FILE_NAME, Checkpoint

if __name__ == "__main__":
    full = Checkpoint.read(sys.argv[1])
    weights = {
        name: w[:0] if name.endswith("log_step_sizes") else w for name, w in full.weights.items()
    }
    shape = replace(full.shape, detector_steps=0, typer_steps=0)
    replace(full, shape=shape, weights=weights).write(Path(sys.argv[2], FILE_NAME))
