from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("combat", "0017_gm_panels")]

    operations = [migrations.AddField("writing", "number", models.PositiveIntegerField(default=0))]
