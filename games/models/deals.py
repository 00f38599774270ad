from django.db import models

from foundation.ids import LENGTH, new_id
from games.rules.chance import new_seed


class Deal(models.Model):
    """A seed that several matches share. It holds secrets, so the admin does not register it.

    Most matches have a seed of their own, and no Deal. See `MatchQuerySet.published` for who may know what, and when.
    """

    id = models.CharField(primary_key=True, max_length=LENGTH, default=new_id, editable=False)
    seed = models.CharField(max_length=64, default=new_seed)
    bot_seed = models.CharField(max_length=64, default=new_seed)  # the house bots' own chance; never published
    published = models.BooleanField(default=False)  # set by games.setup.deals.publish

    def __str__(self) -> str:
        return f"Deal {self.pk}"
