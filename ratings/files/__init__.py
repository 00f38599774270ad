"""The results file, `match,played_at,player,rank`: read as clubs keep it, written so that it reads back the same."""

from foundation.spreadsheets.dates import AmbiguousDates, DateOrder
from ratings.files.layout import COMMAND_LIMITS, LONGEST_NAME, UPLOAD_LIMITS, PastMatch, Results
from ratings.files.reading import read_results
from ratings.files.writing import results_chunks, write_results

__all__ = [
    "COMMAND_LIMITS",
    "LONGEST_NAME",
    "UPLOAD_LIMITS",
    "AmbiguousDates",
    "DateOrder",
    "PastMatch",
    "Results",
    "read_results",
    "results_chunks",
    "write_results",
]
