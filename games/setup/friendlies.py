"""Tables outside tournaments: practice, invitations, and open seats that anyone with the link may take."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import Kind, User
from accounts.players import house_bots, players_by_name
from foundation.http import long_poll
from foundation.refusals import Refusal
from games import signals, topics
from games.catalogue import LEVELS
from games.models import LiveMatch, Match, Origin, Seat, Status
from games.queries.match_state import match_with_id
from games.referee import closing, store
from games.rules.chance import new_seed
from games.setup import quotas, start
from games.setup.start import Terms

INVITATION_LASTS = timedelta(days=7)
MOST_AT_ONCE = 8  # matches at one table: enough for everyone to move first at the largest


def house_level(name: str) -> str | None:
    """The level that `house:LEVEL` asks for; None for any other name."""
    prefix, colon, level = name.partition(":")
    if prefix != "house" or not colon:
        return None
    if level not in LEVELS:
        detail = _("There is no house bot “%(name)s”; the levels are: %(levels)s.")
        raise Refusal(422, "unknown_player", detail % {"name": name[:40], "levels": ", ".join(LEVELS)})
    return level


def lineup_of(names: Sequence[str | None]) -> list[User | None]:
    """The player for each seat, or None for an open seat."""
    wanted = []
    house_seats = defaultdict(list)  # by level
    for number, name in enumerate(names):
        if name is None:
            continue
        if level := house_level(name):
            house_seats[level].append(number)
        else:
            wanted.append(name)
    players = players_by_name(wanted)
    lineup = [None if name is None else players.get(name) for name in names]
    named = {player.pk for player in lineup if player}
    for level, numbers in house_seats.items():
        for number, bot in zip(numbers, house_bots(level, len(numbers), besides=named), strict=True):
            lineup[number] = bot
    return lineup


@transaction.atomic
def open_table(host: User, terms: Terms, lineup: Sequence[User | None], now: datetime) -> Match:
    """Deal at once if nobody needs asking; otherwise the match waits for its guests."""
    players = [player for player in lineup if player]
    _check_lineup(host, players)
    blocks.check_may_invite(host, players)
    quotas.claim_tables(host, terms.matches_at_once)
    guests = [player for player in players if not _may_seat(host, player)]
    if not guests and len(players) == len(lineup):
        if not terms.rated and sum(player.kind != Kind.HOUSE for player in players) == 1:
            terms = replace(terms, origin=Origin.PRACTICE)
        [match] = start.start_matches(terms, [players], now, by=host)
        _start_other_matches(match, players, now)
        return match
    seed = new_seed()
    match = start.new_match(terms, len(lineup), seed, now, by=host)
    match.status, match.started_at = Status.WAITING, None
    match.save(force_insert=True)
    Seat.objects.bulk_create(
        Seat(match=match, number=number, player=player, accepted=player is not None and player not in guests)
        for number, player in enumerate(lineup)
    )
    LiveMatch.objects.create(match=match, seed=seed, wake_at=(now + INVITATION_LASTS).timestamp())
    signals.invited.send(Match, match=match, players=guests, now=now)
    return match


@transaction.atomic
def accept(match_id: str, player: User, now: datetime) -> Match:
    """Answer an invitation, or take the first open seat. The last to accept sets off the deal."""
    claims = store.claim_named([match_id])
    match = match_with_id(match_id)
    if not match.hosted:
        raise Refusal(409, "not_hosted", _("This match is played with real cards. Report its result instead."))
    seats = list(match.seats.select_related("player"))
    seat = next((seat for seat in seats if seat.player == player), None)
    if seat and seat.accepted and match.started_at:
        return match
    seat = seat or next((seat for seat in seats if seat.player is None), None)
    if seat is None:
        raise Refusal(403, "not_invited", _("You are not invited to this table, and it has no open seat."))
    _check_waiting(match)
    if seat.player is None:
        _check_not_blocked(player, match, seats)
        seat.was_open = True
    seat.player, seat.accepted = player, True
    seat.save()
    if all(seat.accepted for seat in seats):
        match.status, match.started_at = Status.PLAYING, now
        match.save()
        store.remove([match.pk])
        start.deal([(match, seats, claims[0].row.seed)], now)
        _start_other_matches(match, [seat.player for seat in seats if seat.player], now)
    else:
        _show_change(match)
    return match


@transaction.atomic
def leave(match_id: str, player: User) -> None:
    """Give back an open seat before the start. The table goes on waiting. Leaving twice is harmless."""
    store.claim_named([match_id])
    match = match_with_id(match_id)
    seat = match.seats.filter(player=player).first()
    if seat is None:
        return
    _check_waiting(match)
    if not seat.was_open:
        raise Refusal(409, "seat_reserved", _("This seat is kept for you, so leaving means calling the table off."))
    seat.player, seat.accepted, seat.was_open = None, False, False
    seat.save()
    _show_change(match)


@transaction.atomic
def decline(match_id: str, player: User, now: datetime) -> None:
    """Any of a waiting table's players, or its host, calls it off."""
    store.claim_named([match_id])
    match = match_with_id(match_id)
    if not (player.is_superuser or match.created_by_id == player.pk or match.seats.filter(player=player).exists()):
        raise Refusal(403, "not_invited", _("You are not invited to this table."))
    if match.started_at or not match.is_over:
        _check_waiting(match)
        closing.call_off([match.pk], now)
        match.called_off_by = player
        match.save(update_fields=["called_off_by"])
        signals.called_off.send(Match, match=match, now=now)


def end_invitations(by: User, blocked: User, now: datetime) -> None:
    """After a block, neither side stays at a waiting table that the other opened.

    An open seat is given back. An invitation is declined or withdrawn by the side that blocks.
    """
    ours, theirs = blocks.with_bots(by), blocks.with_bots(blocked)
    between = Q(match__created_by__in=ours, player__in=theirs) | Q(match__created_by__in=theirs, player__in=ours)
    seats = Seat.objects.filter(between, match__status=Status.WAITING).select_related("player", "match__created_by")
    for seat in seats.order_by("match"):
        host, guest = seat.match.created_by, seat.player
        assert host is not None
        assert guest is not None
        with suppress(Refusal):  # the match has just begun
            if seat.was_open:
                leave(seat.match_id, guest)
            else:
                decline(seat.match_id, host if host.pk in ours else guest, now)


def terms_of(match: Match) -> Terms:
    """The terms for another single match like this one."""
    return Terms(
        match.game, match.options, match.per_turn, match.rated, allows_rest=match.allows_rest, listed=match.listed
    )


def _start_other_matches(first: Match, players: list[User], now: datetime) -> None:
    """At a table of several matches at once. Each has a deal of its own, and the seats move on by one."""
    lineups = []
    for number in range(1, first.matches_at_once):
        shift = number % len(players)
        lineups.append(players[shift:] + players[:shift])
    if lineups:
        terms = replace(terms_of(first), origin=Origin(first.origin), matches_at_once=first.matches_at_once)
        others = start.start_matches(terms, lineups, now, by=first.created_by)
        Match.objects.filter(pk__in=[match.pk for match in others]).update(first_match=first)


def _show_change(match: Match) -> None:
    # Below zero, so that no version of the waiting table is also one of the match in play.
    LiveMatch.objects.filter(pk=match.pk).update(version=F("version") - 1)
    long_poll.wake([topics.of_match(match.pk)])


def _check_lineup(host: User, players: list[User]) -> None:
    for player in players:
        if players.count(player) > 1:
            raise Refusal(422, "seated_twice", _("%(name)s cannot take two seats.") % {"name": player.username})
    if not (host.is_superuser or any(host.pk in (player.pk, player.owner_id) for player in players)):
        raise Refusal(403, "not_seated", _("You, or a bot of yours, must take one of the seats."))


def _check_not_blocked(newcomer: User, match: Match, seats: list[Seat]) -> None:
    """Those at the table have no say in who takes an open seat, so their blocks decide."""
    company = [match.created_by, *(seat.player for seat in seats)]
    avoided = blocks.kept_apart([newcomer.owner_or_own_id])[newcomer.owner_or_own_id]
    if any(player and player.owner_or_own_id in avoided for player in company):
        detail = _("You cannot take this seat, because there is a block between you and someone at this table.")
        raise Refusal(403, "blocked", detail)


def _may_seat(host: User, player: User) -> bool:
    return bool(host.is_superuser) or player.kind == Kind.HOUSE or host.pk in (player.pk, player.owner_id)


def _check_waiting(match: Match) -> None:
    if match.status != Status.WAITING:
        detail = _("This match has already started.") if match.started_at else _("This table was called off.")
        raise Refusal(409, "not_waiting", detail)
