"""Ratings as they stand, for the apps above."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import Value
from django.utils import timezone

from ratings import models
from ratings.engine.calibration import START, Setting
from ratings.engine.population import Rating, day_of, rating_after_idling
from ratings.ledger.lengths import length_of
from ratings.ledger.storage import calibration_of


def stretch_by_seats(game: str, options: Mapping[str, Any]) -> Callable[[int], float]:
    """What a lead in rating is multiplied by in a match with these options, given its number of seats."""
    ledger = models.Ledger.objects.filter(game=game).first() or models.Ledger(game)
    calibration = calibration_of(ledger)
    return cache(lambda seats: calibration.stretch(length_of(game, seats, options)))


def current_ratings(game: str, user_ids: Iterable[int], now: datetime | None = None) -> dict[int, Rating]:
    """A rating for every account asked about, in one query. One that has not played gets a newcomer's."""
    user_ids, today = list(user_ids), day_of(now or timezone.now())
    figures = "player__user", "rating", "deviation", "matches", "last_day"
    theirs = models.Rating.objects.filter(ledger=game, player__user__in=user_ids)
    rated = theirs.values_list("ledger__setting_row", "ledger__setting_column", *figures)
    # One more row, of no matches, brings the game's setting even if none of them has played.
    nobody = models.Ledger.objects.filter(game=game).values_list("setting_row", "setting_column", *[Value(0)] * 5)
    rows = list(rated.union(nobody, all=True))
    setting = Setting(*rows[0][:2]) if rows else Setting()
    ratings = dict.fromkeys(user_ids, Rating(START, setting.spread, matches=0, provisional=True))
    for _, _, user, rating, deviation, matches, last_day in rows:
        if matches:
            ratings[user] = rating_after_idling(setting, rating, deviation, matches, today - last_day)
    return ratings
