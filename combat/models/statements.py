"""The few statements that every command runs, written out once.

The ORM takes far longer to build one of them than the database takes to answer it. These send no signals.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.base import ModelState

M = TypeVar("M", bound=models.Model)


def _database() -> BaseDatabaseWrapper:
    return connections[DEFAULT_DB_ALIAS]


@cache
def _fields(model: type[models.Model], without: tuple[str, ...]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field.name not in without]


def _stored(row: M) -> M:
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


class Select(Generic[M]):
    """`clause` is the SQL after the table's name. The fields `without` are deferred."""

    def __init__(self, model: type[M], clause: str, without: tuple[str, ...] = ()) -> None:
        self._model, self._clause, self._without = model, clause, without
        self._ready: tuple[str, list[str], list[tuple[int, Callable[..., Any], Any]]] | None = None

    def _prepare(self, database: Any) -> tuple[str, list[str], list[tuple[int, Callable[..., Any], Any]]]:
        table, fields = self._model._meta.db_table, _fields(self._model, self._without)
        converters = [
            (index, convert, column)
            for index, column in enumerate(field.get_col(table) for field in fields)
            for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
        ]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        return (
            f"SELECT {columns} FROM {table} {self._clause}",
            [field.attname for field in fields],
            converters,
        )

    def sql(self, database: Any, lock: bool = False) -> str:
        self._ready = self._ready or self._prepare(database)
        # On SQLite, any transaction shuts out all other writers.
        return self._ready[0] + " FOR NO KEY UPDATE" * (lock and database.features.has_select_for_update)

    def made_of(self, fetched: list[tuple[Any, ...]], database: Any) -> list[M]:
        _, names, converters = self._ready or self._prepare(database)
        found = []
        for row in map(list, fetched):
            for index, convert, column in converters:
                row[index] = convert(row[index], column, database)
            # Made as unpickling would, without the constructor's look at every field.
            made = self._model.__new__(self._model)
            made.__dict__.update(zip(names, row, strict=True), _state=ModelState())
            found.append(_stored(made))
        return found

    def __call__(self, *parameters: Any) -> list[M]:
        database = _database()
        return self.made_of(rows(self.sql(database), *parameters), database)


def together(selects: Sequence[Select[Any]], parameter: int, lock_first: bool) -> list[list[Any]]:
    """Selects that each take this one parameter. PostgreSQL runs them in turn, in one round trip."""
    database, fetched = _database(), []
    statements = [each.sql(database, lock_first and each is selects[0]) for each in selects]
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            fetched = [cursor.execute(sql, [parameter]).fetchall() for sql in statements]
        else:
            cursor.execute(";".join(statements), [parameter] * len(statements))
            for _ in statements:
                fetched.append(cursor.fetchall())
                cursor.nextset()
    return [each.made_of(found, database) for each, found in zip(selects, fetched, strict=True)]


def rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with _database().cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()  # type: ignore[no-any-return]


def _values(row: models.Model, fields: Sequence[Any], adding: bool) -> list[Any]:
    database = _database()
    return [field.get_db_prep_save(field.pre_save(row, adding), database) for field in fields]


def insert(row: M) -> M:
    database, fields = _database(), _fields(type(row), ("id",))
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({marks})"
    returning = database.vendor != "sqlite"
    with database.cursor() as cursor:
        cursor.execute(sql + " RETURNING id" * returning, _values(row, fields, adding=True))
        row.pk = cursor.fetchone()[0] if returning else cursor.lastrowid
    return _stored(row)


def update(row: models.Model, names: Sequence[str], **still: int) -> bool:
    """False if the row is gone, or no longer has the values `still`."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    conditions = " AND ".join(f'"{name}" = %s' for name in ("id", *still))
    with _database().cursor() as cursor:
        sql = f"UPDATE {row._meta.db_table} SET {changes} WHERE {conditions}"
        cursor.execute(sql, [*_values(row, fields, adding=False), row.pk, *still.values()])
        return bool(cursor.rowcount)


def delete(gone: Sequence[models.Model]) -> None:
    """For rows of one model, to which no other row refers."""
    if gone:
        marks = ", ".join(["%s"] * len(gone))
        with _database().cursor() as cursor:
            cursor.execute(
                f"DELETE FROM {gone[0]._meta.db_table} WHERE id IN ({marks})", [row.pk for row in gone]
            )
