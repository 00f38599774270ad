"""The outbox, and what is known of its readers: their choices and their browsers."""

from django.db import models

from accounts.models import User
from notifications.categories import Category


class QueuedNotice(models.Model):
    """One notice for one user or one bare address. It outlives its sending, so that its key is not queued again."""

    # Unchecked, so that an insert by the referee never waits for a lock on the user.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", db_index=False, db_constraint=False)
    address = models.EmailField(blank=True)
    language = models.CharField(max_length=8, blank=True)  # of a bare address
    key = models.TextField()
    category = models.CharField(max_length=20, choices=Category)
    template = models.TextField()
    fillings = models.TextField()  # see notifications.notice_text
    path = models.TextField()
    checked_by = models.TextField(blank=True)
    about = models.TextField(blank=True)
    deadline = models.DateTimeField(null=True)
    created_at = models.DateTimeField(db_index=True)
    # When each channel next looks at it; None once that channel is done.
    mail_at = models.DateTimeField(null=True)
    push_at = models.DateTimeField(null=True)
    mail_tries = models.PositiveSmallIntegerField(db_default=0)
    push_tries = models.PositiveSmallIntegerField(db_default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "key"], name="notice_once_a_user"),
            models.UniqueConstraint(
                fields=["address", "key"], condition=models.Q(user=None), name="notice_once_an_address"
            ),
        ]
        indexes = [
            models.Index(fields=["mail_at"], condition=models.Q(mail_at__isnull=False), name="notices_to_mail"),
            models.Index(fields=["push_at"], condition=models.Q(push_at__isnull=False), name="notices_to_push"),
        ]

    def __str__(self) -> str:
        return self.key


class Preferences(models.Model):
    """A user's choices, and when each channel last reached them. Made when first needed."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    mail_off = models.JSONField(default=list)  # categories
    push_off = models.JSONField(default=list)
    mail_sent_at = models.DateTimeField(null=True)
    push_sent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Notices of user {self.pk}"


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
    tries = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Letter {self.pk}"
