from django.apps.registry import Apps
from django.db import migrations


def record(apps: Apps, schema_editor: object) -> None:
    """A bot that is shut out with its owner needs no ban of its own: it comes back when the owner does."""
    User, Ban = apps.get_model("accounts", "User"), apps.get_model("accounts", "Ban")
    banned = User.objects.filter(is_active=False, closed_at=None).exclude(owner__is_active=False)
    Ban.objects.bulk_create([Ban(user_id=user_id) for user_id in banned.values_list("pk", flat=True)], batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_bans")]

    operations = [migrations.RunPython(record, migrations.RunPython.noop)]
