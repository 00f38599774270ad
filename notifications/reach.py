"""Whether a notice would reach a user, and what they can do if it would not."""

from enum import StrEnum

from notifications import preferences
from notifications.categories import Channel
from notifications.delivery.recipients import verified_addresses
from notifications.mail.transport import has_mail_server
from notifications.models import Subscription


class Cure(StrEnum):
    CONFIRM_ADDRESS = "confirm_address"  # or turn on push
    TURN_ON_PUSH = "turn_on_push"
    CHOOSE_IT = "choose_it"


def cure_for(user_id: int, category: str) -> Cure | None:
    """What the user must do to get notices of this category, or None if they already get them."""
    working = []
    if has_mail_server() and verified_addresses([user_id]):
        working.append(Channel.MAIL)
    if Subscription.objects.filter(user_id=user_id).exists():
        working.append(Channel.PUSH)
    if not working:
        return Cure.CONFIRM_ADDRESS if has_mail_server() else Cure.TURN_ON_PUSH
    wanted = preferences.wanted_by(user_id)
    if any(category in wanted[channel] for channel in working):
        return None
    return Cure.CHOOSE_IT
