from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0006_devices"),
    ]

    operations = [
        migrations.AddField(
            model_name="encounter",
            name="opened",
            field=models.BooleanField(default=False),
        ),
    ]
