"""Bytes to arrays and back: pictures, data sets, models and spreadsheets."""
