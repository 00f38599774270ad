"""Playing again with the same players, on the same terms."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Ending, Match
from games.queries.match_state import match_with_id
from games.setup import friendlies


@transaction.atomic
def rematch(match_id: str, player: User, now: datetime) -> Match:
    """Invite the table again with the seats moved on by one, or accept if one of them has asked already."""
    match = match_with_id(match_id)
    # Players who ask at the same moment must end up at one table.
    Match.objects.filter(pk=match_id, finished_at__isnull=False).select_for_update(no_key=True).first()
    lineup = [seat.player for seat in match.seats.select_related("player")]
    if player not in lineup:
        raise Refusal(403, "not_seated", _("You have no seat in this match."))
    if not match.hosted:
        raise Refusal(409, "no_rematch", _("This match is played with real cards."))
    if not (match.friendly and match.is_over and match.started_at):
        raise Refusal(409, "no_rematch", _("Only a friendly match that has been played can have a rematch."))
    if offered := match.rematches.exclude(ending=Ending.CALLED_OFF).first():
        return friendlies.accept(offered.pk, player, now)
    if not all(other and other.is_active for other in lineup):
        raise Refusal(409, "no_rematch", _("One of the players has left the site."))
    again = friendlies.open_table(player, friendlies.terms_of(match), [*lineup[1:], lineup[0]], now)
    again.rematch_of = match
    again.save(update_fields=["rematch_of"])
    return again


def latest_offer(match: Match) -> Match | None:
    """The rematch, whether it is waiting, in play, over or called off."""
    return match.rematches.select_related("created_by", "called_off_by").order_by("created_at").last()
