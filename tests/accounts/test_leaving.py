"""Taking one's data away, and closing the account."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.auth.tokens import digest_of, issue_token
from accounts.lifecycle.closing import close_account
from accounts.models import User
from games.models import LiveMatch
from games.queries import match_state
from games.setup import friendlies
from games.setup.start import Terms
from notifications.models import Subscription
from ratings.import_export.links import save_names
from tests.accounts.visitors import PASSWORD, sign_up, signed_in, who
from tests.harness.play import Api, bot, person, play_out, seen_by, settle, staff, start
from tournaments.models import Entry, Tournament

pytestmark = pytest.mark.django_db


@pytest.fixture
def marguerite():
    sign_up("Marguerite", "marguerite@example.org")
    return User.objects.get()


def everything_stored():
    return str([list(model._base_manager.values()) for model in apps.get_models()]).lower()


def played(players):
    match = start("kaeng", players, options={"deals": 1}, rated=True)
    play_out(players)
    settle()
    return match


def test_the_export_holds_my_share_of_every_app(marguerite):
    now = timezone.now()
    match = played([marguerite, person()])
    cup = Tournament.objects.create(name="Cup", organiser=staff(), stages=[], created_at=now, starts_at=now)
    Entry.objects.create(tournament=cup, player=bot("robot", owner=marguerite), entered_at=now)

    data = signed_in(marguerite).post("/accounts/export/").json()

    assert data["account"]["email_addresses"] == [{"email": "marguerite@example.org", "verified": False}]
    assert [robot["name"] for robot in data["bots"]] == ["robot"]
    assert data["matches"][0]["moves"][0] == {"turn": 1, "action": {"type": "draw"}, "stand_in": None}
    assert [change["match"] for change in data["ratings"]["history"]] == [match.pk]
    assert [entry["tournament_name"] for entry in data["tournaments"]["entries"]] == ["Cup"]
    assert "wanted" in data["notices"]


def test_the_export_holds_no_secret_and_no_hand_but_mine(marguerite):
    rival, robot, token = person(), bot(owner=marguerite), issue_token(marguerite)
    match = start("kaeng", [marguerite, rival, robot])

    text = signed_in(marguerite).post("/accounts/export/").text

    assert all(f'"{card}"' in text for card in seen_by(marguerite, match).view["hand"])
    hidden = [f'"{card}"' for player in (rival, robot) for card in seen_by(player, match).view["hand"]]
    secrets = [*hidden, LiveMatch.objects.get().seed, marguerite.password, token, digest_of(token)]
    assert [secret for secret in secrets if secret in text] == []


def test_closing_needs_the_password(marguerite):
    response = signed_in(marguerite).post("/accounts/close/", {"password": "a guess"})
    assert "not your password" in response.text
    assert who(response) == "Marguerite"


@pytest.mark.slow
def test_closing_leaves_no_name_address_token_session_or_subscription(marguerite):
    now = timezone.now()
    own, robots = Api(marguerite), Api(bot("marguerites-bot", owner=marguerite))
    Subscription.objects.create(user=marguerite, endpoint="https://push.example.org/marguerite", created_at=now)
    save_names({"Marguerite Smith": marguerite})
    played([marguerite, person()])
    assert "marguerite" in everything_stored()

    signed_in(marguerite).post("/accounts/close/", {"password": PASSWORD})

    assert "marguerite" not in everything_stored()
    assert (own.get("me/").status_code, robots.get("me/").status_code) == (401, 401)
    assert not Session.objects.exists()
    assert who(sign_up("Marguerite", "marguerite@example.org")) == "Marguerite"


@pytest.mark.slow
def test_closing_forfeits_live_seats_and_keeps_old_results(marguerite):
    rival, now = person(), timezone.now()
    old = played([marguerite, rival])
    result = seen_by(None, old).result
    live, waiting = (
        start("pets", [marguerite, rival]),
        friendlies.open_table(rival, Terms("pets"), [rival, marguerite], now),
    )

    close_account(marguerite, now)
    settle(now + timedelta(seconds=1))

    assert seen_by(None, live).result.ranks == (2, 1)
    assert match_state.match_with_id(waiting.pk).status == "void"
    assert seen_by(None, old).result == result
    assert seen_by(None, old).seats[0].name.startswith("closed-")
