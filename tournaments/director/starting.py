"""Starts a tournament exactly once: on time, or when the organiser asks."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Kind
from accounts.players import house_bots
from foundation.ids import new_id
from foundation.refusals import Refusal
from games.catalogue import rules_of
from tournaments import log, notices
from tournaments.director import drawing, duplicate, editions, places, round_limits, rounds, seeding
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Ending, EntryStatus, Status, Tournament
from tournaments.policy import access, admission


class TooFewPlayers(Refusal):
    def __init__(self, players: int, needed: int, ending: Ending) -> None:
        detail = _("The tournament needs %(needed)d players to start, and has %(players)d.")
        if ending == Ending.NO_CHECK_IN:
            detail = _("The tournament needs %(needed)d players to start, and %(players)d have checked in.")
        super().__init__(409, "too_few_players", detail % {"needed": needed, "players": players})
        self.ending = ending


def start(tournament: Tournament, intent: Intent) -> Act | None:
    """Start now rather than at `starts_at`, and deal round 1. With too few players it refuses and changes nothing."""

    def deed(act: Act) -> bool:
        if tournament.status == Status.CANCELLED:
            access.check_not_over(tournament)
        if not tournament.is_coming:
            return False
        _begin(tournament, intent.now)
        return True

    drawing.prepare_first_round(tournament)
    return log.perform(tournament, intent, ActKind.START, deed)


def start_on_time(tournament: Tournament, now: datetime) -> None:
    """Start the tournament, or cancel it if too few came. The caller holds its lock."""
    try:
        with transaction.atomic():
            log.record(tournament, ActKind.START, now)
            _begin(tournament, now)
    except TooFewPlayers as refusal:
        log.record(tournament, ActKind.CANCEL, now, details={"ending": refusal.ending.code})
        call_off(tournament, refusal.ending, "", now)


def call_off(tournament: Tournament, ending: Ending, note: str, now: datetime) -> None:
    tournament.status, tournament.ending, tournament.ending_note = Status.CANCELLED, ending, note
    tournament.finished_at, tournament.paused_at = now, None
    duplicate.publish_deals(tournament)
    notices.cancelled(tournament, now)
    editions.schedule_next(tournament, now)
    tournament.invitations.all().delete()


def _begin(tournament: Tournament, now: datetime) -> None:
    rounds.drop_closed_accounts(tournament, now)
    willing = tournament.entries.holding().count()
    _settle_field(tournament, now)
    entries = list(tournament.entries.entered())
    needed = tournament.min_players
    if not tournament.stage_settings[0].is_duplicate:  # where house bots take the other seats
        needed = max(needed, rules_of(tournament.game).min_seats)
    if len(entries) < needed:
        enough_had_entered = willing > 0 and max(willing, tournament.fill_to or 0) >= needed
        raise TooFewPlayers(len(entries), needed, Ending.NO_CHECK_IN if enough_had_entered else Ending.TOO_FEW_CAME)
    tournament.status, tournament.private = Status.RUNNING, False
    tournament.started_at, tournament.draw_seed = now, new_id()
    tournament.save()
    tournament.entries.exclude(status=EntryStatus.ENTERED).update(seed=None)
    seeding.freeze_ratings(tournament, entries, now)
    seeding.store(seeding.in_seed_order(tournament, entries))
    round_limits.promise_end(tournament, len(entries), now)
    rounds.advance(tournament, now)
    editions.schedule_next(tournament, now)


def _settle_field(tournament: Tournament, now: datetime) -> None:
    entered = tournament.entries.entered()
    # Nobody is dropped for missing a check-in that never opened, as after an early start.
    checked = admission.is_checking_in(tournament, now) and tournament.check_in_announced
    if checked:
        missing = entered.filter(checked_in_at=None).exclude(player__kind=Kind.HOUSE)
        notices.missed_check_in(tournament, [entry.player for entry in missing.select_related("player")], now)
        missing.update(status=EntryStatus.MISSED)
    _keep_to_capacity(tournament, now)
    places.promote(tournament, now, only_checked_in=checked)
    count = entered.count()
    if count and (wanted := (tournament.fill_to or 0) - count) > 0:
        taken = set(tournament.entries.values_list("player", flat=True))
        places.give(tournament, house_bots(tournament.fill_level, wanted, besides=taken), EntryStatus.ENTERED, now)


def _keep_to_capacity(tournament: Tournament, now: datetime) -> None:
    """Release 1.0.0 let the capacity be lowered below the field. Those who entered last go on the waiting list."""
    if not tournament.capacity:
        return
    extra = list(tournament.entries.entered().select_related("player")[tournament.capacity :])
    if extra:
        tournament.entries.filter(pk__in=[entry.pk for entry in extra]).update(status=EntryStatus.WAITING)
        notices.over_capacity(tournament, [entry.player for entry in extra], now)
