import json
import logging
import re

import pytest
from django.apps import apps
from django.db import DataError, connection, models
from django.db.backends.base.operations import BaseDatabaseOperations
from hypothesis.internal.conjecture import providers

from tests.support.fuzzing import seeded
from tests.support.tables import ford, play_to_dodge_prompt, scene_file, warehouse
from tests.transfer.test_campaign_file import exported

from .pages import import_file


@pytest.fixture(autouse=True)
def _same_examples(monkeypatch):
    """Hypothesis borrows constants from the loaded modules, so other tests would change the examples."""
    monkeypatch.setattr(providers, "_get_local_constants", providers.Constants)


class _Raising(logging.Handler):
    def emit(self, record):
        raise AssertionError(f"An error was logged: {record.getMessage()}")


@pytest.fixture(autouse=True)
def _nothing_is_hushed_up():
    """The gate turns a crash in the rules into a refusal, and logs it."""
    logger, handler = logging.getLogger("combat"), _Raising(logging.ERROR)
    logger.addHandler(handler)
    with seeded("fixtures"):
        yield
    logger.removeHandler(handler)


def _refuse_nul(execute, sql, params, many, context):
    for value in () if many else params or ():
        if isinstance(value, str) and re.search(
            r"\x00|^[\[{].*(?<!\\)\\u(0000|d[c-f]..(?<!\\ud[89ab]..\\u....))", value
        ):
            raise DataError(f"PostgreSQL would refuse {value[:80]!r}")
    return execute(sql, params, many, context)


def _excesses(model):
    ranges = BaseDatabaseOperations.integer_field_ranges
    for field in model._meta.concrete_fields:
        if isinstance(field, models.CharField) and field.max_length:
            yield f'length(NEW."{field.column}") > {field.max_length}'
        elif bounds := ranges.get(field.get_internal_type()):
            yield f'NEW."{field.column}" NOT BETWEEN {bounds[0]} AND {bounds[1]}'


@pytest.fixture
def strict_db(db):
    """SQLite refuses what PostgreSQL does: NUL, text beyond its column's length, and too large a number."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        for model in apps.get_models():
            table, excess = model._meta.db_table, " OR ".join(_excesses(model)) or "0"
            for verb in ("INSERT", "UPDATE"):
                cursor.execute(
                    f"CREATE TEMP TRIGGER {table}_{verb} BEFORE {verb} ON {table} WHEN {excess} "
                    f"BEGIN SELECT RAISE(ABORT, 'PostgreSQL would refuse this row of {table}'); END"
                )
    with connection.execute_wrapper(_refuse_nul):
        yield


@pytest.fixture(params=["cerberus", "cypher"])
def fight(request, strict_db):
    """In the middle of a question, or of a card."""
    if request.param == "cerberus":
        game = warehouse()
        game.players = [game.sera, game.osseur]
        play_to_dodge_prompt(game)
    else:
        game = ford()
        game.players = [game.ysolde, game.tam]
        game.ysolde.do("attack", who="Ysolde", target="Reaver")
        game.gm.do("rule", card=game.card, stat="might")
        game.ysolde.do("roll", card=game.card)
    game.gm.do("post", text="Steel rings.")
    return game


@pytest.fixture
def prepared(fight):
    scene = scene_file({"cerberus": "warehouse", "cypher": "ford"}[fight.campaign.ruleset])
    import_file(fight, json.dumps(scene).encode())
    return fight.campaign.preparations.get()


@pytest.fixture
def archives(fight, prepared):
    """With the fight running, and with it behind another."""
    current = exported(fight)
    start = {"do": f"start:{prepared.key}", "replaces": fight.table.current.encounter.key}
    assert fight.gm.client.post(f"{fight.url}encounters/", start).url == fight.url
    return current, exported(fight)
