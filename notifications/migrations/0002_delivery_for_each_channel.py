"""Add the rows that replace the columns for mail and push.

Copying and dropping are migrations of their own: PostgreSQL alters no table whose new rows are still to be checked.
"""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('notifications', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(max_length=20)),
                ('send_at', models.DateTimeField()),
                ('is_held', models.BooleanField(default=False)),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('problem', models.TextField(blank=True)),
                ('notice', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='notifications.queuednotice')),
            ],
            options={
                'indexes': [models.Index(fields=['channel', 'send_at'], name='deliveries_by_time')],
                'constraints': [models.UniqueConstraint(fields=('notice', 'channel'), name='one_delivery_a_channel')],
            },
        ),
        migrations.CreateModel(
            name='ChannelPreferences',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(max_length=20)),
                ('turned_off', models.JSONField(default=list)),
                ('last_sent_at', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('user', 'channel'), name='one_choice_a_channel')],
            },
        ),
        migrations.AddField('queuednotice', 'act_by', models.DateTimeField(null=True)),
        migrations.AddField('queuednotice', 'is_new', models.BooleanField(db_default=True)),
        migrations.AddField('preferences', 'browser_language', models.CharField(blank=True, max_length=8)),
        migrations.AddField('subscription', 'retry_at', models.DateTimeField(null=True)),
        migrations.AddField('letter', 'problem', models.TextField(blank=True)),
        migrations.RenameField('letter', 'tries', 'failures'),
        migrations.AlterModelOptions('letter', {'verbose_name': 'outgoing mail', 'verbose_name_plural': 'outgoing mail'}),
    ]
