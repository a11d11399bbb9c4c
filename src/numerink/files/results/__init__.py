"""Readings as text, CSV, JSON lines and XLSX, and drawn on their page.

Every writer takes readings in which those of one page follow each other. The two for spreadsheets
go through them several times, so they take a list or a `Spool`, and return notices for the user.
"""
