"""What an organiser says to the entrants."""

from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Kind
from foundation.refusals import Refusal
from games.models import Seat
from games.queries import match_state
from tournaments import notice_sentences, notices
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.actions.entering import entries
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Tournament
from tournaments.policy import access, admission
from tournaments.queries import open_matches

LONGEST_ANNOUNCEMENT = 2_000


@organiser_act(
    kind=ActKind.ANNOUNCE,
    summary="Tell every entrant",
    body_name="Announcement",
    adds_up=True,
    identity=lambda tournament, intent, text: (text.strip(),),
    offered=lambda tournament: True,
    wording=Wording(
        title=gettext_lazy("Make an announcement"),
        explanation=gettext_lazy("Every entrant is told, and it stands in the public log."),
        button=gettext_lazy("Send"),
        done=gettext_lazy("The announcement is on its way."),
    ),
)
def announce(tournament: Tournament, intent: Intent, act: Act, text: str) -> bool:
    """Tell every entrant. It also stands in the public log, as `details["text"]`."""
    text = text.strip()
    if not 0 < len(text) <= LONGEST_ANNOUNCEMENT:
        raise Refusal(422, "invalid_text", _("An announcement is 1 to 2,000 characters."))
    act.details = {"text": text}
    notices.from_organiser(
        tournament, act.pk, notice_sentences.MESSAGE, notices.entrants(tournament), intent.now, text=text
    )
    return True


@organiser_act(
    kind=ActKind.REMIND,
    summary="Remind those who are awaited",
    body_name="Reminder",
    adds_up=True,
    offered=lambda tournament: not tournament.is_over,
    wording=Wording(
        title=gettext_lazy("Send a reminder"),
        explanation=gettext_lazy(
            "It goes to those who have yet to move or to check in. Before that, it tells entrants of the start."
        ),
        explanation_in_person=gettext_lazy(
            "It goes to members who have yet to report a result or to check in. Before that, it tells them of the "
            "start. Guests get no notices."
        ),
        button=gettext_lazy("Send"),
        done=gettext_lazy("The reminder is on its way."),
        unneeded=gettext_lazy("Nobody needed reminding."),
        labels={"player": gettext_lazy("To")},
    ),
)
def remind(tournament: Tournament, intent: Intent, act: Act, player: str = "") -> bool:
    """Nudge one player, or all who are awaited: to move, to check in, or else to be there at the start."""
    access.check_not_over(tournament)
    template, awaited = _awaited(tournament, intent)
    if player:
        act.player = entries.entry_named(tournament, player).player
        awaited &= {act.player.pk}
    act.details = {"players": len(awaited)}
    notices.from_organiser(tournament, act.pk, template, awaited, intent.now)
    return bool(awaited)


def _awaited(tournament: Tournament, intent: Intent) -> tuple[str, set[int]]:
    if tournament.in_person and not tournament.is_coming:
        open_seats = Seat.objects.filter(match__in=open_matches.open_fixtures(tournament).values("match"), forfeit="")
        silent = open_seats.filter(player__kind=Kind.PERSON).exclude(match__reports__by=F("player"))
        return notice_sentences.YOUR_RESULT, {player for player in silent.values_list("player", flat=True) if player}
    if not tournament.is_coming:
        seats = match_state.awaited_seats().filter(match__in=open_matches.open_fixtures(tournament).values("match"))
        return notice_sentences.YOUR_MOVE, set(seats.values_list("player", flat=True))
    entered = tournament.entries.entered()
    if admission.is_checking_in(tournament, intent.now):
        return notice_sentences.CHECK_IN, set(entered.filter(checked_in_at=None).values_list("player", flat=True))
    return notice_sentences.STARTS_SOON, set(entered.values_list("player", flat=True))
