"""Opening tables, where a double click or a repeated request must not open two."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from random import SystemRandom

from django.db import transaction

from accounts.models import User
from foundation.db.locks import take_lock
from foundation.db.sql import to_json
from games.models import Match
from games.setup import friendlies, start
from games.setup.start import Terms

PRACTICE_TURN = 7 * 86_400
_SAME_CLICK = timedelta(seconds=10)


def practise(player: User, game: str, level: str, seats: int, now: datetime) -> Match:
    """Unrated, with no hurry, and the player moves first."""
    lineup = friendlies.lineup_of([f"house:{level}"] * (seats - 1))
    return _open_once(player, Terms(game, per_turn=PRACTICE_TURN), [player, *lineup], now)


def invite(host: User, terms: Terms, guests: Sequence[str | None], now: datetime) -> Match:
    """`guests` are as for `friendlies.lineup_of`. Seats are drawn by lot, since moving first can matter."""
    lineup = [host, *friendlies.lineup_of(guests)]
    SystemRandom().shuffle(lineup)
    return _open_once(host, terms, lineup, now)


@transaction.atomic  # a refused table leaves no new house bot behind
def open_for(host: User, terms: Terms, names: Sequence[str | None], key: str, now: datetime) -> tuple[Match, bool]:
    """The table, and whether it is new. With a `key`, the same request again gets the table that it opened before."""
    options = start.settle_options(terms, len(names))  # before hundreds of names are looked up
    if not key:
        return friendlies.open_table(host, terms, friendlies.lineup_of(names), now), True
    request = [host.pk, key, terms.game, sorted(options.items()), terms.per_turn, terms.rated, names]
    if not terms.listed:
        request.append("unlisted")
    digest = sha256(to_json(request).encode()).hexdigest()
    take_lock(f"hosting:{host.pk}")
    # The second condition lets the database use its partial index.
    if earlier := Match.objects.filter(request_digest=digest, request_digest__gt="").first():
        return earlier, False
    match = friendlies.open_table(host, terms, friendlies.lineup_of(names), now)
    Match.objects.filter(pk=match.pk).update(request_digest=digest)
    return match, True


@transaction.atomic
def _open_once(host: User, terms: Terms, lineup: Sequence[User | None], now: datetime) -> Match:
    take_lock(f"hosting:{host.pk}")
    just_opened = Match.objects.filter(
        created_by=host,
        created_at__gt=now - _SAME_CLICK,
        finished_at=None,
        game=terms.game,
        per_turn=terms.per_turn,
        rated=terms.rated,
    )
    options, players = start.settle_options(terms, len(lineup)), Counter(player and player.pk for player in lineup)
    for match in just_opened:
        if match.options == options and Counter(match.seats.values_list("player_id", flat=True)) == players:
            return match
    return friendlies.open_table(host, terms, lineup, now)
