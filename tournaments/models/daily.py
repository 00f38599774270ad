"""The switch that turns the daily deal on and off."""

from django.db import models


class DailySwitch(models.Model):
    """Whether the site offers the daily deal. There is at most one row, and with none it is on."""

    is_on = models.BooleanField()

    def __str__(self) -> str:
        return "The daily deal is on" if self.is_on else "The daily deal is off"
