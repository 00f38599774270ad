"""The daily deal: a duplicate tournament that the site opens by itself."""

import html
import re
from datetime import UTC, date, datetime, timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.utils import timezone

from games.catalogue import OFFERINGS
from games.models import Match
from games.play import forfeits
from notifications.models import QueuedNotice
from tests.harness.events import deals_of, refused
from tests.harness.play import Api, finish, person, settle, staff
from tests.tournaments.pages.reading import at, browser_of, pages_of, read
from tournaments.actions import daily as daily_actions
from tournaments.models import Tournament
from tournaments.queries import daily

pytestmark = pytest.mark.django_db

EVENING = datetime(2027, 3, 30, 22, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(EVENING, tick=False) as traveller:
        yield traveller


@pytest.fixture
def one_deal(monkeypatch):
    monkeypatch.setattr(daily, "TURNS", 1)


def play_today(player, game="pets"):
    tournament = daily_actions.join(game, player, timezone.now())
    for match in deals_of(tournament, player):
        finish(player, match)
    settle()
    return tournament


def next_day(clock):
    clock.shift(timedelta(days=1))
    settle()


def test_it_is_offered_first_and_costs_nothing_until_somebody_plays():
    home = read("/", person())
    assert home.index("The daily deal") < home.index("Your turn")
    assert home.count("Play today ") == len(OFFERINGS)
    assert "Play today" in read("/")
    assert "Play today" in read("/daily/pets/")
    settle()

    assert not Tournament.objects.exists()
    assert not Match.objects.exists()


@pytest.mark.parametrize("game", OFFERINGS)
def test_everyone_gets_the_same_deals_once_until_midnight(game):
    ann, ben = person(), person()
    replies = [browser_of(player).post(f"/daily/{game}/play/") for player in (ann, ann, ben)]

    tournament = Tournament.objects.get()
    hers, his = deals_of(tournament, ann), deals_of(tournament, ben)
    assert replies[0].url == replies[1].url
    assert replies[0].url in [match.get_absolute_url() for match in hers]
    assert [match.deal_id for match in hers] == [match.deal_id for match in his]
    assert 2 <= len(hers) <= 6
    assert tournament.rounds.get().ends_at == datetime(2027, 3, 31, tzinfo=UTC)


@pytest.mark.slow
def test_one_player_alone_is_scored_against_par_and_gets_a_result_to_paste(clock):
    ann = person()
    tournament = play_today(ann)

    page = browser_of(ann).get("/daily/pets/").content.decode()
    pasted = html.unescape(re.search(r'readonly value="([^"]*)"', page)[1])
    assert re.fullmatch(
        r"Slowplay daily deal 2027-03-30 · Power Hungry Pets · [🟩🟨🟥]{6} [\d.]+/6 · \S+/daily/pets/", pasted
    )
    assert read(f"/tournaments/{tournament.pk}/standings/{tournament.entries.get().pk}/").count("of 3, and tied") == 6
    assert not Match.objects.published().exists()

    next_day(clock)
    tournament.refresh_from_db()
    assert (tournament.status, Match.objects.published().count()) == ("finished", 6)
    assert "Play today" in read("/daily/pets/", ann)
    assert all(read(path) for path in pages_of(tournament))
    assert not QueuedNotice.objects.exists()


@pytest.mark.slow
def test_it_is_in_no_list_of_tournaments(one_deal, clock):
    ann, boss = person(), staff()
    for _day in range(2):
        next_day(clock)
        play_today(ann)

    for path, reader in [("/tournaments/", ann), ("/organise/", boss), ("/organise/?past", boss)]:
        assert "Daily deal 20" not in read(path, reader)
    assert "Daily deal 20" not in read(f"/players/{ann.username}/")
    assert Api(ann).get("tournaments/").json()["results"] == []


@pytest.mark.slow
def test_its_name_is_in_the_readers_language(one_deal):
    ann = staff()
    tournament = play_today(ann)
    [match] = deals_of(tournament, ann)
    paths = [*pages_of(tournament), at(tournament, "deal", match.pk), f"/organise/{tournament.pk}/"]
    browser = browser_of(ann)

    for path in paths:
        page = browser.get(path, headers={"Accept-Language": "vi"}).content.decode()
        assert "Ván bài hằng ngày 2027-03-30" in page, path
        assert "Daily deal" not in page, path


@pytest.mark.slow
def test_a_streak_counts_days_in_a_row_that_were_played_through(one_deal, clock):
    ann, streaks = person(), []
    for deed in "play", "play", "leave open", "play", "resign", "stay away":
        if deed == "play":
            play_today(ann)
        elif deed != "stay away":
            [match] = deals_of(daily_actions.join("wriggle", ann, timezone.now()), ann)
            if deed == "resign":
                forfeits.resign(match.pk, ann, timezone.now())
                settle()
        streaks.append(daily.streak(ann, daily.day_of(timezone.now())))
        next_day(clock)

    assert streaks == [1, 2, 2, 1, 1, 0]


@pytest.mark.slow
def test_the_monthly_table_adds_up_its_own_days_with_today_as_it_stands(one_deal, clock):
    ann, ben = person(), person()
    first = play_today(ann)
    next_day(clock)
    second = play_today(ann)
    play_today(ben)
    while_open = daily.monthly_table("pets", date(2027, 3, 1))
    next_day(clock)
    play_today(ben)

    hers = sum(one.entries.get(player=ann).points for one in (first, second))
    march = daily.monthly_table("pets", date(2027, 3, 1))
    assert march == while_open
    assert {row.player_id: row.days for row in march} == {ann.pk: 2, ben.pk: 1}
    assert next(row.points for row in march if row.player_id == ann.pk) == pytest.approx(hers, abs=1e-4)
    assert ann.username in read("/daily/pets/?month=2027-03")
    assert ann.username not in read("/daily/pets/")
    assert browser_of().get("/daily/pets/?month=soon").status_code == 404


def test_the_pool_grows_with_yesterdays_field(one_deal, clock, monkeypatch):
    monkeypatch.setattr("tournaments.formats.duplicate.PLAYERS_TO_A_DEAL", 1)
    for _player in range(2):
        first = daily_actions.join("pets", person(), timezone.now())
    clock.shift(timedelta(days=1))
    second = daily_actions.join("pets", person(), timezone.now())

    assert [one.stage_settings[0].pool for one in (first, second)] == [1, 2]


def test_staff_turn_it_off_and_those_who_have_begun_may_finish():
    ann, ben, boss = person(), person(), staff()
    daily_actions.join("wriggle", ann, timezone.now())
    browser_of(boss).post("/daily/switch/", {"on": "no"})

    assert "The daily deal" not in read("/", ben)
    with refused("daily_deal_off"):
        daily_actions.join("wriggle", ben, timezone.now())
    assert browser_of(ann).post("/daily/wriggle/play/").url.startswith("/matches/")
    browser_of(boss).post("/daily/switch/", {"on": "yes"})
    assert "Play today" in read("/", ben)


def test_it_is_on_at_a_new_site_and_off_at_an_upgraded_one():
    upgrade = import_module("tournaments.migrations.0011_daily_deal").leave_it_off_on_an_upgraded_site
    upgrade(apps, None)
    assert daily.is_on()

    person()
    upgrade(apps, None)
    assert not daily.is_on()
