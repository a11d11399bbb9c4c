"""Finding tables and cutting them into fields.

tracing -> courses -> grids   lines in the picture, joined into rules, that prove each other
boxes                         separate boxes, as grids of one row
flat -> erasing -> cells      the grid pressed flat, its rules taken out, its ink shared out
strips, numbers -> table      digit boxes joined, cells parted into single lines, as fields
columns                       tables without rules
"""

from numerink.vision.tables.columns import aligned_blocks
from numerink.vision.tables.table import EMPTY, Table, covered, find_tables

__all__ = ["EMPTY", "Table", "aligned_blocks", "covered", "find_tables"]
