"""Examples, file formats and episodes. Imports no torch."""
