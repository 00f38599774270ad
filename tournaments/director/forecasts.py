"""Each entrant's chance to win and to make the cut, from play-outs on the ratings frozen at the start.

The work shares a queue with the house bots, so it is done a short slice at a time and tallied until there is enough.
"""

import time
from datetime import datetime, timedelta
from random import Random

from django.db import transaction

from foundation.db.locks import try_lock
from foundation.jobs import due
from ratings.engine.calibration import START
from ratings.engine.chances import sample_ranks, sample_strength
from tournaments import formats
from tournaments.models import Forecast, Status, Tournament
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot

MOST_SEATINGS = 5_000  # entrants times rounds; beyond it a single play-out would hold up the house bots
MOST_RUNS, FEWEST_RUNS, ENTRANT_RUNS = 500, 50, 20_000
SLICE_SECONDS = 0.1
BETWEEN_SLICES = timedelta(seconds=1)
AFTER_A_CHANGE = timedelta(seconds=3)
BETWEEN_FORECASTS = timedelta(seconds=30)


def ask(tournament: Tournament, now: datetime) -> None:
    """Have a forecast made soon. One that is under way notices the change by itself."""
    forecast, _ = Forecast.objects.only("made_at").get_or_create(tournament=tournament)
    when = max(now + AFTER_A_CHANGE, forecast.made_at + BETWEEN_FORECASTS if forecast.made_at else now)
    Forecast.objects.filter(pk=tournament.pk, wake_at=None).update(wake_at=when)


def work(now: datetime) -> bool:
    return due.work_through(Forecast.objects.all(), lambda pk: _add_slice(pk, now), now, limit=1)


@transaction.atomic
def _add_slice(tournament_id: str, now: datetime) -> None:
    if not try_lock(f"forecast:{tournament_id}"):
        return
    forecast = Forecast.objects.select_related("tournament").get(pk=tournament_id)
    if forecast.wake_at is None or forecast.wake_at > now:
        return
    snapshot = _worth_simulating(forecast.tournament)
    if snapshot is None:
        Forecast.objects.filter(pk=tournament_id).update(wake_at=None, chances={}, tally={}, tally_runs=0)
        return
    if not forecast.tally_runs:
        forecast.tally_version = forecast.tournament.version
    wanted = max(FEWEST_RUNS, min(MOST_RUNS, ENTRANT_RUNS // len(snapshot.entries)))
    _simulate(forecast, snapshot, wanted)
    forecast.wake_at = now + BETWEEN_SLICES
    if forecast.tally_runs >= wanted:
        _publish(forecast, now)
    forecast.save()


def _worth_simulating(tournament: Tournament) -> Snapshot | None:
    if tournament.status != Status.RUNNING or tournament.entries.exclude(seed=None).count() > MOST_SEATINGS // 5:
        return None
    snapshot = snapshots.load(tournament)
    rounds = len(snapshot.rounds) + sum(formats.rounds_left(snapshot.event))
    return snapshot if len(snapshot.event.entrants) * rounds <= MOST_SEATINGS else None


def _simulate(forecast: Forecast, snapshot: Snapshot, wanted: int) -> None:
    random, stop = Random(f"{forecast.pk}/{forecast.tally_runs}"), time.monotonic() + SLICE_SECONDS
    while forecast.tally_runs < wanted:
        for entry_id, outcome in _one_run(snapshot, random).items():
            wins, cuts = forecast.tally.get(str(entry_id), (0, 0))
            cuts = None if outcome.cut is None or cuts is None else cuts + outcome.cut
            forecast.tally[str(entry_id)] = [wins + outcome.win, cuts]
        forecast.tally_runs += 1
        if time.monotonic() > stop:
            return


def _one_run(snapshot: Snapshot, random: Random) -> dict[int, formats.Chances]:
    strengths = {
        entry_id: sample_strength(entry.rating or START, entry.deviation or 0, random)
        for entry_id, entry in snapshot.entries.items()
    }
    return formats.chances(snapshot.event, lambda seated: sample_ranks([strengths[p] for p in seated], random), 1)


def _publish(forecast: Forecast, now: datetime) -> None:
    runs = forecast.tally_runs
    forecast.chances = {key: [wins / runs, cuts and cuts / runs] for key, (wins, cuts) in forecast.tally.items()}
    forecast.runs, forecast.made_at, forecast.tally, forecast.tally_runs = runs, now, {}, 0
    version = Tournament.objects.values_list("version", flat=True).get(pk=forecast.pk)
    forecast.wake_at = None if version == forecast.tally_version else now + BETWEEN_FORECASTS
