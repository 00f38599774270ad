"""Tables in and out: files as people really save them, and CSV that is safe to open. See docs/files.md."""

from foundation.spreadsheets.cells import is_error, name_key
from foundation.spreadsheets.file_limits import Limits
from foundation.spreadsheets.headers import Column
from foundation.spreadsheets.problems import Problem, Question, Unreadable
from foundation.spreadsheets.reading import Grid, read_table
from foundation.spreadsheets.writing import csv_chunks, write_csv

__all__ = [
    "Column",
    "Grid",
    "Limits",
    "Problem",
    "Question",
    "Unreadable",
    "csv_chunks",
    "is_error",
    "name_key",
    "read_table",
    "write_csv",
]
