"""Accounts, their tokens, blocks and bans, and who may sign up."""

import secrets
from typing import ClassVar, Self

from django.contrib.auth import models as auth
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names
from foundation.jobs.due import Timed


class Kind(models.TextChoices):
    PERSON = "person", _("person")
    BOT = "bot", _("bot")
    HOUSE = "house", _("house bot")
    GUEST = "guest", _("guest")  # a person with no account, who plays only with real cards


HUMAN_KINDS = (Kind.PERSON, Kind.GUEST)


class UserManager(auth.UserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        return self.filter(folded_name=names.fold(name))


class User(auth.AbstractBaseUser, auth.PermissionsMixin):
    """A person, a guest, an outside bot or a house bot. The site's staff are the superusers."""

    username = models.CharField(_("user name"), max_length=names.LONGEST_STORED, unique=True)
    folded_name = names.FoldedNameField(unique=True, editable=False)
    email = models.EmailField(_("email address"), blank=True)
    kind = models.CharField(_("kind"), max_length=8, choices=Kind, default=Kind.PERSON)
    owner = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="bots", verbose_name=_("owner")
    )
    house_level = models.CharField(max_length=8, blank=True, editable=False)

    is_active = models.BooleanField(_("active"), default=True, help_text=_("Off for banned and closed accounts."))
    is_staff = models.BooleanField(default=False, help_text="Grants nothing: administrators are superusers.")
    is_organiser = models.BooleanField(
        _("organiser"), default=False, help_text=_("May create tournaments and manage their own.")
    )
    is_approved_bot = models.BooleanField(
        _("approved bot"),
        default=False,
        db_default=False,
        help_text=_("Every match that the queue makes among approved bots counts for ratings."),
    )
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)

    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    language = models.CharField(_("language"), max_length=8, blank=True)
    quiet_from = models.TimeField(_("quiet hours begin"), null=True, blank=True)
    quiet_until = models.TimeField(_("quiet hours end"), null=True, blank=True)
    away_from = models.DateTimeField(null=True, blank=True, editable=False)
    away_until = models.DateTimeField(null=True, blank=True, editable=False)
    earlier_vacations = models.JSONField(default=list, blank=True, editable=False)  # pairs of ISO times
    closed_at = models.DateTimeField(null=True, blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")
        indexes = [models.Index(fields=["house_level"], condition=~models.Q(house_level=""), name="house_bots")]

    @classmethod
    def normalize_username(cls, username: str) -> str:
        # Django's NFKC would split the Thai vowel am in two.
        return names.tidy(username)

    @property
    def can_organise(self) -> bool:
        return self.is_active and (self.is_superuser or self.is_organiser)

    @property
    def owner_or_own_id(self) -> int:
        """The same for a person and all their bots."""
        return self.owner_id or self.pk


def new_claim_code() -> str:
    return secrets.token_urlsafe(18)


class GuestName(models.Model):
    """A name by which an organiser knows a guest. After a merge or a claim, it leads to whoever has the results."""

    organiser = models.ForeignKey(User, models.CASCADE, related_name="guest_names", db_index=False)
    folded_name = models.TextField()
    player = models.ForeignKey(User, models.CASCADE, related_name="known_as")
    claim_code = models.CharField(max_length=24, unique=True, default=new_claim_code, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organiser", "folded_name"], name="one_guest_a_name")]

    def __str__(self) -> str:
        return f"Guest name {self.pk}"


class Token(models.Model):
    """Only the digest is kept: the token itself is shown once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=60, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or f"Token {self.pk}"


class Block(models.Model):
    """It covers the bots of both sides, so neither side is ever a bot that has an owner."""

    by = models.ForeignKey(User, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    made_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["by", "blocked"], name="one_block_a_pair")]

    def __str__(self) -> str:
        return f"Block {self.pk}"


LONGEST_REASON = 500


class Bans(models.QuerySet["Ban"]):
    def in_force(self) -> Self:
        return self.filter(lifted_at=None)

    def shutting_out(self, user: User) -> "Ban | None":
        """The account's own ban or its owner's, whichever lasts longer."""
        bans = self.in_force().filter(user__in=[user.pk, user.owner_or_own_id])
        return bans.order_by(models.F("ends_at").desc(nulls_first=True)).first()


class Ban(Timed):
    """Why, and for how long, an account and its bots are shut out. `User.is_active` is what shuts them out."""

    user = models.ForeignKey(User, models.CASCADE, related_name="bans")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    reason = models.CharField(max_length=LONGEST_REASON, blank=True)
    made_at = models.DateTimeField(null=True)  # release 1.0.0 kept no date, author or reason
    ends_at = models.DateTimeField(null=True)
    lifted_at = models.DateTimeField(null=True)  # when it ran out, was lifted, or was replaced by another

    objects = Bans.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user"], condition=models.Q(lifted_at=None), name="one_ban_in_force")
        ]

    def __str__(self) -> str:
        return f"Ban {self.pk}"


class Admission(models.Model):
    """Who may make an account. There is at most one row; with none, the defaults hold."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    sign_up_open = models.BooleanField(
        _("anyone may sign up"), default=True, help_text=_("People who already have an account can always sign in.")
    )
    first_admin_digest = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("sign-up")

    def __str__(self) -> str:
        return str(_("Sign-up is open") if self.sign_up_open else _("Sign-up is closed"))
