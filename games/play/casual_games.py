"""Casual games with real cards. A member logs one, and it counts once every member named has confirmed it.

Until then it is a waiting, unlisted table: any of its players can call it off, and it lapses like an invitation.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from accounts import blocks, guests
from accounts.models import HUMAN_KINDS, Kind, User
from accounts.players import player_named
from foundation import idempotency
from foundation.http import long_poll
from foundation.refusals import Refusal
from games import signals, topics
from games.models import LiveMatch, Match, Seat, Status
from games.play import reports, result_sheets
from games.play.result_sheets import Sheet
from games.referee import store
from games.setup import quotas, start
from games.setup.friendlies import INVITATION_LASTS


def log_game(
    host: User,
    game: str,
    names: Sequence[str],
    ranks: Sequence[int] | None,
    scores: Sequence[int] | None,
    now: datetime,
    *,
    rated: bool = True,
    key: str = "",
) -> tuple[Match, bool]:
    """The match, and whether it is new. An organiser may also name their own guests."""
    terms = start.Terms(game, rated=rated, listed=False, hosted=False)
    start.settle_options(terms, len(names))
    sheet = result_sheets.checked_sheet(game, len(names), ranks, scores)
    receipt = idempotency.Key(["casual game", host.pk, key, game, list(names), list(sheet), rated]) if key else None
    return idempotency.once(receipt, Match.objects.all(), lambda: _open(host, terms, names, sheet, now), now)


@transaction.atomic
def confirm(match_id: str, player: User, now: datetime, sheet: Sheet | None = None) -> None:
    """Agree to the result as it was logged. With a `sheet`, only if it is that result."""
    store.claim_named([match_id])
    match = result_sheets.locked_sheet(match_id)
    seat = reports.check_seated(match, player)
    if not match.friendly:
        raise Refusal(409, "not_casual", _("This match is played with real cards. Report its result instead."))
    if match.started_at is None and match.is_over:
        raise Refusal(409, "not_waiting", _("This table was called off."))
    report = match.reports.earliest("pk")
    logged = Sheet(report.ranks, report.scores)
    if sheet and not sheet.agrees_with(logged):
        detail = _("That is not the result that was logged. Decline this game, and log it again.")
        raise Refusal(409, "different_result", detail)
    if seat.accepted:
        return
    seat.accepted = True
    seat.save(update_fields=["accepted"])
    if match.seats.filter(accepted=False).exists():
        LiveMatch.objects.filter(pk=match_id).update(version=F("version") - 1)
        long_poll.wake([topics.of_match(match_id)])
        return
    store.remove([match_id])
    Match.objects.filter(pk=match_id).update(status=Status.PLAYING, started_at=match.created_at)
    result_sheets.enter_result(match_id, logged.ranks, logged.scores, now)


def _open(host: User, terms: start.Terms, names: Sequence[str], sheet: Sheet, now: datetime) -> Match:
    players = [_player_named(host, name) for name in names]
    _check_players(host, players)
    blocks.check_may_invite(host, players)
    quotas.claim_tables(host, 1)
    match = start.new_match(terms, len(players), "", now, by=host)
    match.status, match.started_at = Status.WAITING, None
    match.save(force_insert=True)
    asked = [player for player in players if player.kind == Kind.PERSON and player != host]
    for number, player in enumerate(players):
        Seat.objects.create(match=match, number=number, player=player, accepted=player not in asked)
    match.reports.create(by=host, ranks=sheet.ranks, scores=sheet.scores, made_at=now)
    LiveMatch.objects.create(match=match, seed="", wake_at=(now + INVITATION_LASTS).timestamp())
    signals.invited.send(Match, match=match, players=asked, now=now)
    return match


def _player_named(host: User, name: str) -> User:
    """An account of that name comes before a guest."""
    named = User.objects.named(name).filter(is_active=True).first() if name.isprintable() else None
    if named and (named.kind != Kind.GUEST or guests.organiser_of(named) == host):
        return named
    known = guests.find(host, name)
    return known if known and known.is_active else player_named(name.replace("\0", "?"))


def _check_players(host: User, players: list[User]) -> None:
    for player in players:
        if player.kind not in HUMAN_KINDS:
            raise Refusal(422, "people_only", _("%(name)s is a bot, and cannot hold real cards.") % {"name": player})
        if players.count(player) > 1:
            raise Refusal(422, "seated_twice", _("%(name)s cannot take two seats.") % {"name": player.username})
    if host not in players:
        raise Refusal(403, "not_seated", _("You can log only a game that you played in."))
    if sum(player.kind == Kind.PERSON for player in players) < 2:
        raise Refusal(422, "nobody_to_confirm", _("Name at least one other member, who can confirm the result."))
