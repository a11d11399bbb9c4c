"""The browser page: read and correct, or draw and watch a network."""
