from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import guests
from games.models import LiveMatch, Match
from ratings.models import Change
from tests.harness.play import Api, bot, person, settle
from tests.tournaments.pages.reading import read, send

pytestmark = pytest.mark.django_db

CHIPS = [120, -60, -60]


@pytest.fixture
def members():
    return [person("ann", is_organiser=True), person("ben"), person("cat")]


def log(host, seats=("ann", "ben", "cat"), scores=CHIPS):
    body = {"game": "kaeng", "seats": seats, "scores": scores}
    return Api(host).post("casual-games/", body, headers={"Idempotency-Key": "once"})


@pytest.mark.slow
@pytest.mark.both_databases
def test_it_counts_once_every_member_has_confirmed(members):
    ann, ben, cat = members
    first, again = log(ann), log(ann)
    path = f"matches/{first.json()['id']}/"
    assert (first.status_code, again.status_code, Match.objects.count()) == (201, 200, 1)

    assert Api(ben).post(f"{path}accept/").status_code == 409
    assert Api(ben).post(f"{path}report/", {"scores": [-60, 120, -60]}).json()["code"] == "different_result"
    assert Api(ben).post(f"{path}report/", {"scores": CHIPS}).json()["status"] == "waiting"
    settle()
    assert (Change.objects.count(), Api().get("matches/").json()["results"]) == (0, [])

    assert "Check the result" in read("/turns/", cat)
    assert ["The result stands" in send(cat, f"/{path}report/", intent="confirm") for _ in range(2)] == [True, True]
    settle()
    assert (Change.objects.count(), LiveMatch.objects.count()) == (3, 0)
    assert "Rematch" not in read(f"/{path}", ann)


@pytest.mark.parametrize("is_declined", [True, False])
def test_one_that_is_declined_or_ignored_never_counts(members, is_declined):
    sheet = f"/matches/{log(members[0]).json()['id']}/report/"

    if is_declined:
        send(members[1], sheet, intent="decline")
    else:
        settle(timezone.now() + timedelta(days=8))

    assert "does not count" in send(members[2], sheet, intent="confirm")
    assert Match.objects.get().status == "void"


@pytest.mark.parametrize(
    ("seats", "code"),
    [
        (["ann", "ben", "ben"], "seated_twice"),
        (["ann", "ben", "robo"], "people_only"),
        (["ann", "ben", "nobody"], "unknown_player"),
        (["ben", "cat", "Lan"], "not_seated"),
        (["ann", "Lan", "Tom"], "nobody_to_confirm"),
    ],
)
def test_a_game_with_the_wrong_players_is_refused(members, seats, code):
    bot("robo"), guests.find_or_add(members[0], "Lan"), guests.find_or_add(members[0], "Tom")

    assert log(members[0], seats).json()["code"] == code


def test_the_form_logs_a_game_by_places_with_an_organisers_guest(members):
    guests.find_or_add(members[0], "Bà Lan")
    form = {"name0": "ann", "name1": "ben", "name3": "bà lan", "place0": 2, "place1": 3, "place3": 1, "rated": "on"}

    page = send(members[0], "/play/pets/log/", **form)

    assert "1 Bà Lan (guest) Place 2 ann Place 3 ben Yet to confirm: ben" in page
