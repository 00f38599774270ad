"""Each entrant's chance to win and to make the cut, from play-outs on the ratings frozen at the start.

Other work shares its queue, so it is done a short slice at a time and tallied until there is enough.
"""

import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from random import Random

from django.db import transaction

from foundation.db.locks import try_lock
from foundation.jobs import due
from ratings.engine.calibration import START
from ratings.engine.chances import sample_ranks, sample_strength
from ratings.queries.current import stretch_by_seats
from tournaments import formats
from tournaments.models import Forecast, Status, Tournament
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot

# Beyond either, a single play-out would take over half a second or so.
MOST_ENTRANTS, MOST_WORK = 1_000, 40_000
MOST_RUNS, FEWEST_RUNS, ENTRANT_RUNS = 500, 50, 20_000
SLICE_SECONDS = 0.1
BETWEEN_SLICES = timedelta(seconds=1)
CLAIMED_FOR = timedelta(minutes=1)
AFTER_A_CHANGE = timedelta(seconds=3)
BETWEEN_FORECASTS = timedelta(seconds=30)


def ask(tournament: Tournament, now: datetime) -> None:
    """Have a forecast made soon. One that is under way notices the change by itself."""
    forecast, _ = Forecast.objects.only("made_at").get_or_create(tournament=tournament)
    when = max(now + AFTER_A_CHANGE, forecast.made_at + BETWEEN_FORECASTS if forecast.made_at else now)
    Forecast.objects.filter(pk=tournament.pk, wake_at=None).update(wake_at=when)


def work(now: datetime) -> bool:
    return due.work_through(Forecast.objects.all(), lambda pk: _add_slice(pk, now), now, limit=1)


def _add_slice(tournament_id: str, now: datetime) -> None:
    """Run a few play-outs, outside any transaction.

    Moving the timer claims the work, and makes it due again if this worker dies.
    """
    stored = Forecast.objects.filter(pk=tournament_id)
    if not stored.filter(wake_at__lte=now).update(wake_at=now + CLAIMED_FOR):
        return
    forecast = stored.select_related("tournament").get()
    version = forecast.tournament.version
    snapshot = _worth_simulating(forecast.tournament)
    if snapshot is None:
        forecast.wake_at, forecast.chances, forecast.tally, forecast.tally_runs = None, {}, {}, 0
        forecast.tally_version = version
    else:
        if not forecast.tally_runs:
            forecast.tally_version = version
        wanted = max(FEWEST_RUNS, min(MOST_RUNS, ENTRANT_RUNS // len(snapshot.entries)))
        _simulate(forecast, snapshot, wanted)
        forecast.wake_at = now + BETWEEN_SLICES
        if forecast.tally_runs >= wanted:
            _publish(forecast, now)
    _save(forecast, now)


@transaction.atomic
def _save(forecast: Forecast, now: datetime) -> None:
    # Under the tournament's lock, so that a change either shows here or finds the timer off and sets it.
    if forecast.wake_at is None:
        settled = try_lock(f"tournament:{forecast.pk}")
        if not settled or not Tournament.objects.filter(pk=forecast.pk, version=forecast.tally_version).exists():
            forecast.wake_at = now + BETWEEN_FORECASTS
    if Forecast.objects.select_for_update().filter(pk=forecast.pk, wake_at=now + CLAIMED_FOR).exists():
        forecast.save()


def _worth_simulating(tournament: Tournament) -> Snapshot | None:
    if tournament.status != Status.RUNNING or tournament.entries.exclude(seed=None).count() > MOST_ENTRANTS:
        return None
    latest = tournament.rounds.latest_started()
    if any(stage.is_duplicate for stage in tournament.stage_settings[latest.stage if latest else 0 :]):
        return None  # ratings say how players do against each other, not against house bots on one deal
    snapshot = snapshots.load(tournament)
    return snapshot if formats.play_out_work(snapshot.event) <= MOST_WORK else None


def _simulate(forecast: Forecast, snapshot: Snapshot, wanted: int) -> None:
    random, stop = Random(f"{forecast.pk}/{forecast.tally_runs}"), time.monotonic() + SLICE_SECONDS
    stretch = stretch_by_seats(snapshot.tournament.game, snapshot.tournament.options)
    while forecast.tally_runs < wanted:
        for entry_id, outcome in _one_run(snapshot, stretch, random).items():
            wins, cuts = forecast.tally.get(str(entry_id), (0, 0))
            cuts = None if outcome.cut is None or cuts is None else cuts + outcome.cut
            forecast.tally[str(entry_id)] = [wins + outcome.win, cuts]
        forecast.tally_runs += 1
        if time.monotonic() > stop:
            return


def _one_run(snapshot: Snapshot, stretch: Callable[[int], float], random: Random) -> dict[int, formats.Chances]:
    strengths = {
        entry_id: sample_strength(entry.rating or START, entry.deviation or 0, random)
        for entry_id, entry in snapshot.entries.items()
    }

    def ranks_at(seated: Sequence[int]) -> list[int]:
        return sample_ranks([strengths[player] * stretch(len(seated)) for player in seated], random)

    return formats.chances(snapshot.event, ranks_at, 1)


def _publish(forecast: Forecast, now: datetime) -> None:
    runs = forecast.tally_runs
    forecast.chances = {key: [wins / runs, cuts and cuts / runs] for key, (wins, cuts) in forecast.tally.items()}
    forecast.runs, forecast.made_at, forecast.tally, forecast.tally_runs = runs, now, {}, 0
    forecast.wake_at = None
