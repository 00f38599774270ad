import django.db.models.deletion
import foundation.ids
import games.rules.chance
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0004_keys_to_receipts'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Deal',
            fields=[
                ('id', models.CharField(default=foundation.ids.new_id, editable=False, max_length=12, primary_key=True, serialize=False)),
                ('seed', models.CharField(default=games.rules.chance.new_seed, max_length=64)),
                ('bot_seed', models.CharField(default=games.rules.chance.new_seed, max_length=64)),
                ('published', models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name='match',
            name='hosted',
            field=models.BooleanField(default=True, help_text='The site deals it. Otherwise it is played with real cards.', verbose_name='hosted'),
        ),
        migrations.AddField(
            model_name='match',
            name='deal',
            field=models.ForeignKey(blank=True, db_index=False, editable=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='matches', to='games.deal'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(condition=models.Q(('deal__isnull', False)), fields=['deal'], name='matches_of_deal'),
        ),
    ]
