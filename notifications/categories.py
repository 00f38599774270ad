"""The kinds of notice. A person chooses, for each, whether it comes by mail, by push, both or neither."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Category(models.TextChoices):
    """Most pressing first, which is their order in a message."""

    DEADLINE_NEAR = "deadline_near", _("A deadline is near")
    YOUR_TURN = "your_turn", _("It is your turn")
    ROUND_STARTED = "round_started", _("A round has started")
    INVITATION = "invitation", _("You are invited")
    ORGANISER_MESSAGE = "organiser_message", _("A message from an organiser")
    EVENT_NEWS = "event_news", _("News of your tournament")
    EVENT_OVER = "event_over", _("A tournament is over")
    MATCH_OVER = "match_over", _("A friendly match is over")
    SITE_NEWS = "site_news", _("News of the site")

    @property
    def is_about_a_turn(self) -> bool:
        return self in (Category.DEADLINE_NEAR, Category.YOUR_TURN)


class Channel(models.TextChoices):
    MAIL = "mail", _("Email")
    PUSH = "push", _("Push")


CHAT = "chat"  # the channel of deliveries to chat services. It is not a Channel, since no person chooses it


class ChatService(models.TextChoices):
    DISCORD = "discord", "Discord"
    SLACK = "slack", "Slack"
    TELEGRAM = "telegram", "Telegram"
    LINE = "line", "LINE"
    JSON = "json", _("Signed JSON")
