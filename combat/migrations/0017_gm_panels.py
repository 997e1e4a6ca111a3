from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("combat", "0016_unfinished_import")]

    operations = [migrations.RenameField("seatdrafts", "console", "panels")]
