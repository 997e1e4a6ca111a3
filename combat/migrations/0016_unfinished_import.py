from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_campaign_version"), ("combat", "0015_notice_names")]

    operations = [
        migrations.CreateModel(
            "UnfinishedImport",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "campaign",
                    models.OneToOneField(
                        "accounts.campaign", models.CASCADE, related_name="unfinished_import"
                    ),
                ),
            ],
        ),
        # The columns stay as they are, and SQLite would copy the whole journal to alter one.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model, "created", models.DateTimeField(default=timezone.now, editable=False)
                )
                for model in ("encounter", "entry")
            ]
        ),
    ]
