"""Forms: the file that names a sheet's fields, and finding those fields on a page."""
