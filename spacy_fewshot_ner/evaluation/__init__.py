"""Scores for predicted entities."""
