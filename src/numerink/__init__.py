"""Handwritten numbers in, data out."""
