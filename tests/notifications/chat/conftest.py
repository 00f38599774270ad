import pytest

from tests.notifications.chat.server import chat_server


@pytest.fixture
def service(db):
    with chat_server() as server:
        yield server
