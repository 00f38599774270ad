from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0009_duplicate_deals'),
    ]

    operations = [
        migrations.AddField(
            model_name='tournament',
            name='mode',
            field=models.CharField(choices=[('online', 'online'), ('in_person', 'in person, with real cards')], db_default='online', default='online', max_length=9),
        ),
    ]
