"""From boxes and ruling lines to tables and lines of writing.

dewarp     coordinates in which the page is flat
ruling     the grids that ruling lines make
growing    those grids joined, and grown over writing that continues them
alignment  rows and columns that only the writing shows
grids      one table's rows and columns, from both
cells      merged cells, and the entries of each
blocks     all of that in order
"""

from numerink.vision.layout.blocks import Block, FlatPage, laid_out
from numerink.vision.layout.cells import Slot

__all__ = ["Block", "FlatPage", "Slot", "laid_out"]
