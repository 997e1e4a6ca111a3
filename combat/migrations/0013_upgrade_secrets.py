import zlib
from typing import Any

from django.db import migrations

from combat.models import Entry, Writing
from combat.models.upgrading import ENTRY_FIELDS, WRITING_FIELDS, upgrade
from combat.services.core import storage
from combat.services.rulesets import RULESETS


def upgrade_fights(apps: Any, schema_editor: Any) -> None:
    def fetch(digest: str) -> bytes:
        return bytes(apps.get_model("combat", "Blob").objects.get(pk=digest).data)

    for encounter in apps.get_model("combat", "Encounter").objects.select_related("campaign").iterator():
        # Today's models have the methods that read an entry. They only carry the rows, and make no query.
        entries = [Entry(**row) for row in encounter.entries.order_by("number").values()]
        writings = [Writing(**row) for row in encounter.writings.values()]
        ruleset = RULESETS[encounter.campaign.ruleset]
        encounter.withheld = upgrade(ruleset, entries, writings, fetch)
        encounter.save(update_fields=["withheld"])
        for name, rows, fields in (("Entry", entries, ENTRY_FIELDS), ("Writing", writings, WRITING_FIELDS)):
            model = apps.get_model("combat", name)
            changed = [model(pk=row.pk, **{field: getattr(row, field) for field in fields}) for row in rows]
            model.objects.bulk_update(changed, fields, batch_size=100)
        if encounter.awaiting.exists():
            state = storage.load(zlib.decompress(entries[-1].state), ruleset.state_type, fetch)
            for each in ruleset.awaited(state):
                encounter.awaiting.filter(key=each.key).update(about=each.about)


class Migration(migrations.Migration):
    dependencies = [("combat", "0012_secrets")]

    operations = [migrations.RunPython(upgrade_fights, migrations.RunPython.noop)]
