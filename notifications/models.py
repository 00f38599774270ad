"""The outbox, and what is known of its readers: people, their browsers, and chat channels."""

from datetime import datetime

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.jobs.due import Timed
from notifications.categories import Category, ChatService


class QueuedNotice(models.Model):
    """One notice for one user or one bare address. It is kept once sent, so that its key is not queued again.

    A chat channel's notice has only a key, and is deleted once sent. See notifications.chat.queue.
    """

    # Unchecked, so that an insert by the referee never waits for a lock on the user.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", db_index=False, db_constraint=False)
    address = models.EmailField(blank=True)
    chat = models.ForeignKey("Chat", models.CASCADE, null=True, related_name="+", db_index=False)
    language = models.CharField(max_length=8, blank=True)  # of a bare address
    key = models.TextField()
    category = models.CharField(max_length=20, choices=Category)
    template = models.TextField()
    fillings = models.TextField()  # see notifications.notice_text
    path = models.TextField()
    checked_by = models.TextField(blank=True)
    about = models.TextField(blank=True)
    deadline = models.DateTimeField(null=True)
    act_by = models.DateTimeField(null=True)
    created_at = models.DateTimeField(db_index=True)
    is_new = models.BooleanField(db_default=True)  # until a worker has made its deliveries

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "key"], name="notice_once_a_user"),
            models.UniqueConstraint(
                fields=["address", "key"], condition=models.Q(user=None), name="notice_once_an_address"
            ),
        ]
        indexes = [models.Index(fields=["created_at"], condition=models.Q(is_new=True), name="new_notices")]

    def __str__(self) -> str:
        return self.key

    @property
    def needed_by(self) -> datetime | None:
        """When the reader must have acted on it, if there is such a time."""
        return min(filter(None, [self.act_by, self.deadline]), default=None)


class Delivery(models.Model):
    """A notice that has yet to leave by one channel. Deleted once it is sent or dropped."""

    notice = models.ForeignKey(QueuedNotice, models.CASCADE, related_name="deliveries", db_index=False)
    channel = models.CharField(max_length=20)  # a Channel, or CHAT
    send_at = models.DateTimeField()
    is_held = models.BooleanField(default=False)  # by quiet hours, or by the pause between messages
    failures = models.PositiveSmallIntegerField(default=0)
    problem = models.TextField(blank=True)  # why the last try failed, for staff

    class Meta:
        constraints = [models.UniqueConstraint(fields=["notice", "channel"], name="one_delivery_a_channel")]
        indexes = [models.Index(fields=["channel", "send_at"], name="deliveries_by_time")]

    def __str__(self) -> str:
        return f"Notice {self.notice_id} by {self.channel}"


class Preferences(models.Model):
    """A user's settings that apply to every channel. Made when first needed."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    browser_language = models.CharField(max_length=8, blank=True)  # used if the user has chosen no language

    def __str__(self) -> str:
        return f"Notices of user {self.pk}"


class ChannelPreferences(models.Model):
    """A user's choices for one channel, and when it last reached them. Made when first needed."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    channel = models.CharField(max_length=20)  # a Channel
    turned_off = models.JSONField(default=list)  # categories
    last_sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "channel"], name="one_choice_a_channel")]

    def __str__(self) -> str:
        return f"Notices of user {self.user_id} by {self.channel}"


class UnsubscribedAddress(models.Model):
    """An address without an account that wants no more notices. Only its digest is kept."""

    digest = models.CharField(primary_key=True, max_length=64)

    def __str__(self) -> str:
        return self.digest


class Subscription(models.Model):
    """A browser that takes a user's push messages."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    created_at = models.DateTimeField()
    retry_at = models.DateTimeField(null=True)  # from its service's Retry-After

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class PushKey(models.Model):
    """The one VAPID key of the site. Browsers tie their subscriptions to it, so it lives with them."""

    pem = models.TextField()

    def __str__(self) -> str:
        return "VAPID key"


class Letter(models.Model):
    """A finished mail, such as a password reset, that waits for the mail server. Deleted once sent."""

    sender = models.TextField()
    recipients = models.JSONField()
    content = models.BinaryField()
    created_at = models.DateTimeField()
    send_at = models.DateTimeField(db_index=True)
    failures = models.PositiveSmallIntegerField(default=0)
    problem = models.TextField(blank=True)  # why the last try failed, for staff

    class Meta:
        verbose_name = verbose_name_plural = _("outgoing mail")

    def __str__(self) -> str:
        return f"Letter {self.pk}"


class Chat(Timed):
    """A club's channel on a chat service. `wake_at` is when to look for news next, and None while it is off."""

    name = models.CharField(_("name"), max_length=60, help_text=_("Only staff see it."))
    service = models.CharField(_("service"), max_length=10, choices=ChatService)
    # Both are secrets: no page, log or error may show them.
    address = models.TextField(editable=False)
    token = models.TextField(editable=False, blank=True)
    organiser = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")  # None: all events
    language = models.CharField(_("language"), max_length=8, choices=settings.LANGUAGES, default="en")
    is_on = models.BooleanField(_("send news"), default=True)
    refusal = models.TextField(editable=False, blank=True)  # the service's answer that stopped it, until staff act
    retry_at = models.DateTimeField(editable=False, null=True)  # from its service's Retry-After
    created_at = models.DateTimeField(editable=False)

    class Meta:
        verbose_name = _("chat channel")
        verbose_name_plural = _("chat channels")

    def __str__(self) -> str:
        return self.name


class ChatMemory(models.Model):
    """What a channel last heard about one subject. See notifications.chat.news."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="memories", db_index=False)
    subject = models.TextField()
    state = models.TextField()
    heard_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "subject"], name="one_memory_a_subject")]

    def __str__(self) -> str:
        return self.subject


class ChatMessage(models.Model):
    """A line of a channel's delivery log. It keeps no text, so that it names no player."""

    id = models.UUIDField(primary_key=True)  # the same at every try
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="log")
    contents = models.JSONField()  # a kind and a title for each piece of news
    tried_at = models.DateTimeField()
    tries = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)  # of the last try; empty once it is delivered

    def __str__(self) -> str:
        return f"Message {self.pk}"


class Announcement(models.Model):
    """What staff tell all members. See notifications.announcements."""

    text = models.TextField(_("announcement"), max_length=1000)
    made_at = models.DateTimeField()
    last_member_id = models.BigIntegerField(default=0)  # notices are queued for members up to this one
    is_queued = models.BooleanField(default=False)  # for all of them

    class Meta:
        verbose_name = _("announcement")
        verbose_name_plural = _("announcements")

    def __str__(self) -> str:
        return f"Announcement {self.pk}"
