"""The watch on slow work notices each kind of it."""

import socket

import pytest
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from accounts.players import house_bots as house_players
from games.play import house_bots
from games.referee import history
from games.rules.pets import PETS
from tests.harness.play import start
from tests.tournaments.formats.events import event_of, stage
from tournaments import formats

pytestmark = pytest.mark.django_db


def think():
    start("pets", house_players("easy", 2))
    house_bots.play_due(timezone.now())


def replay():
    history.retrace(PETS, 2, {}, "0" * 64, [])


def play_out():
    formats.play_out(event_of(2, stage("knockout", 2)), lambda players: (1, 2))


def call_a_server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname()).close()


def mail():
    send_mail("Hello", "", None, ["ana@example.org"])


@pytest.mark.parametrize("work", [think, replay, play_out, call_a_server, mail])
def test_slow_work_fails_a_test_only_inside_a_transaction(slow_work, work):
    work()
    slow_work.check()

    with transaction.atomic():
        work()

    with pytest.raises(AssertionError, match=f"test_slow_work.{work.__name__}"):
        slow_work.check()
    slow_work.clear()
