"""The encoder, the span detector and the entity typer. Imports no spaCy."""
