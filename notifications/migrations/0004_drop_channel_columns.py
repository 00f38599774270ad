from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('notifications', '0003_copy_channel_columns'),
    ]

    operations = [
        migrations.RemoveIndex('queuednotice', 'notices_to_mail'),
        migrations.RemoveIndex('queuednotice', 'notices_to_push'),
        migrations.RemoveField('queuednotice', 'mail_at'),
        migrations.RemoveField('queuednotice', 'push_at'),
        migrations.RemoveField('queuednotice', 'mail_tries'),
        migrations.RemoveField('queuednotice', 'push_tries'),
        migrations.RemoveField('preferences', 'mail_off'),
        migrations.RemoveField('preferences', 'push_off'),
        migrations.RemoveField('preferences', 'mail_sent_at'),
        migrations.RemoveField('preferences', 'push_sent_at'),
        migrations.AddIndex(
            'queuednotice', models.Index(condition=models.Q(('is_new', True)), fields=['created_at'], name='new_notices')
        ),
    ]
