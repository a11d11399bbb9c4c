"""A page to readings."""
