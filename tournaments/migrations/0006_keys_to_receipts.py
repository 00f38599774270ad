from datetime import timedelta
from hashlib import sha256
from typing import Any

import msgspec
from django.db import migrations
from django.utils import timezone

COUNTS_ONCE_WITHIN = timedelta(minutes=5)


def digest_of(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()


def write_receipts(apps: Any, schema_editor: Any) -> None:
    Act, Receipt = apps.get_model("tournaments", "Act"), apps.get_model("foundation", "Receipt")
    database = schema_editor.connection.alias
    acts = Act.objects.using(database).order_by("-pk")
    receipts = []
    for act in acts.exclude(key=""):
        digest = digest_of("act", act.tournament_id, act.key)
        receipts.append(Receipt(digest=digest, fingerprint=act.fingerprint, made_id=act.pk))
        if act.kind == "create":
            receipts.append(Receipt(digest=digest_of("tournament", act.by_id, act.key), made_id=act.tournament_id))
    for act in acts.exclude(fingerprint="").filter(made_at__gte=timezone.now() - COUNTS_ONCE_WITHIN):
        digest = digest_of("same act", act.tournament_id, act.fingerprint)
        receipts.append(Receipt(digest=digest, made_id=act.pk, expires_at=act.made_at + COUNTS_ONCE_WITHIN))
    Receipt.objects.using(database).bulk_create(receipts, batch_size=500, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("foundation", "0001_receipts"), ("tournaments", "0005_scoring_version")]

    operations = [
        migrations.RunPython(write_receipts),
        migrations.RemoveConstraint(model_name="act", name="one_act_a_key"),
        migrations.RemoveField(model_name="act", name="fingerprint"),
        migrations.RemoveField(model_name="act", name="key"),
    ]
