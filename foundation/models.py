from django.db import models
from django.utils.translation import gettext_lazy as _

DEFAULT_SITE_NAME = "Slowplay"


class Receipt(models.Model):
    """What a request made, so that a repeat of it makes nothing. See foundation.idempotency."""

    digest = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=64, blank=True)
    made_id = models.TextField()
    expires_at = models.DateTimeField(null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"Receipt for {self.made_id}"


class SiteIdentity(models.Model):
    """There is at most one row; with none, the defaults hold. Read it through foundation.this_site."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(
        _("name"), max_length=40, default=DEFAULT_SITE_NAME, help_text=_("Shown on every page and in every email.")
    )
    welcome = models.TextField(
        _("welcome"),
        max_length=1000,
        blank=True,
        help_text=_("Visitors and newcomers read it on the home page. Web addresses become links."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("name and welcome")

    def __str__(self) -> str:
        return self.name
