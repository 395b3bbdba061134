from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("xmlsearch", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="setup_seed",
            field=models.CharField(blank=True, max_length=16),
        ),
    ]
