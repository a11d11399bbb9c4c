"""Networks on plain Python lists, written to be read."""
