"""Results files: read in the layouts that clubs keep, and written as `match,played_at,player,rank`."""

from foundation.spreadsheets.date_order import AmbiguousDates
from foundation.spreadsheets.dates import DateOrder
from ratings.files.games import WhichGame
from ratings.files.layout import COMMAND_LIMITS, LONGEST_NAME, UPLOAD_LIMITS, Answers, PastMatch, Results
from ratings.files.reading import ResultsFile, read_results
from ratings.files.roles import UnclearColumns
from ratings.files.writing import results_chunks, write_results

__all__ = [
    "COMMAND_LIMITS",
    "LONGEST_NAME",
    "UPLOAD_LIMITS",
    "AmbiguousDates",
    "Answers",
    "DateOrder",
    "PastMatch",
    "Results",
    "ResultsFile",
    "UnclearColumns",
    "WhichGame",
    "read_results",
    "results_chunks",
    "write_results",
]
