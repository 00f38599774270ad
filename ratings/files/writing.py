"""Matches to a results file."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from foundation.spreadsheets import csv_chunks
from ratings.files.layout import HEADER, LONGEST_NAME, PastMatch


def write_results(matches: Iterable[PastMatch]) -> bytes:
    return b"".join(results_chunks(matches))


def results_chunks(matches: Iterable[PastMatch]) -> Iterator[bytes]:
    """The same file in pieces, for a streamed response."""
    matches = list(matches)
    header: tuple[str, ...] = HEADER
    if any(match.length != 1 for match in matches):
        header += ("relative_length",)
    rows = (
        (match_id, match.played_at, player, rank, match.length)[: len(header)]
        for match_id, match in _told_apart(matches)
        for player, rank in zip(match.players, match.ranks, strict=True)
    )
    return csv_chunks(header, rows)


def _told_apart(matches: Iterable[PastMatch]) -> Iterator[tuple[str, PastMatch]]:
    """Two matches of one id and time, such as table 1 in two rounds of an evening, would read back as one."""
    taken: set[tuple[str, datetime]] = set()
    for match in matches:
        match_id, copy = match.id, 1
        while (match_id, match.played_at) in taken:
            copy += 1
            match_id = f"{match.id[: LONGEST_NAME - 10].rstrip()} ({copy})"
        taken.add((match_id, match.played_at))
        yield match_id, match
