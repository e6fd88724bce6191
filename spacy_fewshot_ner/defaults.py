"""Defaults that both the components and training need."""

# The lowest score of an entity that is kept, chosen for F1 on the dev corpora's episodes.
THRESHOLD = 0.25
