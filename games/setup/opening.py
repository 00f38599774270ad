"""Opening tables, where a double click or a repeated request must not open two."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import SystemRandom

from accounts.models import User
from foundation import idempotency
from games.models import Match
from games.setup import friendlies, start
from games.setup.start import Terms

PRACTICE_TURN = 7 * 86_400
_SAME_FORM = timedelta(days=1)
_SAME_CLICK = timedelta(seconds=10)


def practise(player: User, game: str, level: str, seats: int, now: datetime, form_key: str = "") -> Match:
    """Unrated, with no hurry, and the player moves first."""
    lineup = friendlies.lineup_of([f"house:{level}"] * (seats - 1))
    return _open_from_form(player, Terms(game, per_turn=PRACTICE_TURN), [player, *lineup], now, form_key)


def invite(host: User, terms: Terms, guests: Sequence[str | None], now: datetime, form_key: str = "") -> Match:
    """`guests` are as for `friendlies.lineup_of`. Seats are drawn by lot, since moving first can matter."""
    lineup = [host, *friendlies.lineup_of(guests)]
    SystemRandom().shuffle(lineup)
    return _open_from_form(host, terms, lineup, now, form_key)


def open_for(host: User, terms: Terms, names: Sequence[str | None], key: str, now: datetime) -> tuple[Match, bool]:
    """The table, and whether it is new. With a `key`, the same request again gets the table that it opened before."""
    parts = _key_parts(host, key, terms, names)  # it refuses a bad number of seats before the names are looked up
    return idempotency.once(
        idempotency.Key(parts) if key else None,
        Match.objects.all(),
        lambda: friendlies.open_table(host, terms, friendlies.lineup_of(names), now),
        now,
    )


def _open_from_form(host: User, terms: Terms, lineup: Sequence[User | None], now: datetime, form_key: str) -> Match:
    """With no `form_key`, only a table that is just like one opened moments ago is a repeat."""
    players = sorted(player.pk if player else 0 for player in lineup)
    key = idempotency.Key(_key_parts(host, form_key, terms, players), _SAME_FORM if form_key else _SAME_CLICK)
    unfinished = Match.objects.filter(finished_at=None)
    match, _is_new = idempotency.once(key, unfinished, lambda: friendlies.open_table(host, terms, lineup, now), now)
    return match


def _key_parts(host: User, key: str, terms: Terms, seats: Sequence[object]) -> list[object]:
    options = start.settle_options(terms, len(seats))
    parts = [host.pk, key, terms.game, sorted(options.items()), terms.per_turn, terms.rated, seats]
    if not terms.listed:
        parts.append("unlisted")
    if terms.matches_at_once > 1:
        parts.append(terms.matches_at_once)
    return parts
