from io import StringIO

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from accounts.availability import vacations
from accounts.lifecycle import moderation
from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from accounts.models import User
from foundation.refusals import Refusal
from games.clocks import outages
from games.models import Match, Pulse, Seat
from games.referee import resolving
from games.setup import opening
from matchmaking import pairing, seating, wishes
from matchmaking.models import Wish
from ratings.engine.population import Rating
from ratings.ledger import intake, repeat_limits
from ratings.models import Result
from tests.accounts.visitors import signed_in
from tests.harness.play import Api, bot, person, staff
from tests.matchmaking.scenes import DAY, is_queued, join, later, names_at, resign, run

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

BODY = {"seats": 2, "clock": {"per_turn": 3600}}


def put(player, game="pets", headers=None, **changes):
    return Api(player).put(f"queue/{game}/", BODY | changes, "application/json", headers=headers)


def test_two_who_want_the_same_get_a_rated_match_and_their_wishes_end():
    ann, bo = person("ann"), person("bo")
    first = put(ann)
    assert (first.status_code, first.json()["wanted"]) == (200, 1)
    assert put(ann).json() == first.json()
    assert Api(ann).get("queue/").json()["results"] == [first.json()]
    put(bo, options=first.json()["options"])  # the defaults, spelt out

    [match] = run()

    state = Api(ann).get(f"matches/{match.pk}/").json()
    assert (state["rated"], state["origin"], state["status"]) == (True, "queue", "playing")
    assert (names_at(match), match.per_turn) == ([["ann", "bo"]], 3600)
    assert Api(ann).get("queue/").json()["results"] == []
    assert run(60) == []


@pytest.mark.parametrize("other", [{"seats": 3}, {"clock": {"per_turn": 7200}}, {"options": {"tokens": 1}}])
def test_different_wishes_do_not_meet(other):
    put(person())
    put(person(), **other)
    assert run(100) == []


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"game": "chess"}, 404, "no such game"),
        ({"seats": 9}, 422, "seats 2 to 6"),
        ({"options": {"jokers": 1}}, 422, "jokers"),
        ({"tables": 0}, 400, "tables"),
        ({"bots_after": -1}, 400, "bots_after"),
    ],
)
def test_a_bad_wish_is_explained_and_the_earlier_one_stays(changes, status, cause):
    ann = person()
    earlier = put(ann).json()
    refused = put(ann, **changes)
    assert (refused.status_code, cause in refused.json()["detail"]) == (status, True)
    assert Api(ann).get("queue/").json()["results"] == [earlier]


def test_a_request_with_a_key_counts_once_even_after_its_table_was_found():
    ann, key = person(), {"Idempotency-Key": "one"}
    put(ann, headers=key, bots_after=0)
    assert len(run()) == 1
    assert put(ann, headers=key, bots_after=0).json()["wanted"] == 0
    assert run() == []


def test_leaving_is_harmless_twice_and_nobody_is_seated_after_it():
    ann = person()
    put(ann)
    put(person())
    assert [Api(ann).delete("queue/pets/").status_code for _ in range(2)] == [204, 204]
    assert run() == []


def test_ratings_decide_who_meets_and_which_house_bots_come(monkeypatch):
    ratings = {"ann": 1900, "bo": 1200, "cy": 1880, "di": 1210, "house-expert-1": 1800}

    def current_ratings(game, ids, now):
        users = User.objects.filter(pk__in=ids)
        return {user.pk: Rating(ratings.get(user.username, 1500), 50, 9, False) for user in users}

    monkeypatch.setattr("matchmaking.cohorts.current_ratings", current_ratings)
    monkeypatch.setattr("matchmaking.seating.current_ratings", current_ratings)
    players = [person(name) for name in ("ann", "bo", "cy", "di")]
    join(*players)
    assert names_at(*run()) == [["ann", "cy"], ["bo", "di"]]
    join(players[0], bots_after=0)
    assert names_at(*run()) == [["ann", "house-expert-1"]]


def test_an_owner_and_their_bots_never_meet_and_people_meet_bots_only_by_choice():
    ann, bo = person("ann"), person("bo")
    join(ann, outside_bots=True)
    join(bot("one", owner=ann), bot("two", owner=ann))
    assert run(100) == []
    wishes.leave(ann, "wriggle")
    join(bo)
    assert run(100) == []
    join(bo, outside_bots=True)
    assert names_at(*run()) == [["bo", "one"]]


def test_house_bots_fill_in_after_the_wait_that_each_chose():
    join(person("ann"), person("bo"), seats=4, bots_after=600)
    join(person("cy"), seats=4)
    assert run(590) == []
    assert names_at(*run(601)) == [["ann", "bo", "house-normal-1", "house-normal-2"]]
    assert run(20 * DAY) == []


def test_several_tables_are_found_in_different_company():
    join(*[person(name) for name in "abcd"], tables=3)
    assert names_at(*run()) == [list(two) for two in ("ab", "ac", "ad", "bc", "bd", "cd")]


def test_keep_holds_its_tables_and_joining_again_adds_none():
    ann, bo = person(), person()
    join(ann, bo, tables=2, keep=True)
    first, second = run()
    wishes.leave(ann, "wriggle")
    wishes.leave(bo, "wriggle")
    join(ann, bo, tables=2, keep=True)
    assert run() == []

    resign(ann, first)
    assert len(run()) == 1

    wishes.leave(bo, "wriggle")
    resign(ann, second)
    assert run() == []


def test_one_who_resigns_gets_a_new_table_while_the_old_one_goes_on():
    ann = person("ann")
    join(ann, seats=3, keep=True, bots_after=5)
    join(person(), person(), seats=3)
    [match] = run()
    resign(ann, match)
    assert run(3) == []
    assert names_at(*run(9)) == [["ann", "house-normal-1", "house-normal-2"]]


def test_a_forfeit_for_absence_ends_the_wish():
    ann, bo = person(), person()
    join(ann, bo, keep=True)
    [match] = run()
    for day in range(1, 5):
        resolving.resolve_timers(later(day * DAY + 9), expired_by=later(day * DAY + 9).timestamp())
    absent = User.objects.filter(seats__match=match, seats__forfeit="absent")

    assert run(5 * DAY) == []
    assert absent
    assert not any(is_queued(player) for player in absent)


def test_turns_missed_at_matches_too_short_to_forfeit_add_up():
    ann, bo = person(), person()
    join(ann, bo, keep=True)
    for _ in range(3):
        [match] = run()
        Seat.objects.filter(match=match, player=ann).update(timeouts=1)
        resign(bo, match)
    assert run() == []
    assert (is_queued(ann), is_queued(bo)) == (False, True)


def test_a_persons_live_wish_lapses_but_a_bots_and_a_daily_one_do_not():
    ann, robo, cy = person(), bot(), person()
    join(ann, robo, per_turn=60)
    join(cy)
    assert [is_queued(player, 59) for player in (ann, robo, cy)] == [True, True, True]
    assert [is_queued(player, 61) for player in (ann, robo, cy)] == [False, True, True]
    join(person(), per_turn=60, at=58)
    assert run(61) == []


@pytest.mark.parametrize("path", ["/rules/", "/queue/news/", "/api/v1/turns/"])
def test_any_page_or_call_keeps_a_live_wish_but_does_not_bring_it_back(path):
    ann = person()
    client = Api(ann) if path.startswith("/api/") else signed_in(ann)
    join(ann, per_turn=60)
    with time_machine.travel(later(50)):
        client.get(path)
    assert (is_queued(ann, 100), is_queued(ann, 120)) == (True, False)
    with time_machine.travel(later(120)):
        client.get(path)
    assert not is_queued(ann, 121)


def test_a_vacation_holds_a_daily_wish_and_not_a_live_one():
    ann, bo = person(), person()
    join(ann, bo)
    join(ann, bo, game="pets", per_turn=60)
    vacations.begin_vacation(ann, 2, timezone.now())
    assert [match.game for match in run()] == ["pets"]
    assert [match.game for match in run(2 * DAY + 9)] == ["wriggle"]


@pytest.mark.parametrize("remove", [lambda user, now: moderation.ban(user, staff(), now), close_account])
def test_a_ban_or_a_closing_ends_the_wishes_of_a_person_and_their_bots(remove):
    ann = person()
    join(ann, bot(owner=ann), bots_after=0)
    remove(ann, timezone.now())
    assert not Wish.objects.exists()
    with pytest.raises(Refusal, match="cannot join"):
        join(ann)


@pytest.mark.parametrize(
    "change",
    [
        lambda ann: wishes.leave(ann, "wriggle"),
        lambda ann: join(ann, seats=3),
        lambda ann: moderation.ban(ann, staff(), timezone.now()),
        lambda ann: vacations.begin_vacation(ann, 2, timezone.now()),
    ],
)
def test_a_change_while_the_queue_thinks_is_heeded(monkeypatch, change):
    ann, bo = person(), person()
    join(ann, bo)
    pair = pairing.pair
    monkeypatch.setattr(pairing, "pair", lambda *args, **kwargs: change(ann) or pair(*args, **kwargs))
    assert run() == []
    assert is_queued(bo)


def test_a_crowd_is_seated_in_several_transactions(monkeypatch):
    monkeypatch.setattr(seating, "TABLES_AT_ONCE", 2)
    join(*[person() for _ in range(11)])
    assert len(run()) == 5
    assert Seat.objects.values("player").distinct().count() == 10


def test_two_runs_at_once_do_not_both_seat_the_same_players(monkeypatch):
    join(person(), person())
    pair = pairing.pair

    def let_another_run_pass(*args, **kwargs):
        monkeypatch.setattr(pairing, "pair", pair)
        seating.seat_waiting_players(later(3))
        return pair(*args, **kwargs)

    monkeypatch.setattr(pairing, "pair", let_another_run_pass)
    assert len(run()) == 1


def test_queue_tables_and_friendly_ones_share_the_quota(settings):
    settings.LIMITS = settings.LIMITS | {"open_tables": 3}
    ann = person()
    practice = opening.practise(ann, "pets", "easy", 2, timezone.now())
    join(ann, bot(owner=ann), tables=5, bots_after=0)
    assert len(run()) == 2
    assert put(ann).json()["limit"] == "open_tables"
    assert "too many tables" in signed_in(ann).get("/queue/").text
    with pytest.raises(Refusal):
        opening.practise(ann, "kaeng", "easy", 2, timezone.now())
    resign(ann, practice)
    assert len(run()) == 1


def test_nobody_is_seated_during_an_outage():
    join(person(), person())
    Pulse.objects.create(part=outages.CLOCKS, at=timezone.now().timestamp())
    assert run(600) == []
    outages.run_clocks_until(later(601))
    assert len(run(601)) == 1


def test_a_cohort_that_fails_holds_up_no_other(caplog):
    join(person(), person(), game="pets")
    Wish.objects.update(options={"gone": 1})
    join(person(), person())
    assert [match.game for match in run()] == ["wriggle"]
    assert caplog.text.count("The queue of pets failed") == 1


@pytest.mark.parametrize(("approved", "counted"), [(2, 3), (1, 1)])
def test_the_limit_on_repeats_is_lifted_only_among_approved_bots(monkeypatch, approved, counted):
    monkeypatch.setattr(repeat_limits, "LINE_UP_LIMIT", 1)
    bots = [bot(owner=person()), bot(owner=person())]
    chosen = [one.pk for one in bots[:approved]]
    signed_in(staff()).post("/admin/accounts/user/", {"action": "approve", "_selected_action": chosen})
    join(*bots, tables=3)
    for match in run():
        resign(bots[0], match)
    intake.record_due(later(9))
    assert (Result.objects.count(), Result.objects.filter(over_limit=False).count()) == (3, counted)


def test_a_rematch_of_a_queue_match_is_a_friendly_one():
    ann = person()
    join(ann, bots_after=0)
    [match] = run()
    resign(ann, match)
    signed_in(ann).post(match.get_absolute_url(), {"intent": "rematch"})
    assert Match.objects.get(rematch_of=match).origin == "friendly"


def test_only_the_bots_that_the_token_command_makes_are_approved(monkeypatch):
    monkeypatch.setattr("accounts.management.commands.token.migrate", lambda: None)
    bot("owned", owner=person())
    call_command("token", "made", "owned", "--bot", stdout=StringIO())
    assert [user.username for user in User.objects.filter(is_approved_bot=True)] == ["made"]
    with pytest.raises(Refusal, match="not a bot"):
        moderation.approve_bot(person())


def test_wishes_are_in_the_export():
    ann = person("ann")
    join(ann, bot("robo", owner=ann), person())
    rows = export_of(ann, timezone.now())["queue"]
    assert [(row["name"], row["game"]) for row in rows] == [("ann", "wriggle"), ("robo", "wriggle")]
