"""The inner loop, the outer loop and checkpoints. Imports no spaCy."""
