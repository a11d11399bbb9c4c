"""Ink, lines and grids. Arrays only: no files, no printing."""
