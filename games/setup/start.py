"""Starting matches. The deal is made at once, so that a new match can be read and played straight away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Kind, User
from foundation.jobs.hints import hint
from foundation.refusals import Refusal
from games.catalogue import OFFERINGS, rules_of
from games.clocks import deadlines
from games.models import Match, Origin, Seat, Status
from games.referee import resolving, store
from games.referee.match_in_play import MatchInPlay, MatchRow, SeatRow
from games.rules.chance import SeededChance, commitment_to, new_seed
from games.rules.contract import BadSetup
from games.rules.position import Position


@dataclass(frozen=True)
class Terms:
    game: str
    options: Mapping[str, Any] = field(default_factory=dict)
    per_turn: int = deadlines.DEFAULT_TURN
    rated: bool = False
    origin: Origin = Origin.FRIENDLY
    allows_rest: bool = True
    ends_at: datetime | None = None  # the time until then is shared out as each seat's bank
    listed: bool = True  # if not, only its link leads to it while it waits for players


def settle_options(terms: Terms, seats: int) -> dict[str, Any]:
    """Refuse impossible terms; otherwise give the options with their defaults filled in."""
    if not deadlines.SHORTEST_TURN <= terms.per_turn <= deadlines.LONGEST_TURN:
        raise Refusal(422, "invalid_clock", _("A turn may last from 5 seconds to 30 days."))
    try:
        return rules_of(terms.game).settle(seats, terms.options)
    except BadSetup as error:
        raise Refusal(422, "invalid_setup" if terms.game in OFFERINGS else "unknown_game", str(error)) from None


def new_match(terms: Terms, seats: int, seed: str, now: datetime, by: User | None = None) -> Match:
    """Not yet saved."""
    return Match(
        options=settle_options(terms, seats),
        game=terms.game,
        rules=rules_of(terms.game).version,
        commitment=commitment_to(seed),
        status=Status.PLAYING,
        rated=terms.rated,
        origin=terms.origin,
        listed=terms.listed,
        per_turn=terms.per_turn,
        allows_rest=terms.allows_rest,
        created_by=by,
        created_at=now,
        started_at=now,
    )


@transaction.atomic
def start_matches(
    terms: Terms, lineups: Sequence[Sequence[User]], now: datetime, by: User | None = None
) -> list[Match]:
    """Seat and deal a match for each line-up, asking nobody. Thousands take a handful of statements."""
    seeds = [new_seed() for _ in lineups]
    matches = [new_match(terms, len(lineup), seed, now, by) for lineup, seed in zip(lineups, seeds, strict=True)]
    seats = [
        [Seat(match=match, number=number, player=player) for number, player in enumerate(lineup)]
        for match, lineup in zip(matches, lineups, strict=True)
    ]
    Match.objects.bulk_create(matches, batch_size=1000)
    Seat.objects.bulk_create([seat for table in seats for seat in table], batch_size=2000)
    deal(list(zip(matches, seats, seeds, strict=True)), now, terms.ends_at)
    return matches


def deal(tables: Sequence[tuple[Match, Sequence[Seat], str]], now: datetime, ends_at: datetime | None = None) -> None:
    limit = ends_at.timestamp() if ends_at else None
    sittings = [_sitting(match, seats, seed, now.timestamp(), limit) for match, seats, seed in tables]
    resting = [
        sitting
        for sitting, (match, _seats, _seed) in zip(sittings, tables, strict=True)
        if store.stops_for_rest(match.per_turn, match.allows_rest)
    ]
    rests = store.rests_of(chair for sitting in resting for chair in sitting.chairs)
    for sitting in resting:
        sitting.rests = rests
        sitting.reset_deadlines()
    for sitting in sittings:
        sitting.publish()
    store.add(sittings)
    resolving.announce(sittings, now)
    if not all(sitting.table.to_move for sitting in sittings):
        hint("games.run_clocks")


def _sitting(match: Match, seats: Sequence[Seat], seed: str, now: float, ends_at: float | None) -> MatchInPlay:
    bank = None if ends_at is None else (ends_at - now) / len(seats)
    chairs = []
    for seat in seats:
        assert seat.player is not None
        kind = str(seat.player.kind)
        chairs.append(
            SeatRow(seat.pk, match.pk, seat.number, seat.player.pk, kind, bank=None if kind == Kind.HOUSE else bank)
        )
    table, events = Position.deal(rules_of(match.game, match.rules), len(seats), match.options, SeededChance(seed))
    sitting = MatchInPlay(MatchRow(match.pk, seed, ends_at=ends_at), chairs, table, match.options, match.per_turn, {})
    sitting.begin(events, now)
    return sitting
