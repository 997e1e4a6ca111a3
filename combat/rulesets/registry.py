"""The installed rulesets. `CombatConfig.ready` registers them, so that nothing else imports one."""

from django.utils.module_loading import import_string

from combat.services.rulesets import RULESETS
from combat.transfer.formats.importer import IMPORTERS

from .base import WebRuleset

# In the order of the home page.
INSTALLED = (
    "combat.rulesets.cerberus.web.CerberusWeb",
    "combat.rulesets.cypher.web.CypherWeb",
)

WEB_RULESETS: dict[str, WebRuleset] = {}


def register(path: str) -> None:
    web: WebRuleset = import_string(path)()
    RULESETS[web.engine.name], WEB_RULESETS[web.engine.name] = web.engine, web
    if web.importer:
        IMPORTERS[web.engine.name] = web.importer
