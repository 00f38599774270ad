from datetime import timedelta

import msgspec
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import guests
from accounts.lifecycle.closing import close_account
from tests.harness.events import (
    decide_all,
    decide_round,
    direct,
    intent,
    knockout,
    open_matches,
    plan,
    players_of,
    running,
    scheduled,
    season,
    seated_at,
    swiss,
    told,
)
from tests.harness.play import Api, bot, person, staff
from tests.tournaments.in_person import nights
from tests.tournaments.seasons.scenes import end, patch, played, rows_of, state_of, table_of
from tournaments import season_notices
from tournaments.actions import acts, creating, guest_history, rulings
from tournaments.actions.entering import entries
from tournaments.director import seasons as director
from tournaments.director import starting
from tournaments.formats import season_table
from tournaments.models import Season
from tournaments.queries import seasons

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)


@pytest.fixture
def three():
    return [person(name) for name in ("ann", "ben", "cat")]


def review(now=None):
    director.review_due(now or timezone.now())


def rule(match, best_first, by, **more):
    rulings.rule(match.pk, intent(by), [best_first.index(player) + 1 for player in seated_at(match)], **more)


@pytest.mark.slow
def test_a_season_is_made_once_and_adds_up_the_best_events_of_any_game(three):
    ann, ben, cat = three
    api, key = Api(person(is_organiser=True)), {"Idempotency-Key": "once"}
    made = [api.post("seasons/", {"name": " Winter ", "best_of": 2}, headers=key) for _ in range(2)]
    winter = Season.objects.get(pk=made[0].json()["id"], name="Winter")
    played(winter, [ann, ben, cat], game="pets")
    played(winter, [ben, cat, ann], mode="in_person")
    played(winter, [cat, ben], game="wriggle")

    assert made[0].status_code == 201
    assert [one["id"] for one in Api().get("seasons/").json()["results"]] == [winter.pk]
    assert table_of(winter) == [(1, "ben", 1.5), (1, "cat", 1.5), (3, "ann", 1)]
    assert [row["events"] for row in rows_of(winter)] == [3, 3, 2]
    assert [result["counts"] for result in rows_of(winter)[0]["results"]] == [True, True, False]
    assert len(Api().get(f"tournaments/?season={winter.pk}").json()["results"]) == 3


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"name": " "}, 422),
        ({"best_of": 0}, 400),
        ({"ends_at": "2001-01-01T00:00:00Z"}, 422),
        ({"name": "x" * 101}, 422),
    ],
)
def test_bad_settings_are_refused(body, status):
    assert Api(person(is_organiser=True)).post("seasons/", {"name": "Winter"} | body).status_code == status
    assert not Season.objects.exists()


def test_only_a_seasons_managers_put_an_event_into_it():
    winter, outsider = season(), person(is_organiser=True)
    body, event = msgspec.to_builtins(plan()), scheduled(organiser=outsider)

    assert Api(outsider).post("tournaments/", body | {"season": winter.pk}).status_code == 403
    assert Api(outsider).post("tournaments/", body | {"season": "none"}).json()["code"] == "unknown_season"
    assert patch(outsider, f"tournaments/{event.pk}/", season=winter.pk).status_code == 403
    assert patch(staff(), f"tournaments/{event.pk}/", season=winter.pk).json()["season"] == winter.pk
    assert patch(outsider, f"tournaments/{event.pk}/", name="Plate").json()["season"] == winter.pk
    event.refresh_from_db()
    assert creating.clone(event, intent(outsider), event.starts_at).season is None


def test_a_finished_event_can_join_and_leave_and_a_cancelled_one_gives_nothing(three):
    winter = season()
    event = played(season(winter.organiser), three)
    cancelled = running(swiss(3, 2), players=three, organiser=winter.organiser, season=winter.pk)
    decide_round(cancelled)
    acts.cancel(cancelled, intent(winter.organiser))
    assert table_of(winter) == []

    patch(winter.organiser, f"tournaments/{event.pk}/", season=winter.pk)
    assert table_of(winter) == [(1, "ann", 1), (2, "ben", 0.5), (3, "cat", 0)]
    assert table_of(event.season) == []
    assert Api(winter.organiser).delete(f"seasons/{winter.pk}/").status_code == 409
    assert Api(winter.organiser).delete(f"seasons/{event.season_id}/").status_code == 204


def test_house_bots_are_beaten_but_not_listed_and_a_substitute_has_the_places_points(three):
    ann, ben, cat = three
    winter = season()
    event = running(swiss(3, 2), players=[ann, ben], fill_to=3, organiser=winter.organiser, season=winter.pk)
    order = players_of(event)
    acts.substitute(event, intent(staff()), "ann", "cat")
    decide_all(event, [cat, *order])

    assert table_of(winter) == [(1, "cat", 1), (2, "ben", 0.5)]


def test_editions_and_copies_join_up_to_the_last_day_and_the_season_waits_for_its_events(three):
    start = timezone.now() + DAY
    winter = season(ends_at=start + 10 * DAY)
    settings = {"organiser": winter.organiser, "season": winter.pk, "starts_at": start}
    first = running(swiss(3, 1), players=three, repeat="weekly", **settings)
    second, draft = first.next_edition(), creating.clone(first, intent(winter.organiser), start + DAY)
    acts.cancel(second, intent(winter.organiser))

    assert [one.season for one in (second, draft, second.next_edition())] == [winter, winter, None]
    assert creating.clone(first, intent(winter.organiser), start + 11 * DAY).season is None
    review(winter.ends_at)
    assert state_of(winter)["status"] == "running"

    decide_all(first, three)
    review(winter.ends_at - DAY)
    assert state_of(winter)["champions"] == []
    review(winter.ends_at)
    review(winter.ends_at)
    assert (state_of(winter)["status"], state_of(winter)["champions"]) == ("finished", ["ann"])
    assert (told(season_notices.CHAMPION), told(season_notices.FINISHED)) == (three[:1], three[1:])
    draft.refresh_from_db()
    assert draft.season is None


@pytest.mark.slow
def test_ending_it_lets_coming_events_go_and_fixes_what_counts_until_it_is_reopened(three):
    winter = season()
    organiser, event = winter.organiser, played(winter, three, repeat="weekly")
    played(winter, three[::-1])

    assert end(winter)["champions"] == ["ann", "ben", "cat"]
    assert end(winter) == state_of(winter)
    assert told(season_notices.JOINT_CHAMPION) == three
    assert event.next_edition().season is None
    for reply in (
        patch(organiser, f"tournaments/{event.pk}/", season=None),
        patch(organiser, f"tournaments/{event.next_edition().pk}/", season=winter.pk),
        patch(organiser, f"seasons/{winter.pk}/", best_of=1),
    ):
        assert reply.json()["code"] == "season_over"
    reopened = patch(organiser, f"seasons/{winter.pk}/", ends_at=None, best_of=1).json()
    review()
    assert (reopened["status"], reopened["champions"]) == ("running", [])
    assert state_of(winter) == reopened
    assert table_of(winter) == [(1, "ann", 1), (1, "cat", 1), (3, "ben", 0.5)]


def test_a_bots_owner_hears_of_its_title_and_its_place():
    winter, owners = season(), [person(), person()]
    played(winter, [bot(owner=owner) for owner in owners])

    end(winter)

    assert told(season_notices.CHAMPION) + told(season_notices.FINISHED) == owners


def test_a_correction_moves_the_title_and_both_are_told(three):
    ann, ben, cat = three
    winter = season()
    event = played(winter, three)
    end(winter)

    rule(event.rounds.get().fixtures.get().match, [ben, ann, cat], winter.organiser)
    review()
    assert table_of(winter) == [(1, "ben", 1), (2, "ann", 0.5), (3, "cat", 0)]
    assert state_of(winter)["champions"] == ["ben"]
    assert (told(season_notices.CHAMPION), told(season_notices.TITLE_LOST)) == ([ann, ben], [ann])

    acts.disqualify(event, intent(winter.organiser), "ben")
    review()
    assert table_of(winter) == [(1, "ann", 1), (2, "cat", 0.5), (3, "ben", 0)]
    assert state_of(winter)["champions"] == ["ann"]


@pytest.mark.slow
def test_a_ruling_that_reopens_an_event_suspends_the_title():
    winter, four = season(), [person(name) for name in ("ann", "ben", "cat", "dan")]
    event = running(knockout(), players=four, organiser=winter.organiser, season=winter.pk)
    semi_final = open_matches(event)[1]
    decide_all(event, four)
    end(winter)

    rule(semi_final, [four[2], four[1]], winter.organiser, later="redraw")
    review()
    assert (state_of(winter)["status"], state_of(winter)["champions"], table_of(winter)) == ("running", [], [])

    decide_all(event, four)
    review()
    assert state_of(winter)["champions"] == ["ann"]
    assert told(season_notices.CHAMPION) == four[:1]


def test_no_champion_is_named_from_a_table_that_changed_while_it_was_read(three, monkeypatch):
    winter = season(ends_at=timezone.now() + DAY)
    event, leaders = played(winter, three), season_table.leaders

    def meddle(rows):
        acts.disqualify(event, intent(winter.organiser), "ann")
        return leaders(rows)

    with monkeypatch.context() as patched:
        patched.setattr(season_table, "leaders", meddle)
        review(winter.ends_at)
    assert state_of(winter)["champions"] == []
    review(winter.ends_at)
    assert state_of(winter)["champions"] == ["ben"]


@pytest.mark.slow
def test_a_claimed_guest_brings_points_and_title_and_a_closed_account_keeps_its_row(three):
    ann, ben, _cat = three
    winter = season()
    played(winter, [ann, ben])
    for _ in range(2):
        night = nights.night(players=[ben], guests=["Lan"], organiser=winter.organiser, season=winter.pk)
        guest = guests.find(winter.organiser, "Lan")
        decide_all(night, [guest, ben])
    assert end(winter)["champions"] == [guest.username]

    guest_history.claim(guests.claim_code_of(guest), ann, timezone.now())
    close_account(ben, timezone.now())
    review()
    assert table_of(winter) == [(1, "ann", 3), (2, ben.username, 0)]
    assert ben.username != "ben"
    assert state_of(winter)["champions"] == ["ann"]
    assert told(season_notices.CHAMPION) == []


def test_the_file_has_a_column_for_each_event_and_runs_no_formula(three):
    winter = season()
    played(winter, three, name="=1+1")
    played(winter, three[1:], name="Plate")

    lines = Api().get(f"seasons/{winter.pk}/standings.csv").content.decode("utf-8-sig").splitlines()

    assert lines == [
        "rank,player,points,events,1. =1+1,2. Plate",
        "1,ben,1.5,2,0.5,1.0",
        "2,ann,1.0,1,1.0,",
        "3,cat,0.0,2,0.0,0.0",
    ]


@pytest.mark.slow
def test_the_table_costs_two_queries_however_many_events_and_then_one(three):
    winter = season()
    for _ in range(3):
        played(winter, three)

    for expected in (2, 1):
        with CaptureQueriesContext(connection) as queries:
            seasons.table_of(winter)
        assert len(queries) == expected


@pytest.mark.slow
def test_a_final_invites_the_top_with_ties_and_is_seeded_by_the_table_at_its_start(three):
    ann, ben, cat = three
    winter, dan, newcomer = season(), person("dan"), person("new")
    played(winter, [cat, ann, dan])
    played(winter, [cat, ben, dan])
    final = scheduled(knockout(), players=[newcomer], organiser=winter.organiser, invitation_only=True)
    api, body = Api(winter.organiser), {"season": winter.pk, "top": 2}

    assert api.post(f"tournaments/{final.pk}/invite-from-season/", body).json()["act"]["details"]["players"] == 3
    assert api.post(f"tournaments/{final.pk}/invite-from-season/", body).json()["act"] is None
    api.post(f"tournaments/{final.pk}/seed-from-season/", {"season": winter.pk})
    for player in (ben, ann, cat):
        entries.enter(final, intent(player))
    starting.start(final, intent(winter.organiser))
    direct(final)

    assert players_of(final) == [cat, ben, ann, newcomer]
    assert api.post(f"tournaments/{final.pk}/seed-from-season/", {"season": None}).status_code == 409


def test_a_guest_is_entered_in_a_final_in_person_and_left_out_online(three):
    winter = season()
    night = nights.night(players=three[:1], guests=["Lan"], organiser=winter.organiser, season=winter.pk)
    decide_all(night, [three[0], guests.find(winter.organiser, "Lan")])
    statuses = {}
    for mode in ("online", "in_person"):
        final = scheduled(organiser=winter.organiser, mode=mode)
        act = acts.invite_from_season(final, intent(winter.organiser), winter.pk, 8)
        statuses[mode] = sorted(final.entries.values_list("status", flat=True)), act.details["left_out"]

    assert statuses == {"online": (["invited"], 1), "in_person": (["entered", "invited"], 0)}
