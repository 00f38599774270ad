from datetime import UTC, datetime
from typing import Any

from django.db import migrations, models


def note_running_pauses(apps: Any, schema_editor: Any) -> None:
    """Until now only the match knew that its table was paused, and no pause had a timer."""
    database = schema_editor.connection.alias
    fixtures = apps.get_model("tournaments", "Fixture").objects.using(database)
    tables = apps.get_model("tournaments", "Table").objects.using(database)
    tournaments = apps.get_model("tournaments", "Tournament").objects.using(database)
    paused = fixtures.filter(match__live__paused_at__isnull=False)
    for table_id, seconds, tournament_paused_at in paused.values_list(
        "table", "match__live__paused_at", "round__tournament__paused_at"
    ):
        paused_at = datetime.fromtimestamp(seconds, UTC)
        if tournament_paused_at is None or seconds < tournament_paused_at.timestamp() - 1:
            tables.filter(pk=table_id).update(paused_at=paused_at)
    tournaments.filter(status="running").update(wake_at=datetime.now(UTC))


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0003_recurrences"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="extra_seconds",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="table",
            name="paused_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.RunPython(note_running_pauses, migrations.RunPython.noop),
    ]
