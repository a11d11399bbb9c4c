"""Forms: named fields, found by aligning each page to a picture and checked by their own rules.

form              the form and its TOML file
rules, sums       what a field may hold, and what fields must add up to
checking          the verdicts on one row, with all of those rules
repeats           `unique`, which spans a whole stack
sheets, columns   reading copies of a pictured form; reading a table's named columns
drafting          a first form file from a picture's grid

The work on pictures is in `vision`: alignment, paper, stencil and cutting.
"""
