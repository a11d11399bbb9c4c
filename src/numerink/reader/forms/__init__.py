"""Reading by a form: its sheets or its columns, and drafting it from a stack."""
