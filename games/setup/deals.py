"""Deals that several matches share. These two functions make sure that a published seed is never in play."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from games.models import Deal, LiveMatch


def seeds_to_play(deal_ids: list[str]) -> list[str]:
    """Call it in the transaction that starts the matches."""
    deals = _locked(deal_ids)
    if any(deal.published for deal in deals.values()):
        raise Refusal(409, "deal_published", _("This deal has been published, so it can no longer be played."))
    return [deals[deal_id].seed for deal_id in deal_ids]


@transaction.atomic
def publish(deal_ids: Iterable[str]) -> None:
    """Open the seeds, records and replays of these deals to everyone. End their matches first."""
    locked = list(_locked(deal_ids))
    if LiveMatch.objects.filter(match__deal__in=locked).exists():
        raise Refusal(409, "deal_in_play", _("This deal is still being played, so it cannot be published."))
    Deal.objects.filter(pk__in=locked).update(published=True)


def _locked(deal_ids: Iterable[str]) -> dict[str, Deal]:
    deals = Deal.objects.filter(pk__in=set(deal_ids)).order_by("pk").select_for_update(no_key=True)
    return {deal.pk: deal for deal in deals}
