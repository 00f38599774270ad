"""Unexpected errors: what is safe to log about one, and whether the database is to blame."""

import traceback

from django.db import InterfaceError, OperationalError

FLAGGED_AFTER = 5  # failures in a row


def describe(error: BaseException) -> str:
    """The kind of error and where it arose. Its message is left out, since it may quote a seed or a card."""
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"


def is_database_down(error: BaseException) -> bool:
    """Also true of a deadlock or a lock that timed out: the same work will succeed later."""
    return isinstance(error, OperationalError | InterfaceError)
