"""Entering, inviting, checking in and withdrawing. Each is harmless when repeated."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import blocks, guests, names
from accounts.models import Kind, User
from accounts.players import house_bots, player_named
from foundation.refusals import Refusal
from games.models import LiveSeat, Seat
from games.models import Status as MatchStatus
from games.setup.friendlies import house_level
from tournaments import log, notice_sentences, notices
from tournaments.director import forfeits, places, rounds
from tournaments.locking import changing, lock, saving
from tournaments.log import Intent
from tournaments.models import HOLDING, Act, ActKind, Entry, EntryStatus, Invitation, Tournament
from tournaments.models.entries import Entries
from tournaments.policy import access, admission, situations


def entries_of(tournament: Tournament, viewer: access.Viewer) -> Entries:
    """In order of entry. Who is merely invited is known only to the managers and to that player."""
    entries = tournament.entries.select_related("player")
    if access.may_manage(viewer, tournament):
        return entries
    return entries.exclude(status=EntryStatus.INVITED) | entries.filter(player=viewer.pk if viewer else None)


def entry_named(tournament: Tournament, name: str) -> Entry:
    found = tournament.entries.select_related("player").filter(player__folded_name=names.fold(name.replace("\0", "?")))
    if (entry := found.first()) is None:
        raise Refusal(404, "not_entered", _("“%(name)s” is not in this tournament.") % {"name": name[:40]})
    return entry


def player_for(tournament: Tournament, name: str) -> User:
    """The account or guest so named, or for `house:LEVEL` a house bot that is not yet in the tournament."""
    player = _player_named(tournament, name)
    admission.check_mode(tournament, player)
    return player


def _player_named(tournament: Tournament, name: str) -> User:
    if level := house_level(name):
        taken = tournament.entries.filter(player__house_level=level).values_list("player", flat=True)
        return house_bots(level, 1, besides=set(taken))[0]
    guest = User.objects.named(name).filter(kind=Kind.GUEST, is_active=True).first()
    return guest or player_named(name)


def enter(tournament: Tournament, intent: Intent, name: str = "", *, invitation: str = "") -> tuple[Entry, bool]:
    """Enter oneself, or the named player. Gives the entry, whose status tells what came of it, and whether it is new.

    Anyone may name a bot of their own. Staff enter anyone; an organiser enters house bots, and invites anyone else.
    Entering accepts an invitation, and brings back a player who withdrew. `invitation` is the code from a mail.
    """
    by, reason = intent.by, log.checked_reason(intent)
    with changing(tournament, intent.now):
        if house_level(name):
            access.check_manager(by, tournament)
            if earlier := _entered_with(tournament, intent):
                return earlier, False
        player = player_for(tournament, name) if name else by
        if not access.speaks_for(by, player):
            access.check_manager(by, tournament)
        entry = tournament.entries.select_related("player").filter(player=player).first()
        asked = access.needs_no_asking(by, player)
        if entry and (entry.status in HOLDING or (entry.status == EntryStatus.INVITED and not asked)):
            return entry, False
        situations.check(tournament, intent.situation)
        if (
            entry
            and entry.seed
            and not asked
            and tournament.started_at
            and admission.needs_asking_back(tournament, entry)
        ):
            _ask_back(tournament, intent, entry)
            return entry, True
        entry = _admit(tournament, intent, player, entry, invitation)
        if not access.speaks_for(by, player):
            kind = ActKind.ENTER if asked else ActKind.INVITE
            log.record(tournament, kind, intent.now, by=by, reason=reason, player=player, key=intent.key)
        return entry, True


def enter_guest(tournament: Tournament, intent: Intent, name: str) -> tuple[Entry, bool]:
    """Enter the organiser's guest of that name, who is made if need be. One who has an account by now is invited."""
    access.check_manager(intent.by, tournament)
    with changing(tournament, intent.now):
        admission.check_takes_guests(tournament)
        return enter(tournament, intent, guests.find_or_add(tournament.organiser, name).username)


def enter_all(tournament: Tournament, intent: Intent, player_names: Sequence[str]) -> bool:
    """As `enter`: all of them or, on a refusal, none. Says whether any is new."""
    any_is_new = False
    with changing(tournament, intent.now):
        for place, name in enumerate(player_names):
            _entry, is_new = enter(tournament, replace(intent, key=intent.key and f"{intent.key}/{place}"), name)
            any_is_new |= is_new
    return any_is_new


def check_in(tournament: Tournament, intent: Intent, name: str = "") -> Entry:
    """Confirm that one will play, or that a bot of one's own will. A manager may do it for any entrant."""
    with changing(tournament, intent.now):
        entry = _entry_for(tournament, intent.by, name)
        if entry.status not in HOLDING:
            raise Refusal(409, "not_entered", _("Enter the tournament before checking in."))
        if entry.checked_in_at is None:
            admission.check_check_in(tournament, intent.now)
            entry.checked_in_at = intent.now
            entry.save(update_fields=["checked_in_at"])
            _log_if_managed(tournament, intent, ActKind.CHECK_IN, entry)
        return entry


def withdraw(tournament: Tournament, intent: Intent, name: str = "") -> Entry:
    """Leave, or decline an invitation, for oneself or a bot of one's own; a manager may withdraw anyone.

    Open seats are forfeited and results so far stand. Rounds that are missed score nothing.
    """
    with changing(tournament, intent.now):
        entry = _entry_for(tournament, intent.by, name)
        if entry.status == EntryStatus.REPLACED:
            _leave_last_table(tournament, intent, entry)
        if entry.status not in (*HOLDING, EntryStatus.INVITED):
            return entry
        access.check_not_over(tournament)
        situations.check(tournament, intent.situation, entry)
        by_manager = not access.speaks_for(intent.by, entry.player)
        if by_manager:
            admission.invitations_to(tournament, entry.player).delete()
        if entry.status == EntryStatus.INVITED:  # a kept row would show who was invited, and still let them in
            tournament.entries.filter(pk=entry.pk).delete()
            entry.status = EntryStatus.WITHDRAWN
            return entry
        forfeits.check_not_at_table_with(tournament, intent.by, entry.player)
        if act := _log_if_managed(tournament, intent, ActKind.WITHDRAW, entry):
            template = notice_sentences.WITHDRAWN_BECAUSE if act.reason else notice_sentences.WITHDRAWN
            notices.from_organiser(tournament, act.pk, template, [entry.player_id], intent.now, reason=act.reason)
        places.take_away(tournament, entry, EntryStatus.WITHDRAWN, intent.now, removed=by_manager)
        return entry


@transaction.atomic
def decline_invitations_from(organiser: User, player: User, now: datetime) -> None:
    """Decline all that wait for the player or their bots, whether they went to the account or to its address."""
    accounts = blocks.with_bots(player)
    for tournament in Tournament.objects.filter(organiser=organiser, finished_at=None).order_by("pk"):
        invited = tournament.entries.filter(player__in=accounts, status=EntryStatus.INVITED)
        mailed = admission.invitations_to(tournament, player)
        if invited.exists() or mailed.exists():
            lock(tournament)  # not `changing`, which would deal a large round in the caller's transaction
            with saving(tournament, now):
                invited.delete()
                mailed.delete()


def _leave_last_table(tournament: Tournament, intent: Intent, entry: Entry) -> None:
    """A replaced player has no place to give up, but the round may still await them."""
    seats = Seat.objects.filter(player=entry.player, forfeit="", match__status=MatchStatus.PLAYING)
    leaving = LiveSeat.objects.filter(player=entry.player, left_at__isnull=False).values("match")
    if seats.filter(match__fixture__round__tournament=tournament).exclude(match__in=leaving).exists():
        forfeits.check_not_at_table_with(tournament, intent.by, entry.player)
        _log_if_managed(tournament, intent, ActKind.WITHDRAW, entry)
        forfeits.forfeit_seats(tournament, [entry.player], intent.now)


def _admit(tournament: Tournament, intent: Intent, player: User, entry: Entry | None, code: str) -> Entry:
    by, now = intent.by, intent.now
    invitation = admission.invitation_for(tournament, player, code)
    status = admission.status_for(tournament, by, player, now, entry, invited=invitation is not None)
    if invitation:
        _use_invitation(tournament, invitation, player, now)
    if entry and entry.seed and not tournament.is_coming:
        return _bring_back(tournament, entry, now)
    [entry] = places.give(tournament, [player], status, now)
    if access.speaks_for(by, player) and admission.is_checking_in(tournament, now):
        entry.checked_in_at = now
        entry.save(update_fields=["checked_in_at"])
    return entry


def _use_invitation(tournament: Tournament, invitation: Invitation, player: User, now: datetime) -> None:
    """When a bot uses the link, its owner stays invited, now by their account."""
    owner = player.owner
    tournament.invitations.filter(pk=invitation.pk).update(used_by=owner or player)
    if owner and admission.admits_kind(tournament, owner):
        tournament.entries.get_or_create(player=owner, defaults={"status": EntryStatus.INVITED, "entered_at": now})


def _ask_back(tournament: Tournament, intent: Intent, entry: Entry) -> None:
    """Invite a withdrawn player back. They keep their seed and results, and stay withdrawn until they accept."""
    access.check_not_over(tournament)
    admission.check_takes_invitations(tournament, entry.player)
    entry.removed = False
    entry.save(update_fields=["removed"])
    if act := _log_if_managed(tournament, intent, ActKind.INVITE, entry):
        notices.from_organiser(tournament, act.pk, notice_sentences.ASKED_BACK, [entry.player_id], intent.now)


def _bring_back(tournament: Tournament, entry: Entry, now: datetime) -> Entry:
    entry.status, entry.removed = EntryStatus.ENTERED, False
    entry.save(update_fields=["status", "removed"])
    rounds.after_change(tournament, now)
    return entry


def _entered_with(tournament: Tournament, intent: Intent) -> Entry | None:
    """The entry that an earlier request with this key made.

    `house:LEVEL` means another bot each time, so only the key shows that a request is a repeat.
    """
    act = log.act_with_key(tournament, intent.key, intent.now)
    if act is None or act.kind != ActKind.ENTER:
        return None
    return tournament.entries.filter(player=act.player_id).first()


def _entry_for(tournament: Tournament, by: User, name: str) -> Entry:
    named = User.objects.named(name.replace("\0", "?")).first() if name else by
    if named is None or not access.speaks_for(by, named):
        access.check_manager(by, tournament)
    return entry_named(tournament, name or by.username)


def _log_if_managed(tournament: Tournament, intent: Intent, kind: ActKind, entry: Entry) -> Act | None:
    if access.speaks_for(intent.by, entry.player):
        return None
    reason = log.checked_reason(intent)
    return log.record(tournament, kind, intent.now, by=intent.by, reason=reason, player=entry.player)
