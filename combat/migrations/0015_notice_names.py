from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("combat", "0014_plain_names")]

    operations = [
        migrations.DeleteModel("Tally"),
        migrations.RemoveConstraint("notice", "one_notice_per_channel"),
        migrations.RenameField("notice", "channel", "transport"),
        migrations.RenameField("notice", "told", "sent_count"),
        migrations.RenameField("notice", "last_told", "last_sent"),
        migrations.AddConstraint(
            "notice",
            models.UniqueConstraint(fields=("token", "seat", "transport"), name="one_notice_per_transport"),
        ),
        migrations.RenameField("simulation", "heard", "last_heartbeat"),
    ]
