"""The names of the formats, which the command line needs before any library is imported."""

from enum import StrEnum


class Format(StrEnum):
    text = "text"
    csv = "csv"
    jsonl = "jsonl"
    xlsx = "xlsx"


ENDINGS = {".txt": Format.text, ".csv": Format.csv, ".jsonl": Format.jsonl, ".xlsx": Format.xlsx}
