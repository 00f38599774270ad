"""What the players of a match with real cards say of its result."""

from django.db import models

from accounts.models import User
from games.models.matches import Match


class Report(models.Model):
    """The latest result that one player, or a manager, has sent."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="reports", db_index=False)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    ranks = models.JSONField()
    scores = models.JSONField(null=True)  # None: only places were given
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["made_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["match", "by"], name="one_report_a_player")]

    def __str__(self) -> str:
        return f"Report on {self.match_id}"


class Dispute(models.Model):
    """A player objects to a result that stands. A ruling settles it, and so does upholding the result."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="disputes", db_index=False)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=500, blank=True)
    made_at = models.DateTimeField()
    settled_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["made_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["match", "by"], name="one_dispute_a_player")]

    def __str__(self) -> str:
        return f"Dispute of {self.match_id}"
