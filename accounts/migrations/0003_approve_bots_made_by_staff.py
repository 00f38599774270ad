from django.apps.registry import Apps
from django.db import migrations


def approve(apps: Apps, schema_editor: object) -> None:
    """Only `slowplay token --bot` makes a bot that has no owner."""
    apps.get_model("accounts", "User").objects.filter(kind="bot", owner=None).update(is_approved_bot=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_approved_bots")]

    operations = [migrations.RunPython(approve, migrations.RunPython.noop)]
