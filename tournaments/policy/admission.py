"""Whether a player may enter a tournament now, and with what status. Nothing here writes."""

from datetime import datetime

from allauth.account.models import EmailAddress
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import blocks, guests
from accounts.models import HUMAN_KINDS, Kind, User
from foundation.refusals import Refusal
from ratings.queries.current import current_ratings
from tournaments.models import HOLDING, Admits, Entry, EntryStatus, Invitation, RoundStatus, Status, Tournament
from tournaments.policy import access, capacity, households


class TakesNoMore(Refusal):
    def __init__(self) -> None:
        super().__init__(409, "registration_closed", _("This tournament has started and takes no more players."))


class NoHouseBots(Refusal):
    def __init__(self) -> None:
        super().__init__(422, "in_person", _("House bots cannot play in an event in person."))


def obstacle(tournament: Tournament, by: User, player: User, now: datetime, code: str = "") -> Refusal | None:
    """Why `entries.enter` would refuse, for a page to say instead of offering a button."""
    entry = tournament.entries.filter(player=player).first()
    if entry and entry.status in HOLDING:
        return None
    try:
        status_for(tournament, by, player, now, entry, invited=invitation_for(tournament, player, code) is not None)
    except Refusal as refusal:
        return refusal
    return None


def obstacle_for_strangers(tournament: Tournament, now: datetime, *, invited: bool) -> Refusal | None:
    """Why signing up would not get a visitor in."""
    try:
        access.check_not_over(tournament)
        if not invited:
            if not takes_players(tournament, now):
                raise TakesNoMore
            _check_open(tournament, now, known=False)
    except Refusal as refusal:
        return refusal
    return None


def invitations_to(tournament: Tournament, player: User) -> QuerySet[Invitation]:
    """The unused ones that were mailed to an address which the player has confirmed."""
    confirmed = EmailAddress.objects.filter(user=player, verified=True).values("email")
    return tournament.invitations.filter(used_by=None, email__in=confirmed)


def invitation_for(tournament: Tournament, player: User, code: str) -> Invitation | None:
    by_code = tournament.invitations.filter(used_by=None, code=code if code.isprintable() else "")
    return (by_code | invitations_to(tournament, player)).first()


def invited_address(tournament: Tournament, code: str) -> str:
    """Where an invitation that can still be used was mailed; empty if there is none."""
    if tournament.is_over or not code.isprintable():
        return ""
    return tournament.invitations.filter(used_by=None, code=code).values_list("email", flat=True).first() or ""


def status_for(
    tournament: Tournament, by: User, player: User, now: datetime, entry: Entry | None, *, invited: bool
) -> EntryStatus:
    """The status that entering would give, if there is room. An invitation waives opening times and rating bounds."""
    access.check_not_over(tournament)
    if entry and entry.status in (EntryStatus.DISQUALIFIED, EntryStatus.REPLACED):
        detail = _("%(name)s was disqualified or replaced, and cannot enter again.")
        raise Refusal(409, "barred", detail % {"name": player.username})
    if entry and needs_asking_back(tournament, entry) and not access.may_manage(by, tournament):
        detail = _("After being withdrawn by the organiser, a player needs a new invitation to come back.")
        raise Refusal(403, "invitation_only", detail)
    if entry and entry.seed and not tournament.is_coming:
        _check_return(tournament, by, player, entry)
        return EntryStatus.ENTERED
    if not by.is_superuser:
        check_kind(tournament, player)
    if not access.needs_no_asking(by, player):
        check_takes_invitations(tournament, player)
        return EntryStatus.INVITED
    households.check_only_entry(tournament, player)
    if entry and entry.is_substitute and entry.status == EntryStatus.INVITED:
        return EntryStatus.WAITING
    invited = invited or access.may_manage(by, tournament) or bool(entry and entry.status == EntryStatus.INVITED)
    if not invited:
        _check_open(tournament, now, known=entry is not None)
        _check_rating(tournament, player, now)
    return _newcomers_status(tournament, by, invited, now)


def check_takes_invitations(tournament: Tournament, player: User) -> None:
    if player.owner_or_own_id in blocks.blockers_of(tournament.organiser):
        raise blocks.Unwelcome(player)


def needs_asking_back(tournament: Tournament, entry: Entry) -> bool:
    return tournament.invitation_only and entry.was_removed


def takes_players(tournament: Tournament, now: datetime | None = None) -> bool:
    """Until the start, or with late entry while the first stage has a round left that could seat a newcomer."""
    if tournament.status != Status.RUNNING or not tournament.late_entry:
        return tournament.is_coming
    first, latest = tournament.stage_settings[0], tournament.rounds.latest_started()
    if latest and first.is_duplicate:
        is_running = latest.stage == 0 and latest.status == RoundStatus.RUNNING
        return is_running and (now is None or latest.has_time_left(now))
    return latest is None or (latest.stage == 0 and latest.number != first.rounds)


def admits_kind(tournament: Tournament, player: User) -> bool:
    own_kind = Admits.PEOPLE if player.kind in HUMAN_KINDS else Admits.BOTS
    return tournament.admits in (Admits.ALL, own_kind)


def check_mode(tournament: Tournament, player: User) -> None:
    """Refuse a house bot in person, and a guest online. This applies to staff's requests too."""
    if player.kind == Kind.HOUSE and tournament.in_person:
        raise NoHouseBots
    if player.kind == Kind.GUEST:
        check_takes_guests(tournament)
        if guests.organiser_of(player) != tournament.organiser:
            raise Refusal(422, "unknown_player", _("%(name)s is another organiser's guest.") % {"name": player})


def check_takes_guests(tournament: Tournament) -> None:
    if not tournament.in_person:
        raise Refusal(422, "online_event", _("A guest can play only in an event in person."))


def check_kind(tournament: Tournament, player: User) -> None:
    if admits_kind(tournament, player):
        return
    if tournament.admits == Admits.PEOPLE:
        raise Refusal(403, "people_only", _("This tournament is for people only."))
    raise Refusal(403, "bots_only", _("This tournament is for bots only."))


def is_checking_in(tournament: Tournament, now: datetime) -> bool:
    opens_at = tournament.check_in_opens_at
    return tournament.status == Status.REGISTRATION and opens_at is not None and opens_at <= now


def check_check_in(tournament: Tournament, now: datetime) -> None:
    if not tournament.check_in:
        raise Refusal(409, "no_check_in", _("This tournament asks for no check-in."))
    if not tournament.is_coming:
        raise Refusal(409, "check_in_closed", _("Check-in has closed."))
    if not is_checking_in(tournament, now):
        detail = _("Check-in has not opened yet.")
        raise Refusal(409, "check_in_not_open", detail, opens_at=tournament.check_in_opens_at)


def _check_open(tournament: Tournament, now: datetime, *, known: bool) -> None:
    if tournament.status == Status.DRAFT or (tournament.is_coming and now < (tournament.opens_at or now)):
        raise Refusal(409, "registration_not_open", _("Entries have not opened yet."), opens_at=tournament.opens_at)
    if tournament.is_coming and tournament.closes_at and tournament.closes_at <= now:
        raise Refusal(409, "registration_closed", _("Entries have closed."))
    if tournament.invitation_only and not known:
        raise Refusal(403, "invitation_only", _("This tournament is by invitation only."))


def _check_rating(tournament: Tournament, player: User, now: datetime) -> None:
    least, most = tournament.min_rating, tournament.max_rating
    if least is None and most is None:
        return
    rating = round(current_ratings(tournament.game, [player.pk], now)[player.pk].rating)
    if least is not None and rating < least:
        detail = _("A rating of %(rating)d is below this tournament's lowest, %(bound)d.")
        raise Refusal(403, "rating_out_of_bounds", detail % {"rating": rating, "bound": least})
    if most is not None and rating > most:
        detail = _("A rating of %(rating)d is above this tournament's highest, %(bound)d.")
        raise Refusal(403, "rating_out_of_bounds", detail % {"rating": rating, "bound": most})


def _newcomers_status(tournament: Tournament, by: User, invited: bool, now: datetime) -> EntryStatus:
    if takes_players(tournament, now):
        return EntryStatus.ENTERED
    if invited and not access.may_manage(by, tournament):
        return EntryStatus.WAITING  # as a reserve, whom the organiser may bring in as a substitute
    raise TakesNoMore


def _check_return(tournament: Tournament, by: User, player: User, entry: Entry) -> None:
    if not access.needs_no_asking(by, player):
        raise Refusal(403, "not_accepted", _("A player who withdrew must come back by their own choice."))
    latest = tournament.rounds.latest_started()
    if latest is not None:
        knocked_out = tournament.stage_settings[latest.stage].is_bracket and entry.pk in latest.absent
        if knocked_out or (latest.stage > 0 and entry.pk not in latest.field):
            raise Refusal(409, "too_late", _("The tournament has gone on too far for a return."))
    if not capacity.room_in(tournament):
        raise Refusal(409, "full", _("The tournament is full."))
