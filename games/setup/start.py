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
from games.clocks import deadlines, outages
from games.models import Match, Origin, Seat, Status
from games.referee import resolving, store
from games.referee.match_in_play import MatchInPlay
from games.referee.rows import MatchRow, SeatRow
from games.rules.chance import SeededChance, commitment_to, new_seed
from games.rules.contract import BadSetup
from games.rules.position import Position
from games.setup import deals


@dataclass(frozen=True)
class Terms:
    game: str
    options: Mapping[str, Any] = field(default_factory=dict)
    per_turn: int = deadlines.DEFAULT_TURN
    rated: bool = False
    origin: Origin = Origin.FRIENDLY
    allows_rest: bool = True
    ends_at: datetime | None = None  # each seat's bank is a share of the time until then
    listed: bool = True  # if not, only its link leads to it while it waits for players
    matches_at_once: int = 1  # at a friendly table; see games.setup.friendlies
    hosted: bool = True  # if not, nothing is dealt; see games.play.result_sheets
    allows_orders: bool = True


def settle_options(terms: Terms, seats: int) -> dict[str, Any]:
    """Refuse impossible terms; otherwise give the options with their defaults filled in."""
    has_only_a_limit = terms.per_turn == deadlines.NO_TURN_CLOCK and terms.ends_at is not None
    if not has_only_a_limit and not deadlines.SHORTEST_TURN <= terms.per_turn <= deadlines.LONGEST_TURN:
        raise Refusal(422, "invalid_clock", _("A turn may last from 5 seconds to 30 days."))
    try:
        return rules_of(terms.game).settle(seats, terms.options)
    except BadSetup as error:
        raise Refusal(422, "invalid_setup" if terms.game in OFFERINGS else "unknown_game", str(error)) from None


def new_match(terms: Terms, seats: int, seed: str, now: datetime, by: User | None = None) -> Match:
    """A Match that is not yet saved."""
    return Match(
        options=settle_options(terms, seats),
        game=terms.game,
        rules=rules_of(terms.game).version,
        hosted=terms.hosted,
        commitment=commitment_to(seed) if terms.hosted else "",
        status=Status.PLAYING,
        rated=terms.rated,
        origin=terms.origin,
        listed=terms.listed,
        matches_at_once=terms.matches_at_once,
        per_turn=terms.per_turn,
        allows_rest=terms.allows_rest,
        allows_orders=terms.allows_orders,
        created_by=by,
        created_at=now,
        started_at=now,
    )


@transaction.atomic
def start_matches(
    terms: Terms,
    lineups: Sequence[Sequence[User]],
    now: datetime,
    by: User | None = None,
    deal_ids: list[str] | None = None,
) -> list[Match]:
    """Seat and deal a match for each line-up, asking nobody. Thousands take a handful of statements.

    Each has a seed of its own, unless `deal_ids` names a shared Deal for each line-up.
    """
    seeds = deals.seeds_to_play(deal_ids) if deal_ids else [new_seed() for _ in lineups]
    tables = []
    for index, (lineup, seed) in enumerate(zip(lineups, seeds, strict=True)):
        match = new_match(terms, len(lineup), seed, now, by)
        if deal_ids:
            match.deal_id = deal_ids[index]
        seats = [Seat(match=match, number=number, player=player) for number, player in enumerate(lineup)]
        tables.append((match, seats, seed))
    matches = Match.objects.bulk_create([match for match, _seats, _seed in tables], batch_size=1000)
    Seat.objects.bulk_create([seat for _match, seats, _seed in tables for seat in seats], batch_size=2000)
    if terms.hosted:
        deal(tables, now, terms.ends_at)
    return matches


def deal(tables: Sequence[tuple[Match, Sequence[Seat], str]], now: datetime, ends_at: datetime | None = None) -> None:
    """Each table is a saved match, its seats and its seed."""
    set_back = outages.set_back_by(now)  # every timer is about to be moved back by this, these included
    started = now.timestamp() + set_back
    limit = ends_at.timestamp() + set_back if ends_at else None
    dealt, resting = [], []
    for match, seats, seed in tables:
        in_play = _deal_one(match, seats, seed, started, limit)
        dealt.append(in_play)
        if deadlines.stops_for_rest(match.per_turn, match.allows_rest):
            resting.append(in_play)
    store.load_rests(resting)
    for in_play in resting:
        in_play.reset_deadlines()
    store.add(dealt)
    resolving.announce(dealt, now)
    if not all(in_play.position.to_move for in_play in dealt):
        hint("games.run_clocks")  # one is over as soon as it is dealt


def _deal_one(match: Match, seats: Sequence[Seat], seed: str, now: float, ends_at: float | None) -> MatchInPlay:
    game = rules_of(match.game, match.rules)
    seat_rows = []
    for seat in seats:
        assert seat.player is not None
        row = SeatRow(seat.pk, match.pk, seat.number, seat.player.pk, str(seat.player.kind))
        if ends_at is not None and row.kind != Kind.HOUSE and match.per_turn != deadlines.NO_TURN_CLOCK:
            row.bank = (ends_at - now) * deadlines.bank_share(game, len(seats))
        seat_rows.append(row)
    position, events = Position.deal(game, len(seats), match.options, SeededChance(seed))
    match_row = MatchRow(match.pk, seed, ends_at=ends_at)
    in_play = MatchInPlay(match_row, seat_rows, position, match.options, match.per_turn, rests={})
    in_play.begin(events, now)
    return in_play
