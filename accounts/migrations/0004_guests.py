import accounts.models
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0003_approve_bots_made_by_staff'),
    ]

    operations = [
        migrations.AlterField(
            model_name='user',
            name='kind',
            field=models.CharField(choices=[('person', 'person'), ('bot', 'bot'), ('house', 'house bot'), ('guest', 'guest')], default='person', max_length=8, verbose_name='kind'),
        ),
        migrations.AlterField(
            model_name='user',
            name='username',
            field=models.CharField(max_length=64, unique=True, verbose_name='user name'),
        ),
        migrations.CreateModel(
            name='GuestName',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folded_name', models.TextField()),
                ('claim_code', models.CharField(default=accounts.models.new_claim_code, editable=False, max_length=24, unique=True)),
                ('organiser', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='guest_names', to=settings.AUTH_USER_MODEL)),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='known_as', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('organiser', 'folded_name'), name='one_guest_a_name')],
            },
        ),
    ]
