"""The few statements that every command runs, written out once, with `?` for each parameter.

The ORM takes far longer to build one of them than the database takes to answer it. These send no signals.
"""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState

M = TypeVar("M", bound=models.Model)

Call = tuple[str, Sequence[Any]]
Rows = list[tuple[Any, ...]]

# Both databases take the values of these fields as they are.
_PLAIN = (models.IntegerField, models.BooleanField, models.BinaryField, models.ForeignKey)
_TEXT = (models.CharField, models.TextField)

_held = threading.local()


def _database() -> Any:
    return connections[DEFAULT_DB_ALIAS]


def _on_sqlite(database: Any, calls: Sequence[Call]) -> list[Rows]:
    database.validate_no_broken_transaction()
    if database.connection is None:
        database.ensure_connection()
    execute, answers = database.connection.execute, []
    with database.wrap_database_errors:
        for sql, parameters in calls:
            cursor = execute(sql, parameters)
            answers.append([(cursor.lastrowid,)] if sql.startswith("INSERT") else cursor.fetchall())
    return answers


def _on_postgresql(database: Any, calls: Sequence[Call]) -> list[Rows]:
    # Importing psycopg would cost a site on SQLite time and memory.
    from .pipeline import Pipeline

    database.validate_no_broken_transaction()
    database.close_if_health_check_failed()
    if database.connection is None:
        database.ensure_connection()
    raw = database.connection
    if not hasattr(raw, "statements"):
        raw.statements = Pipeline(raw)
    with database.wrap_database_errors:
        answers: list[Rows] = raw.statements.run(calls)
    return answers


def _run(database: Any, calls: Sequence[Call]) -> list[Rows]:
    """In turn, and in one round trip. An insert gives its row's id."""
    return (_on_sqlite if database.vendor == "sqlite" else _on_postgresql)(database, calls)


def rows(sql: str, *parameters: Any) -> Rows:
    return _run(_database(), [(sql, parameters)])[0]


def _made(model: type[M], values: dict[str, Any], adding: bool) -> M:
    """As unpickling would make it, without the constructor's look at every field."""
    made = object.__new__(model)
    made.__dict__ = values
    made._state = state = ModelState()
    state.adding, state.db = adding, DEFAULT_DB_ALIAS
    return made


@cache
def _defaults(model: type[models.Model]) -> tuple[dict[str, Any], list[tuple[str, Callable[[], Any]]]]:
    """By column, and those of them that are made anew for each row."""
    fields: Any = model._meta.concrete_fields
    anew = [(each.attname, each.default) for each in fields if each.has_default() and callable(each.default)]
    return {each.attname: each.get_default() for each in fields}, anew


def unsaved(model: type[M], **values: Any) -> M:
    """A new row for `insert`. A foreign key is given by its id."""
    defaults, anew = _defaults(model)
    if unknown := values.keys() - defaults.keys():
        raise TypeError(f"{model.__name__} has no column {unknown.pop()}")
    return _made(
        model, defaults | {name: make() for name, make in anew if name not in values} | values, adding=True
    )


class Select(Generic[M]):
    """`clause` is the SQL after the table's name. The fields `without` are deferred."""

    def __init__(self, model: type[M], clause: str, without: tuple[str, ...] = ()) -> None:
        self._model = model
        self._fields: list[Any] = [each for each in model._meta.concrete_fields if each.name not in without]
        self._names = [field.attname for field in self._fields]
        columns = ", ".join(f'"{field.column}"' for field in self._fields)
        self.sql = f"SELECT {columns} FROM {model._meta.db_table} {clause}"

    @cached_property
    def _converters(self) -> list[tuple[str, Callable[..., Any], Any]]:
        database = _database()
        return [
            (column.target.attname, convert, column)
            for column in (field.get_col(self._model._meta.db_table) for field in self._fields)
            for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
        ]

    def made_of(self, fetched: Rows, database: Any) -> list[M]:
        found = []
        for row in fetched:
            values = dict(zip(self._names, row, strict=True))
            for name, convert, column in self._converters:
                values[name] = convert(values[name], column, database)
            found.append(_made(self._model, values, adding=False))
        return found

    def __call__(self, *parameters: Any) -> list[M]:
        return self.made_of(rows(self.sql, *parameters), _database())


def together(selects: Sequence[Select[Any]], parameter: int, lock_first: bool) -> list[list[Any]]:
    """Selects that each take this one parameter."""
    database = _database()
    calls: list[Call] = [(each.sql, (parameter,)) for each in selects]
    # On SQLite, any transaction shuts out all other writers.
    if lock_first and database.vendor != "sqlite":
        calls[0] = f"{selects[0].sql} FOR NO KEY UPDATE", (parameter,)
    return [each.made_of(found, database) for each, found in zip(selects, _run(database, calls), strict=True)]


@contextmanager
def at_once() -> Iterator[None]:
    """Holds back inserts, updates and deletes until its end. Nothing within may read them, or a new id."""
    if getattr(_held, "writes", None) is not None:
        yield
        return
    writes: list[tuple[Call, models.Model | None]] = []
    _held.writes = writes
    try:
        yield
    finally:
        _held.writes = None
    _send(writes)


def _send(writes: list[tuple[Call, models.Model | None]]) -> None:
    answers = _run(_database(), [call for call, _ in writes]) if writes else []
    for (_, new), answer in zip(writes, answers, strict=True):
        if new:
            new.pk = answer[0][0]
            new._state.adding, new._state.db = False, DEFAULT_DB_ALIAS


def _write(sql: str, parameters: Sequence[Any], new: models.Model | None = None) -> None:
    if (held := getattr(_held, "writes", None)) is None:
        _send([((sql, parameters), new)])
    else:
        held.append(((sql, parameters), new))


def _reader(field: Any, adding: bool) -> Callable[[models.Model], Any]:
    name = field.attname
    if isinstance(field, _PLAIN):
        return attrgetter(name)
    if isinstance(field, models.JSONField) and not field.null:
        return lambda row: json.dumps(getattr(row, name))
    if isinstance(field, _TEXT) and not field.null:
        return lambda row: str(getattr(row, name))
    return lambda row: field.get_db_prep_save(field.pre_save(row, adding), _database())


@cache
def _inserting(model: type[models.Model]) -> tuple[str, list[Callable[[models.Model], Any]]]:
    fields: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join("?" * len(fields))
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks})"
    return sql, [_reader(field, adding=True) for field in fields]


@cache
def _updating(
    model: type[models.Model], names: tuple[str, ...]
) -> tuple[str, list[Callable[[models.Model], Any]]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = ?' for field in fields)
    sql = f"UPDATE {model._meta.db_table} SET {changes} WHERE id = ?"
    return sql, [_reader(field, adding=False) for field in fields]


def insert(row: M) -> M:
    sql, readers = _inserting(type(row))
    _write(sql, [read(row) for read in readers], new=row)
    return row


def update(row: models.Model, names: tuple[str, ...]) -> None:
    sql, readers = _updating(type(row), names)
    _write(sql, [*(read(row) for read in readers), row.pk])


def delete(model: type[models.Model], column: str, value: object) -> None:
    """For rows to which no other row refers."""
    _write(f'DELETE FROM {model._meta.db_table} WHERE "{column}" = ?', (value,))
