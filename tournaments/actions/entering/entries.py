"""Entering, inviting, checking in and withdrawing. Each is harmless when repeated."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import User
from accounts.players import house_bots, player_named
from foundation.refusals import Refusal
from games.setup.friendlies import house_level
from tournaments import log
from tournaments.director import forfeits, places, rounds
from tournaments.locking import changing
from tournaments.log import Intent
from tournaments.models import HOLDING, ActKind, Entry, EntryStatus, Tournament
from tournaments.models.entries import Entries
from tournaments.policy import access, admission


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
    """The account so named, or for `house:LEVEL` a house bot that is not yet in the tournament."""
    if level := house_level(name):
        taken = tournament.entries.filter(player__house_level=level).values_list("player", flat=True)
        return house_bots(level, 1, besides=set(taken))[0]
    return player_named(name)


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
        entry = _admit(tournament, intent, player, entry, invitation)
        if not access.speaks_for(by, player):
            kind = ActKind.ENTER if asked else ActKind.INVITE
            log.record(tournament, kind, intent.now, by=by, reason=reason, player=player, key=intent.key)
        return entry, True


@transaction.atomic
def enter_all(tournament: Tournament, intent: Intent, player_names: Sequence[str]) -> bool:
    """As `enter`: all of them or, on a refusal, none. Says whether any is new."""
    made = [
        enter(tournament, replace(intent, key=intent.key and f"{intent.key}/{place}"), name)
        for place, name in enumerate(player_names)
    ]
    return any(is_new for _entry, is_new in made)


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
        if entry.status not in (*HOLDING, EntryStatus.INVITED):
            return entry
        access.check_not_over(tournament)
        if entry.status == EntryStatus.INVITED:  # no trace is left: it would show who was asked, and still let them in
            tournament.entries.filter(pk=entry.pk).delete()
            entry.status = EntryStatus.WITHDRAWN
            return entry
        forfeits.check_not_at_table_with(tournament, intent.by, entry.player)
        _log_if_managed(tournament, intent, ActKind.WITHDRAW, entry)
        places.take_away(tournament, entry, EntryStatus.WITHDRAWN, intent.now)
        return entry


def _admit(tournament: Tournament, intent: Intent, player: User, entry: Entry | None, code: str) -> Entry:
    by, now = intent.by, intent.now
    invitation = admission.invitation_for(tournament, player, code)
    status = admission.status_for(tournament, by, player, now, entry, invited=invitation is not None)
    if invitation:
        tournament.invitations.filter(pk=invitation.pk).update(used_by=player)
    if entry and entry.seed and not tournament.is_coming:
        return _bring_back(tournament, entry, now)
    [entry] = places.give(tournament, [player], status, now)
    if access.speaks_for(by, player) and admission.is_checking_in(tournament, now):
        entry.checked_in_at = now
        entry.save(update_fields=["checked_in_at"])
    return entry


def _bring_back(tournament: Tournament, entry: Entry, now: datetime) -> Entry:
    entry.status = EntryStatus.ENTERED
    entry.save(update_fields=["status"])
    rounds.after_change(tournament, now)
    return entry


def _entered_with(tournament: Tournament, intent: Intent) -> Entry | None:
    """`house:LEVEL` means another bot each time, so only a key can tell a repeat."""
    act = log.act_with_key(tournament, intent.key, intent.now)
    if act is None or act.kind != ActKind.ENTER:
        return None
    return tournament.entries.filter(player=act.player_id).first()


def _entry_for(tournament: Tournament, by: User, name: str) -> Entry:
    named = User.objects.named(name.replace("\0", "?")).first() if name else by
    if named is None or not access.speaks_for(by, named):
        access.check_manager(by, tournament)
    return entry_named(tournament, name or by.username)


def _log_if_managed(tournament: Tournament, intent: Intent, kind: ActKind, entry: Entry) -> None:
    if not access.speaks_for(intent.by, entry.player):
        log.record(tournament, kind, intent.now, by=intent.by, reason=log.checked_reason(intent), player=entry.player)
