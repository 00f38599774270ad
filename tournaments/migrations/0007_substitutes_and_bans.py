from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0006_keys_to_receipts"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="banned",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="is_substitute",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
