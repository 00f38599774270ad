"""Talk at the table: set phrases, and who has muted them."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models.matches import Match


class SetPhrase(models.TextChoices):
    """None may hold a card, a number or advice."""

    GOOD_LUCK = "good_luck", _("Good luck")
    WELL_PLAYED = "well_played", _("Well played")
    OUCH = "ouch", _("Ouch")
    HA_HA = "ha_ha", _("Ha ha")
    THANKS = "thanks", _("Thanks")
    BACK_TONIGHT = "back_tonight", _("Back tonight")
    GOOD_GAME = "good_game", _("Good game")
    SO_CLOSE = "so_close", _("So close")

    @property
    def emoji(self) -> str:
        return _EMOJI[self]


_EMOJI = {
    SetPhrase.GOOD_LUCK: "😃",
    SetPhrase.WELL_PLAYED: "😎",
    SetPhrase.OUCH: "😣",
    SetPhrase.HA_HA: "😄",
    SetPhrase.THANKS: "😊",
    SetPhrase.BACK_TONIGHT: "😴",
    SetPhrase.GOOD_GAME: "😁",
    SetPhrase.SO_CLOSE: "😅",
}


class Remark(models.Model):
    # Unchecked, so that a remark takes no lock on a match that the referee is closing.
    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_constraint=False)
    player = models.ForeignKey(User, models.CASCADE, related_name="+")
    phrase = models.CharField(max_length=20)  # a SetPhrase
    turn = models.PositiveIntegerField(null=True)  # None: said after the match
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Remark {self.pk} at {self.match_id}"

    @property
    def set_phrase(self) -> SetPhrase:
        return SetPhrase(self.phrase)


class TalkMute(models.Model):
    """The player neither reads nor makes remarks, at any table."""

    player = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"Talk muted by {self.pk}"
