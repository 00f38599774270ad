"""Inviting a substitute, and handing them a place."""

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from foundation.refusals import Refusal
from tournaments import notice_sentences, notices
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.actions.entering import entries
from tournaments.director import forfeits, rounds, seeding
from tournaments.log import Intent
from tournaments.models import HOLDING, Act, ActKind, Entry, EntryStatus, RoundStatus, Status, Tournament
from tournaments.policy import access, admission, capacity, households
from tournaments.queries import prospects, snapshots


@organiser_act(
    kind=ActKind.INVITE_SUBSTITUTE,
    summary="Invite a player to stand by as a substitute",
    body_name="OnPlayer",
    wording=Wording(
        title=gettext_lazy("Invite a substitute"),
        explanation=gettext_lazy(
            "Once they accept, they wait for you to hand them a place. They do not join as a late entrant."
        ),
        button=gettext_lazy("Invite"),
        done=gettext_lazy("They are on the list."),
        unneeded=gettext_lazy("They were on the list already."),
        labels={"player": gettext_lazy("Player")},
    ),
)
def invite_substitute(tournament: Tournament, intent: Intent, act: Act, player: str) -> bool:
    """After the start. On accepting, the player waits to be brought in, even if the tournament takes late entries."""
    if tournament.status != Status.RUNNING:
        raise Refusal(409, "not_running", _("This tournament is not running."))
    invited = entries.player_for(tournament, player)
    own = tournament.entries.filter(player=invited).first()
    if own and (own.seed or own.status in (EntryStatus.DISQUALIFIED, EntryStatus.REPLACED)):
        raise Refusal(409, "already_entered", _("%(name)s has, or had, a place of their own.") % {"name": invited})
    if own and (own.status == EntryStatus.WAITING or (own.status == EntryStatus.INVITED and own.is_substitute)):
        return False
    if not intent.by.is_superuser:
        admission.check_kind(tournament, invited)
    households.check_only_entry(tournament, invited)
    status = EntryStatus.WAITING if access.needs_no_asking(intent.by, invited) else EntryStatus.INVITED
    if status == EntryStatus.INVITED:
        admission.check_takes_invitations(tournament, invited)
    values = {"status": status, "is_substitute": True, "entered_at": intent.now}
    tournament.entries.update_or_create(player=invited, defaults=values)
    if status == EntryStatus.INVITED:
        notices.invited_as_substitute(tournament, invited, intent.now)
    act.player = invited
    return True


@organiser_act(
    kind=ActKind.SUBSTITUTE,
    summary="Hand a place to another player",
    body_name="Substitution",
    needs_reason=True,
    adds_up=True,
    entry_statuses=(EntryStatus.ENTERED, EntryStatus.WITHDRAWN, EntryStatus.DISQUALIFIED),
    wording=Wording(
        title=gettext_lazy("Bring in a substitute"),
        explanation=gettext_lazy(
            "The substitute takes over the place, with its seed and results, from the next round. "
            "A match that is being played still counts for it, and may knock it out."
        ),
        button=gettext_lazy("Substitute"),
        done=gettext_lazy("The substitute has the place."),
        in_log=gettext_lazy("%(other)s takes the place of %(player)s."),
    ),
)
def substitute(tournament: Tournament, intent: Intent, act: Act, player: str, substitute: str) -> bool:
    """Hand a place, with its seed and results, to another player from the next round. Open tables are left as they are.

    Unless staff ask, the substitute must have accepted (and so be waiting), or be a house bot.
    """
    access.check_not_over(tournament)
    entry = entries.entry_named(tournament, player)
    joining = entries.player_for(tournament, substitute)
    if entry.status != EntryStatus.ENTERED and not (entry.seed and tournament.started_at):
        raise Refusal(409, "not_entered", _("%(name)s has no place to hand over.") % {"name": entry.player.username})
    if joining == entry.player:
        raise Refusal(422, "same_player", _("Choose two different players."))
    households.check_only_entry(tournament, joining, replacing=entry)
    _free_for_a_place(tournament, intent.by, joining)
    if tournament.started_at:
        _check_worth_taking(tournament, intent.by, entry)
    if entry.status != EntryStatus.ENTERED and not capacity.room_in(tournament):
        raise Refusal(409, "full", _("Others have filled the tournament since. Raise its capacity first."))
    act.player, act.other = entry.player, joining
    _hand_over(tournament, entry, act)
    notices.from_organiser(tournament, act.pk, notice_sentences.SUBSTITUTED, [joining.pk], intent.now)
    return True


def candidates(tournament: Tournament) -> list[str]:
    """The names of those who wait, and of late entrants who have no round or points yet."""
    free = Q(status=EntryStatus.WAITING)
    latest = tournament.rounds.latest_started()
    if latest and latest.stage == 0 and tournament.late_entry:
        entered = set(tournament.entries.entered().values_list("pk", flat=True))
        free |= Q(pk__in=entered.difference(latest.field), adjustments=None)
    return list(tournament.entries.filter(free).values_list("player__username", flat=True))


def _check_worth_taking(tournament: Tournament, by: User, entry: Entry) -> None:
    snapshot = snapshots.load(tournament)
    forfeits.check_not_at_table_with(tournament, by, entry.player)
    if not access.speaks_for(by, entry.player) and not by.is_superuser:
        own = access.own_entries(by, tournament).entered().values_list("pk", flat=True)
        if prospects.may_meet_next(snapshot, entry.pk, list(own)):
            raise access.OwnTable
    if not prospects.can_play_again(snapshot, entry.pk):
        detail = _("A substitute for %(name)s would never play: that place is out, or no round is left for it.")
        raise Refusal(409, "nothing_to_play", detail % {"name": entry.player.username})


def _free_for_a_place(tournament: Tournament, by: User, player: User) -> None:
    own = tournament.entries.filter(player=player).first()
    named = {"name": player.username}
    if own and (own.status in (EntryStatus.DISQUALIFIED, EntryStatus.REPLACED) or _has_a_place(tournament, own)):
        raise Refusal(409, "already_entered", _("%(name)s has, or had, a place of their own.") % named)
    if not access.needs_no_asking(by, player) and not (own and own.status in HOLDING):
        raise Refusal(403, "not_accepted", _("%(name)s has not agreed to play. Invite them first.") % named)
    if tournament.started_at:
        access.check_impartial(by, [player])  # the place comes with its points
    if not by.is_superuser:
        admission.check_kind(tournament, player)
    if own:
        own.delete()


def _has_a_place(tournament: Tournament, entry: Entry) -> bool:
    """Whether the entry has a place to keep. A late entrant with no round or points yet may give theirs up."""
    if tournament.is_coming:
        return entry.status == EntryStatus.ENTERED
    fields = tournament.rounds.exclude(status=RoundStatus.DRAFT).values_list("field", flat=True)
    return entry.seed is not None and (any(entry.pk in field for field in fields) or entry.adjustments.exists())


def _hand_over(tournament: Tournament, entry: Entry, act: Act) -> None:
    assert act.player is not None
    assert act.other is not None
    left_as = EntryStatus.DISQUALIFIED if entry.status == EntryStatus.DISQUALIFIED else EntryStatus.REPLACED
    entry.player, entry.status, entry.checked_in_at = act.other, EntryStatus.ENTERED, act.made_at
    if tournament.started_at:
        seeding.freeze_ratings(tournament, [entry], act.made_at)
    entry.removed = entry.banned = False
    entry.save()
    tournament.entries.create(player=act.player, status=left_as, entered_at=entry.entered_at)
    rounds.after_change(tournament, act.made_at)
