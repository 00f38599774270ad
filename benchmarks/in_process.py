"""Django in the benchmark's own process, on the tests' throw-away database, for use with the test client."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.db import connection
from django.test.utils import setup_databases, setup_test_environment

from tests.harness import databases


@contextmanager
def site_in_this_process() -> Iterator[None]:
    """Import whatever needs Django's models only inside it."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    setup_test_environment(debug=False)
    logging.disable(logging.WARNING)  # each refusal would be logged
    if connection.vendor == "sqlite":
        setup_databases(verbosity=0, interactive=False, serialized_aliases=())
        yield
        return
    with databases.new_database(migrated=True) as name:
        connection.close()
        connection.settings_dict["NAME"] = name
        yield
