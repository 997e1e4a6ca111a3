from typing import Any

from django.db import migrations

from combat.models.library import searchable
from combat.rulesets.registry import WEB_RULESETS


def stock_bestiaries(apps: Any, schema_editor: Any) -> None:
    """Format 1 stocked a bestiary only when its GM first opened it."""
    beasts, stocked = (apps.get_model("combat", name).objects for name in ("Beast", "Stocked"))
    gms = apps.get_model("accounts", "Seat").objects.filter(role="gm")
    for owner_id, ruleset in gms.values_list("user_id", "campaign__ruleset"):
        owned = {"owner_id": owner_id, "ruleset": ruleset}
        if stocked.get_or_create(**owned)[1]:
            for sheet in WEB_RULESETS[ruleset].starting_foes():
                beasts.create(name=sheet["name"], search_name=searchable(sheet["name"]), sheet=sheet, **owned)


class Migration(migrations.Migration):
    dependencies = [("combat", "0009_restoration")]

    operations = [migrations.RunPython(stock_bestiaries, migrations.RunPython.noop)]
