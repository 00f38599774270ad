"""Ratings weigh each match by its length. A ledger that has a match of an unusual length is rebuilt by a worker."""

import struct
from collections import defaultdict
from datetime import UTC, datetime

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

from foundation.db.batches import batches
from games.catalogue import OFFERINGS
from ratings.ledger.lengths import length_of

DAWN = datetime(1, 1, 2, tzinfo=UTC)

# A stored calibration is four counts, then rows of 36 numbers: the handicap, and the evidence.
COLUMNS = 36
END_OF_HANDICAP = 8 * (4 + COLUMNS)
FIRST_POWERS = struct.pack("<d", 0.5) * COLUMNS
NO_EVIDENCE = struct.pack("<d", 0) * COLUMNS * 2


def weigh_by_length(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    database = editor.connection.alias
    results = apps.get_model("ratings", "Result").objects.using(database)
    for ledger in apps.get_model("ratings", "Ledger").objects.using(database):
        if stored := bytes(ledger.calibration):
            ledger.calibration = stored[:END_OF_HANDICAP] + FIRST_POWERS + stored[END_OF_HANDICAP:] + NO_EVIDENCE
        unusual = defaultdict(list)
        played_here = results.filter(ledger=ledger, match__game__in=OFFERINGS)
        for pk, ranks, options in played_here.values_list("pk", "ranks", "match__options").iterator():
            if (length := length_of(ledger.game, len(ranks), options)) != 1:
                unusual[length].append(pk)
        for length, ids in unusual.items():
            for batch in batches(ids):
                results.filter(pk__in=batch).update(length=length)
        if unusual:
            ledger.stale_since, ledger.reweighed_at = DAWN, timezone.now()
            ledger.amendments += 1
        ledger.save()


def forget_lengths(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for ledger in apps.get_model("ratings", "Ledger").objects.using(editor.connection.alias):
        if stored := bytes(ledger.calibration):
            evidence = stored[END_OF_HANDICAP + len(FIRST_POWERS) : -len(NO_EVIDENCE)]
            ledger.calibration, ledger.stale_since = stored[:END_OF_HANDICAP] + evidence, DAWN
            ledger.save()


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_generations_and_previews")]

    operations = [
        migrations.AddField("ledger", "reweighed_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("result", "length", models.FloatField(db_default=1.0, default=1.0)),
        migrations.RunPython(weigh_by_length, forget_lengths),
    ]
