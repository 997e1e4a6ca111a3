from importlib import import_module

from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        import_module("combat.bestiary")
        import_module("combat.live.unseating")
        import_module("combat.live.sweeping")
        import_module("combat.live.whispers")
        import_module("combat.notices.resets")
