"""Named locks that last until the transaction ends. They lock no row, so they never delay an insert."""

from hashlib import sha256

from django.db import connection, transaction


def lock_number(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)


def take_lock(name: str) -> None:
    _ask("SELECT true FROM pg_advisory_xact_lock(%s)", name)


def try_lock(name: str) -> bool:
    return _ask("SELECT pg_try_advisory_xact_lock(%s)", name)


def _ask(query: str, name: str) -> bool:
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A lock needs a transaction.")
    if connection.vendor == "sqlite":  # an open transaction is already the only writer
        return True
    with connection.cursor() as cursor:
        cursor.execute(query, [lock_number(name)])
        return bool(cursor.fetchone()[0])
