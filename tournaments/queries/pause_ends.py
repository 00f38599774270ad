"""When pauses end by themselves: once they have lasted as long as the round's limit. With no limit, they never do."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from tournaments.models import RoundStatus, Table, Tournament
from tournaments.queries import open_matches


def longest_pause(tournament: Tournament) -> timedelta | None:
    """The round limit of the latest round, which may be a draft."""
    stage = tournament.rounds.exclude(status=RoundStatus.VOID).values_list("stage", flat=True).last()
    seconds = tournament.stage_settings[stage or 0].round_limit
    return timedelta(seconds=seconds) if seconds else None


def paused_tables(tournament: Tournament) -> QuerySet[Table]:
    """The open tables that have a pause of their own, whether or not the tournament is paused as well."""
    open_tables = open_matches.open_fixtures(tournament).values("table")
    return Table.objects.filter(pk__in=open_tables, paused_at__isnull=False)


def next_pause_end(tournament: Tournament) -> datetime | None:
    if not any(stage.round_limit for stage in tournament.stage_settings):
        return None
    starts = list(paused_tables(tournament).values_list("paused_at", flat=True))
    earliest = min(filter(None, [tournament.paused_at, *starts]), default=None)
    if earliest is None or (longest := longest_pause(tournament)) is None:
        return None
    return earliest + longest
