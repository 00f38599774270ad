import pytest

from tests.system.access.club import a_club


@pytest.fixture(scope="module")
def club(django_db_setup, django_db_blocker):
    with a_club(django_db_blocker) as built:
        yield built
