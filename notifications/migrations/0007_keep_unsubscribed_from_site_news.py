from typing import Any

from django.db import migrations

EARLIER_CATEGORIES = {
    "deadline_near",
    "your_turn",
    "round_started",
    "invitation",
    "organiser_message",
    "event_news",
    "event_over",
    "match_over",
}


def keep_unsubscribed(apps: Any, schema_editor: Any) -> None:
    """Whoever turned a whole channel off must not get the new category on it."""
    rows = apps.get_model("notifications", "ChannelPreferences").objects.using(schema_editor.connection.alias)
    for pk, turned_off in list(rows.values_list("pk", "turned_off")):
        if set(turned_off) == EARLIER_CATEGORIES:
            rows.filter(pk=pk).update(turned_off=[*turned_off, "site_news"])


class Migration(migrations.Migration):

    dependencies = [
        ('notifications', '0006_announcements'),
    ]

    operations = [
        migrations.RunPython(keep_unsubscribed, migrations.RunPython.noop),
    ]
