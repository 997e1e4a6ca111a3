import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE


class Migration(migrations.Migration):
    dependencies = [("combat", "0013_upgrade_secrets")]

    operations = [
        migrations.RenameModel("Beast", "BestiaryEntry"),
        migrations.RenameModel("Lore", "RulebookEntry"),
        migrations.RenameModel("OrderResult", "PressResult"),
        migrations.RenameModel("SeatDesk", "SeatDrafts"),
        migrations.RenameModel("Stocked", "StockedBestiary"),
        migrations.RenameModel("Trial", "Simulation"),
        migrations.RemoveConstraint("pressresult", "one_result_per_order"),
        migrations.RenameField("pressresult", "order_id", "press_id"),
        migrations.AddConstraint(
            "pressresult", models.UniqueConstraint(fields=("seat", "press_id"), name="one_result_per_press")
        ),
        migrations.AlterModelOptions(
            "rulebookentry", {"ordering": ["kind", "name"], "verbose_name_plural": "rulebook entries"}
        ),
        migrations.AlterField(
            "bestiaryentry", "owner", models.ForeignKey(settings.AUTH_USER_MODEL, CASCADE, "bestiary")
        ),
        migrations.AlterField(
            "rulebookentry", "campaign", models.ForeignKey("accounts.campaign", CASCADE, "rulebook")
        ),
        migrations.AlterField(
            "seatdrafts", "encounter", models.ForeignKey("combat.encounter", CASCADE, "drafts")
        ),
    ]
