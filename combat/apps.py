from importlib import import_module

from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from combat.rulesets import registry

        for path in registry.INSTALLED:
            registry.register(path)
        import_module("combat.encounters.bestiary")
        import_module("combat.live.disconnect")
        import_module("combat.live.cleanup")
        import_module("combat.live.whispers")
        import_module("combat.notices.resets")
