"""Prepared statements, sent to PostgreSQL together in libpq's pipeline mode.

psycopg's own pipeline takes a cursor for each, which costs more than the server spends on the answer.
"""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from psycopg import Connection, errors, generators
from psycopg.abc import PQGen
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ExecStatus, TransactionStatus
from psycopg.pq.abc import PGresult

from combat.services.core.storage import digest

from .statements import Call, Rows


class Pipeline:
    """It lasts as long as its connection, as prepared statements do."""

    def __init__(self, connection: Connection[Any]) -> None:
        self._connection, self._line = connection, connection.pgconn
        self._values = Transformer(connection)
        self._prepared: dict[str, bytes] = {}

    def run(self, calls: Sequence[Call]) -> list[Rows]:
        """The first error is raised, and the statements after it don't run."""
        # Like psycopg, this begins a transaction with its first statement.
        begins = not self._connection.autocommit and self._line.transaction_status == TransactionStatus.IDLE
        batch = [
            (self._name_of(sql), self._values.dump_sequence(parameters, [PyFormat.TEXT] * len(parameters)))
            for sql, parameters in [("BEGIN", ())] * begins + [*calls]
        ]
        try:
            results = self._connection.wait(self._exchange(batch))
        except BaseException:
            # Its next user would get this one's answers.
            self._line.finish()
            raise
        return [self._rows(result) for result in results][begins:]

    def _name_of(self, sql: str) -> bytes:
        if sql not in self._prepared:
            name, number = f"ticktable_{digest(sql.encode())}".encode(), count(1)
            numbered = re.sub(r"\?", lambda _: f"${next(number)}", sql)
            numbered += " RETURNING id" * sql.startswith("INSERT")
            self._line.send_prepare(name, numbered.encode())
            self._rows(self._connection.wait(generators.execute(self._line))[0])
            self._prepared[sql] = name
        return self._prepared[sql]

    def _exchange(self, batch: Sequence[tuple[bytes, Sequence[Any]]]) -> PQGen[list[PGresult]]:
        line, results = self._line, []
        line.enter_pipeline_mode()
        for name, parameters in batch:
            line.send_query_prepared(name, parameters)
        line.pipeline_sync()
        yield from generators.send(line)
        # The last is the answer to the sync.
        for _ in range(len(batch) + 1):
            results += yield from generators.fetch_many(line)
        line.exit_pipeline_mode()
        return results[:-1]

    def _rows(self, result: PGresult) -> Rows:
        if result.status == ExecStatus.FATAL_ERROR:
            raise errors.error_from_result(result)
        if not result.ntuples:
            return []
        self._values.set_pgresult(result)
        return self._values.load_rows(0, result.ntuples, tuple)
