"""Ratings as they stand, for the apps above."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Value
from django.utils import timezone

from ratings import models
from ratings.engine.calibration import START, Setting
from ratings.engine.pool import Rating, day_of, rating_after_idling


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
