from typing import Any

from django.db import migrations, models
from django.db.models import Count, Q


def set_origins(apps: Any, schema_editor: Any) -> None:
    Match = apps.get_model("games", "Match")
    Match.objects.filter(friendly=False).update(origin="tournament")
    unrated = Match.objects.filter(friendly=True, rated=False)
    not_house_bots = Count("seats") - Count("seats", filter=Q(seats__player__kind="house"))
    alone = unrated.annotate(players=not_house_bots).filter(players=1)
    Match.objects.filter(pk__in=alone.values("pk")).update(origin="practice")


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="match",
            name="origin",
            field=models.CharField(
                choices=[("tournament", "Tournament"), ("friendly", "Friendly"), ("practice", "Practice")],
                default="friendly",
                max_length=12,
                verbose_name="origin",
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="listed",
            field=models.BooleanField(
                default=True, help_text="Anyone can find it while it waits for players.", verbose_name="listed"
            ),
        ),
        migrations.RunPython(set_origins),
        migrations.RemoveField(model_name="match", name="friendly"),
    ]
