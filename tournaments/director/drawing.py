"""Working out the next round before the tournament's lock is taken, since a large one takes seconds.

Equal events give equal rounds. So the answer is remembered, and used under the lock if nothing has changed meanwhile.
"""

from functools import lru_cache

from tournaments import formats
from tournaments.models import Status, Tournament
from tournaments.queries import open_matches, snapshots


@lru_cache(maxsize=2)
def next_round(event: formats.Event) -> formats.Round | formats.Over:
    return formats.next_round(event)


def prepare_next_round(tournament: Tournament) -> None:
    """Does nothing unless a round is due to be drawn."""
    if tournament.status != Status.RUNNING or tournament.paused_at:
        return
    if open_matches.open_fixtures(tournament).exists() or tournament.rounds.draft():
        return
    event = snapshots.load(tournament).event
    if all(played.is_over for played in event.rounds[-1:]):  # unless somebody else has just drawn it
        next_round(event)


def prepare_first_round(tournament: Tournament) -> None:
    """The seeds are not known yet. But a league's schedule, which is the slow part, needs only the head count."""
    first = tournament.stage_settings[0]
    if tournament.is_coming and first.format == "league":
        players = max(tournament.entries.entered().count(), tournament.fill_to or 0)
        formats.prepare_schedules(first, min(players, first.cut or players))
