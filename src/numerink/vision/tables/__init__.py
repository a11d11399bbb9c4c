"""Finding tables and cutting them into fields.

tracing, networks, courses, proving   from lines in the picture to the rules of a `grid`
boxes                                 separate boxes, as grids of one row
flat, erasing, cells                  a grid pressed flat, its rules taken out, its ink shared out
strips, numbers, doubts, table        digit boxes joined and cells parted, as fields
columns                               tables without rules
"""

from numerink.vision.tables.columns import aligned_blocks
from numerink.vision.tables.table import EMPTY, Table, covered, find_tables

__all__ = ["EMPTY", "Table", "aligned_blocks", "covered", "find_tables"]
