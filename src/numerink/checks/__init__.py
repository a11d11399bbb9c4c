"""From the candidates in a page's cells to their values and flags. No pixel is looked at.

candidates  a cell's candidates, and weighing them by other evidence
formats     what a column's cells say about each other
rules       what a field may hold; patterns has its regular expressions
values      one cell's value
rows        the values of a form's row, under all its rules
repeats     `unique`, which spans a whole stack
words       what a cell's words say; labels gives them to the numbers beside them
headings    the rows that name a table's columns
equations   one sum or product; beliefs weighs readings by several, for rows and for totals
totals      what a table's own arithmetic says; relations finds its sums and products, counts its
            serial numbers, and culprits the cells to look at where a sum fails
pages       all of that in order
"""

from numerink.checks.pages import Checks
from numerink.checks.values import THRESHOLD

__all__ = ["THRESHOLD", "Checks"]
