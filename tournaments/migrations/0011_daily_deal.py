from django.apps.registry import Apps
from django.db import migrations, models


def leave_it_off_on_an_upgraded_site(apps: Apps, schema_editor: object) -> None:
    if apps.get_model("accounts", "User").objects.exists():
        apps.get_model("tournaments", "DailySwitch").objects.create(pk=1, is_on=False)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0010_mode")]

    operations = [
        migrations.CreateModel(
            name="DailySwitch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_on", models.BooleanField()),
            ],
        ),
        migrations.AddField(model_name="entry", name="points", field=models.FloatField(editable=False, null=True)),
        migrations.AddField(model_name="tournament", name="day", field=models.DateField(editable=False, null=True)),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.UniqueConstraint(fields=("day", "game"), name="one_daily_deal_a_game"),
        ),
        migrations.RunPython(leave_it_off_on_an_upgraded_site, migrations.RunPython.noop),
    ]
