"""Repeating tournaments, which were linked each to the one before, get a recurrence and edition numbers."""

from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import foundation.ids


def gather_editions(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    tournaments = apps.get_model("tournaments", "Tournament").objects.using(alias)
    recurrences = apps.get_model("tournaments", "Recurrence").objects.using(alias)
    following = {one.previous_id: one for one in tournaments.exclude(previous=None)}
    for first in tournaments.filter(previous=None):
        editions = [first]
        while editions[-1].pk in following:
            editions.append(following[editions[-1].pk])
        latest = editions[-1]
        if len(editions) == 1 and not latest.repeat and not latest.repeat_until:
            continue
        recurrence = recurrences.create(
            repeat=latest.repeat,
            repeat_until=latest.repeat_until,
            first_start=latest.series_start or latest.starts_at,
            latest_start=latest.starts_at,
            opens_before=latest.opens_at and latest.starts_at - latest.opens_at,
            closes_before=latest.closes_at and latest.starts_at - latest.closes_at,
        )
        for number, edition in enumerate(editions, 1):
            tournaments.filter(pk=edition.pk).update(recurrence=recurrence, edition=number)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table whose checks are pending


def link_editions(apps: Any, schema_editor: Any) -> None:
    tournaments = apps.get_model("tournaments", "Tournament").objects.using(schema_editor.connection.alias)
    for one in tournaments.exclude(recurrence=None).select_related("recurrence"):
        one.previous = tournaments.filter(recurrence=one.recurrence, edition=one.edition - 1).first()
        one.repeat = one.recurrence.repeat.removesuffix("_weekday")
        one.repeat_until, one.series_start = one.recurrence.repeat_until, one.recurrence.first_start
        one.save()
    schema_editor.connection.check_constraints()


def mark_removed_entries(apps: Any, schema_editor: Any) -> None:
    """A withdrawal is in the log only if a manager made it."""
    alias = schema_editor.connection.alias
    withdrawals = apps.get_model("tournaments", "Act").objects.filter(
        kind="withdraw",
        tournament=models.OuterRef("tournament"),
        player=models.OuterRef("player"),
        made_at__gte=models.OuterRef("entered_at"),
    )
    entries = apps.get_model("tournaments", "Entry").objects.using(alias)
    entries.filter(models.Exists(withdrawals), status="withdrawn").update(removed=True)


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0002_act_kinds_without_migrations'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Recurrence',
            fields=[
                ('id', models.CharField(default=foundation.ids.new_id, editable=False, max_length=12, primary_key=True, serialize=False)),
                ('repeat', models.CharField(blank=True, choices=[('daily', 'every day'), ('weekly', 'every week'), ('fortnightly', 'every two weeks'), ('monthly', 'every month'), ('monthly_weekday', 'every month, on the same weekday')], max_length=15, verbose_name='repeat')),
                ('repeat_until', models.DateTimeField(blank=True, null=True)),
                ('first_start', models.DateTimeField()),
                ('latest_start', models.DateTimeField()),
                ('opens_before', models.DurationField(null=True)),
                ('closes_before', models.DurationField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name='entry',
            name='removed',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name='tournament',
            name='edition',
            field=models.PositiveIntegerField(editable=False, null=True, verbose_name='edition'),
        ),
        migrations.AlterField(
            model_name='tournament',
            name='allows_rest',
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name='tournament',
            name='check_in',
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='tournament',
            name='ending',
            field=models.CharField(blank=True, choices=[('completed', 'Every round was played.'), ('too_few_left', 'Too few players were left to go on.'), ('too_few_came', 'Too few players had entered by the start.'), ('no_check_in', 'Too few players had checked in by the start.'), ('called_off', 'The organiser called it off.')], max_length=12, verbose_name='how it ended'),
        ),
        migrations.AlterField(
            model_name='tournament',
            name='fill_level',
            field=models.CharField(choices=[('easy', 'Easy'), ('normal', 'Normal'), ('expert', 'Expert')], default='normal', max_length=8),
        ),
        migrations.AlterField(
            model_name='tournament',
            name='fill_to',
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='tournament',
            name='review_rounds',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='tournament',
            name='recurrence',
            field=models.ForeignKey(db_index=False, editable=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='editions', to='tournaments.recurrence'),
        ),
        migrations.AddConstraint(
            model_name='tournament',
            constraint=models.UniqueConstraint(fields=('recurrence', 'edition'), name='one_tournament_an_edition'),
        ),
        migrations.RunPython(mark_removed_entries, migrations.RunPython.noop),
        migrations.RunPython(gather_editions, link_editions),
        migrations.RemoveField(
            model_name='tournament',
            name='previous',
        ),
        migrations.RemoveField(
            model_name='tournament',
            name='repeat',
        ),
        migrations.RemoveField(
            model_name='tournament',
            name='repeat_until',
        ),
        migrations.RemoveField(
            model_name='tournament',
            name='series_start',
        ),
    ]
