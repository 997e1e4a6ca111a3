from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("combat", "0015_notice_names")]

    operations = [migrations.RenameField("seatdrafts", "console", "panels")]
