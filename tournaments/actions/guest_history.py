"""Handing a guest's history to another guest or to an account, and removing a guest."""

from contextlib import ExitStack
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import guests
from accounts.lifecycle.closing import close_account
from accounts.models import GuestName, Kind, User
from accounts.names import display_name
from foundation.refusals import Refusal
from games.models import Match, Seat
from ratings.import_export.merging import hand_over_results
from tournaments import locking, log
from tournaments.chat_news import seasons as season_news
from tournaments.director import forfeits, places, rounds
from tournaments.models import Act, ActKind, Entry, EntryStatus, Status, Table, Tournament
from tournaments.policy import access


def guest_to_manage(user: User, guest_id: int) -> User:
    access.check_organiser(user)
    if guest := guests.managed_by(user).filter(pk=guest_id).first():
        return guest
    raise guests.no_such_guest()


def name_with_code(code: str) -> GuestName:
    """Its `player` is an account if the link has been used."""
    known = (
        code.isprintable() and GuestName.objects.select_related("player", "organiser").filter(claim_code=code).first()
    )
    if not known:
        raise Refusal(404, "not_found", _("This link no longer works. Ask the organiser for a new one."))
    return known


def claim(code: str, account: User, now: datetime) -> None:
    """The link's guest becomes this account. Claiming twice is harmless."""
    known = name_with_code(code)
    if known.player == account:
        return
    if known.player.kind != Kind.GUEST:
        raise Refusal(409, "already_claimed", _("This link has already been used."))
    if account.kind != Kind.PERSON:
        raise Refusal(403, "forbidden", _("Only a person can claim a guest's results."))
    in_play = known.player.entries.filter(tournament__finished_at=None, tournament__started_at__isnull=False)
    if account == known.organiser and in_play.exists():
        access.check_impartial(account, [account])  # the place would come with its points
    _hand_over(known.player, account, account, now)


def merge(guest: User, heir: User, by: User, now: datetime) -> None:
    """Merge two guests of one organiser. `heir` keeps its name, and either name finds it from now on."""
    if guest == heir:
        raise Refusal(422, "same_player", _("Choose two different players."))
    if heir.kind != Kind.GUEST or guests.organiser_of(guest) != guests.organiser_of(heir):
        raise Refusal(422, "not_a_guest", _("Only two guests of the same organiser can be merged."))
    _hand_over(guest, heir, by, now)


def remove(guest: User, by: User, now: datetime) -> None:
    """Remove a guest as an account is closed: the name goes, open seats are forfeited, and old results stay."""
    for tournament in Tournament.objects.filter(entries__player=guest, status=Status.RUNNING):
        forfeits.check_not_at_table_with(tournament, by, guest)
    close_account(guest, now)


def _hand_over(guest: User, heir: User, by: User, now: datetime) -> None:
    with transaction.atomic(), ExitStack() as saves:
        tournaments = list(Tournament.objects.filter(entries__player=guest).order_by("pk"))
        for tournament in tournaments:
            _lock_between_rounds(tournament)
            saves.enter_context(locking.saving(tournament, now))
        if not _still_to_do(guest, heir, tournaments):
            return
        _check_never_met(guest, heir)
        for tournament in tournaments:
            _take_over_entry(tournament, guest, heir, by, now)
        hand_over_results(guest, heir)
        Seat.objects.filter(player=guest).update(player=heir)
        Act.objects.filter(player=guest).update(player=heir)
        Act.objects.filter(other=guest).update(other=heir)
        season_news.note_handover(guest, heir)
        heir.titles.add(*guest.titles.all())
        guest.titles.clear()
        guest.known_as.update(player=heir)
        close_account(guest, now)


def _lock_between_rounds(tournament: Tournament) -> None:
    """`locking.changing` would complete a large round, which is too slow for this one transaction."""
    locking.lock(tournament)
    if locking.has_pending_round(tournament):
        detail = _("A round is being drawn in one of this guest's events. Try again in a minute.")
        raise Refusal(409, "situation_changed", detail)


def _still_to_do(guest: User, heir: User, locked: list[Tournament]) -> bool:
    """Takes the lock on the organiser's guests. False if the same request has just been carried out."""
    known = guest.known_as.select_related("organiser").first()
    if known is None:
        return False
    guests.lock_guests(known.organiser)
    known = GuestName.objects.filter(pk=known.pk).select_related("organiser").first()
    if known and known.player_id == heir.pk:
        return False
    if known is None or known.player_id != guest.pk or not User.objects.filter(pk=heir.pk, is_active=True).exists():
        raise guests.no_such_guest()
    if guest.entries.exclude(tournament__in=locked).exists():
        raise Refusal(409, "situation_changed", _("This guest has just been entered in an event. Try again."))
    return True


def _check_never_met(guest: User, heir: User) -> None:
    if Match.objects.filter(seats__player=guest).filter(seats__player=heir).exists():
        detail = _("%(first)s and %(second)s have sat at one table, so they cannot be the same person.")
        raise Refusal(409, "both_played", detail % _both(guest, heir))


def _take_over_entry(tournament: Tournament, guest: User, heir: User, by: User, now: datetime) -> None:
    """If both are on the list, the entry that has played is kept, or else the one that holds a place."""
    entry = tournament.entries.get(player=guest)
    if other := tournament.entries.filter(player=heir).first():
        if _took_part(entry) and _took_part(other):
            detail = _("%(first)s and %(second)s both took part in “%(event)s”, so they cannot be the same person.")
            raise Refusal(409, "both_played", detail % {**_both(guest, heir), "event": tournament.name})
        if _took_part(other) or (other.status == EntryStatus.ENTERED and not _took_part(entry)):
            entry.delete()
            _fill_the_gap(tournament, now)
            return
        other.delete()
    entry.player = heir
    entry.save(update_fields=["player"])
    for table in Table.objects.filter(round__tournament=tournament):
        if guest.pk in table.players:
            table.players = [heir.pk if player == guest.pk else player for player in table.players]
            table.save(update_fields=["players"])
    if _took_part(entry):
        log.record(tournament, ActKind.MERGE, now, by=by, player=heir)


def _took_part(entry: Entry) -> bool:
    has_started = entry.tournament.started_at is not None
    return has_started and (entry.seed is not None or entry.status in (EntryStatus.REPLACED, EntryStatus.DISQUALIFIED))


def _fill_the_gap(tournament: Tournament, now: datetime) -> None:
    if tournament.is_coming:
        places.promote(tournament, now)
        rounds.after_change(tournament, now)


def _both(guest: User, heir: User) -> dict[str, str]:
    return {"first": display_name(guest.username), "second": display_name(heir.username)}
