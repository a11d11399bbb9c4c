"""Checked pages as text, CSV, JSON lines and XLSX, and drawn on their pictures.

writer           the way in; gathering makes pages of a program's flat readings
rows             a page as rows of cells, and what a cell shows
headings         the names that a table's heading gives its columns
families         which tables are of one kind
stacking         the rows of many pages, sorted by the heading that they go under
columns          a column's name and type
notes            what a person should know of a row
workbook         XLSX, of sheet and notes_sheet in their styles; crops has its pictures
plain, comma_separated, overlay     the other formats
"""
