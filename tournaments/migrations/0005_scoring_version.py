from typing import Any

from django.db import migrations, models


def keep_the_scoring_of_started_events(apps: Any, schema_editor: Any) -> None:
    apps.get_model("tournaments", "Tournament").objects.exclude(started_at=None).update(scoring_version=1)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_pauses_of_single_tables")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="scoring_version",
            field=models.PositiveSmallIntegerField(default=2, editable=False),
        ),
        migrations.RunPython(keep_the_scoring_of_started_events, migrations.RunPython.noop),
    ]
