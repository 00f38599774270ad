from typing import Any

from django.db import migrations


def write_receipts(apps: Any, schema_editor: Any) -> None:
    Match, Receipt = apps.get_model("games", "Match"), apps.get_model("foundation", "Receipt")
    database = schema_editor.connection.alias
    keyed = Match.objects.using(database).exclude(request_digest="").values_list("pk", "request_digest")
    receipts = [Receipt(digest=digest, made_id=match_id) for match_id, digest in keyed]
    Receipt.objects.using(database).bulk_create(receipts, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("foundation", "0001_receipts"), ("games", "0003_rematches_and_leaving")]

    operations = [
        migrations.RunPython(write_receipts),
        migrations.RemoveConstraint(model_name="match", name="one_table_a_request"),
        migrations.RemoveField(model_name="match", name="request_digest"),
    ]
