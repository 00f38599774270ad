"""Standings and brackets, worked out from the results and kept until the tournament next changes."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from tournaments import formats
from tournaments.models import Entry, Tournament
from tournaments.queries import cache, snapshots


def standings_of(tournament: Tournament, stage: int | None = None, *, may_lag: bool = False) -> list[formats.Standing]:
    """Best first: the whole tournament's, or one stage's (from 0). A row's `player` is an entry's id."""
    if stage is not None and not 0 <= stage < len(tournament.stages):
        raise Refusal(404, "not_found", _("This tournament has no such stage."))

    def work_out() -> list[formats.Standing]:
        event = snapshots.load(tournament).event
        return formats.standings(event, stage) if event.entrants else []

    return cache.until_it_changes(tournament, f"standings-{stage}", list[formats.Standing], work_out, may_lag)


def bracket_of(tournament: Tournament, stage: int) -> list[formats.BracketTable]:
    def work_out() -> list[formats.BracketTable]:
        event = snapshots.load(tournament).event
        return formats.bracket(event, stage) if event.entrants else []

    return cache.until_it_changes(tournament, f"bracket-{stage}", list[formats.BracketTable], work_out, may_lag=True)


def with_entries(rows: Sequence[formats.Standing]) -> list[tuple[formats.Standing, Entry]]:
    """Each row with its entry and player, for one page of standings."""
    entries = Entry.objects.select_related("player").in_bulk([row.player for row in rows])
    return [(row, entries[row.player]) for row in rows if row.player in entries]
