from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0008_trials"),
    ]

    operations = [
        migrations.CreateModel(
            name="Restoration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("done", models.DateTimeField(auto_now_add=True)),
            ],
        ),
    ]
