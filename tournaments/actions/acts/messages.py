"""What an organiser says to the entrants."""

from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from games.queries import match_state
from tournaments import log, notices
from tournaments.actions.entering import entries
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Tournament
from tournaments.policy import access, admission
from tournaments.queries import open_matches

LONGEST_ANNOUNCEMENT = 2_000


def announce(tournament: Tournament, intent: Intent, text: str) -> Act | None:
    """Tell every entrant. It also stands in the public log, as `details["text"]`."""
    text = text.strip()

    def deed(act: Act) -> bool:
        if not 0 < len(text) <= LONGEST_ANNOUNCEMENT:
            raise Refusal(422, "invalid_text", _("An announcement is 1 to 2,000 characters."))
        act.details = {"text": text}
        notices.from_organiser(tournament, act.pk, notices.MESSAGE, notices.entrants(tournament), intent.now, text=text)
        return True

    return log.perform(tournament, intent, ActKind.ANNOUNCE, deed, text)


def remind(tournament: Tournament, intent: Intent, player: str = "") -> Act | None:
    """Nudge one player, or all who are awaited: to move, to check in, or else to be there at the start."""

    def deed(act: Act) -> bool:
        access.check_not_over(tournament)
        template, awaited = _awaited(tournament, intent)
        if player:
            act.player = entries.entry_named(tournament, player).player
            awaited &= {act.player.pk}
        act.details = {"players": len(awaited)}
        notices.from_organiser(tournament, act.pk, template, awaited, intent.now)
        return bool(awaited)

    return log.perform(tournament, intent, ActKind.REMIND, deed, player)


def _awaited(tournament: Tournament, intent: Intent) -> tuple[str, set[int]]:
    if not tournament.is_coming:
        seats = match_state.awaited_seats().filter(match__in=open_matches.open_fixtures(tournament).values("match"))
        return notices.YOUR_MOVE, set(seats.values_list("player", flat=True))
    entered = tournament.entries.entered()
    if admission.is_checking_in(tournament, intent.now):
        return notices.CHECK_IN, set(entered.filter(checked_in_at=None).values_list("player", flat=True))
    return notices.STARTS_SOON, set(entered.values_list("player", flat=True))
