"""What `serve --demo` sets up."""

import pytest
from django.utils import timezone

from accounts.models import User
from games.models import Match
from slowplay import demo
from tests.harness.play import Api
from tournaments.models import Season, Tournament


def counts():
    return [model.objects.count() for model in (User, Season, Tournament, Match)]


@pytest.mark.slow
def test_the_demo_leads_to_a_turn_a_season_and_a_club_night_and_adds_them_only_once(db, client):
    link = demo.set_up(timezone.now())

    turns = Api(User.objects.named("demo").get()).get("turns/").json()["results"]
    assert client.get(link).url in [f"/matches/{turn['id']}/" for turn in turns]
    season = Season.objects.get()
    table = Api().get(f"seasons/{season.pk}/standings/").json()["results"]
    assert [row["events"] for row in table] == [2] * 8
    nights = season.events.filter(mode="in_person").order_by("edition")
    assert [night.status for night in nights] == ["finished", "finished", "running", "registration"]
    home = client.get("/").text
    for address in (season.get_absolute_url(), nights[2].get_absolute_url(), "/daily/"):
        assert f'href="{address}"' in home

    before = counts()
    demo.set_up(timezone.now())
    assert counts() == before
