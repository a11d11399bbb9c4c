"""Setting up a process of our own for many large arrays and many small objects."""

import gc

# More than a page has, so that one which is soon dropped never sets off a full collection.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
LARGEST_REUSED = 16_000_000  # Bytes.


def prepare_memory() -> None:
    """Collect garbage less often, and keep freed memory for the next array."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # glibc maps each large block afresh, unless it has freed one as large: see mallopt(3).
    bytes(LARGEST_REUSED)
