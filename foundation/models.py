from django.db import models


class Receipt(models.Model):
    """What a request made, so that a repeat of it makes nothing. See foundation.idempotency."""

    digest = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=64, blank=True)
    made_id = models.TextField()
    expires_at = models.DateTimeField(null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"Receipt for {self.made_id}"
