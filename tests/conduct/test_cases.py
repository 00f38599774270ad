"""Complaints and patterns, from their opening to their closing."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from accounts.models import Ban, User
from conduct import cases, patterns, scanning
from conduct.models import Case
from conduct.patterns import PlayedMatch, SeatResult
from games.models import Match, Seat
from games.setup import friendlies
from games.setup.start import Terms
from ratings.ledger import intake
from tests.accounts.visitors import signed_in
from tests.conduct.scenes import ban_on_the_page, look_for_patterns, throw, ticked_on
from tests.harness import events
from tests.harness.play import Api, bot, person, settle, staff, start
from tests.matchmaking.scenes import resign

pytestmark = pytest.mark.django_db


@pytest.fixture
def boss():
    return signed_in(staff("boss"))


def leaderboard():
    return {row["player"]: row["rating"] for row in Api().get("ratings/wriggle/?all=true").json()["results"]}


@pytest.mark.slow
@pytest.mark.both_databases
def test_ten_thrown_matches_are_noticed_and_a_ban_that_voids_them_takes_the_winner_off_the_top(boss):
    cheat, puppet, ann, bo = (person(name) for name in ("cheat", "puppet", "ann", "bo"))
    throw(bo, ann, 2)
    thrown = throw(puppet, cheat, 10)
    settle()
    farmed = leaderboard()
    assert next(iter(farmed)) == "cheat"
    assert not User.objects.filter(is_active=False).exists()

    assert "wait for a look: 1" in boss.get("/").text
    assert "resigned 10 rated matches without a move" in boss.get("/cases/").text
    case = Case.objects.get()
    evidence = boss.get(case.get_absolute_url()).text
    assert all(match.get_absolute_url() in evidence for match in thrown)

    url = f"/players/puppet/ban/?case={case.pk}"
    assert url in evidence
    preview = ban_on_the_page(boss, url, reason="Threw matches.", void=ticked_on(boss.get(url)))
    [(_game, ratings)] = preview.context["effects"].ratings
    assert {move.player.name: move.after for move in ratings.largest} == {"cheat": None, "puppet": None}
    settle()

    assert leaderboard() == {"ann": farmed["ann"], "bo": farmed["bo"]}
    assert set(Match.objects.filter(status="void")) == set(thrown)
    assert "Threw matches." not in signed_in(ann).get(thrown[0].get_absolute_url()).text
    assert Ban.objects.get().user == puppet

    boss.post(case.get_absolute_url(), {"note": "Done."})
    settle()
    assert "Nothing waits for a look." in boss.get("/cases/").text
    assert "puppet" in boss.get("/cases/?closed=1").text


def test_a_case_grows_while_it_is_open_and_once_closed_returns_only_on_enough_new_matches():
    loser, winner = person(), person()
    throw(loser, winner, 4)
    throw(loser, winner, rated=False)
    throw(loser, person())
    look_for_patterns()
    assert not Case.objects.exists()

    for count in (5, 6):
        throw(loser, winner)
        look_for_patterns()
        assert Case.objects.get().matches.count() == count
    cases.close(Case.objects.get(), staff(), "", timezone.now())

    fresh = throw(loser, winner, 4)
    look_for_patterns()
    assert not Case.objects.still_open().exists()
    fresh += throw(loser, winner)
    look_for_patterns()
    assert set(Case.objects.still_open().get().matches.all()) == set(fresh)


def test_the_search_reads_a_bounded_share_and_is_cheap_when_nothing_is_new(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(scanning, "RESULTS_AT_ONCE", 2)
    throw(person(), person(), 3)
    intake.record_due(timezone.now())

    assert [scanning.scan(timezone.now()), scanning.scan(timezone.now())] == [True, False]
    with django_assert_num_queries(2):
        scanning.scan(timezone.now())


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        ({"own_moves": 3}, "losing_streak", "lost 10 rated friendly matches"),
        ({"forfeit": "absent"}, "absences", "forfeited 10 rated matches"),
    ],
)
def test_the_other_patterns_reach_the_list(boss, change, kind, words):
    loser, winner = person(), person()
    throw(loser, winner, 5)
    throw(loser, winner, 5)
    Seat.objects.filter(player=loser).update(**change)

    look_for_patterns()

    assert Case.objects.get(kind=kind).matches.count() == 10
    assert not Case.objects.filter(kind="thrown").exists()
    assert words in boss.get("/cases/").text


def played(day, rank=2, forfeit="", kind="person", origin="friendly"):
    began = timezone.now() + timedelta(days=day)
    own, rival = SeatResult(1, kind, rank, forfeit, 9), SeatResult(2, kind, 3 - rank, "", 9)
    return PlayedMatch(str(day), origin, began, began + timedelta(hours=1), own, [rival])


def test_a_win_breaks_a_streak_and_bots_and_drawn_opponents_make_none():
    losses = [played(-day) for day in range(10)]
    assert len(list(patterns.losing_streaks(losses))) == 1

    assert not any(patterns.losing_streaks([*losses[:5], played(-4.5, rank=1), *losses[5:]]))
    assert not any(patterns.losing_streaks([played(-day, kind="bot") for day in range(10)]))
    assert not any(patterns.losing_streaks([played(-day, origin="tournament") for day in range(10)]))


def test_going_away_once_from_many_tables_is_no_pattern():
    at_once = [played(0, forfeit="absent")] * 5

    assert not any(patterns.repeated_absences(at_once))
    assert any(patterns.repeated_absences([played(2, forfeit="absent"), *at_once]))


def test_a_player_reports_another_with_their_shared_matches_as_evidence(boss):
    ann, troll = person("ann"), person("troll")
    shared, _other = start("pets", [ann, troll]), start("pets", [person(), troll])
    browser = signed_in(ann)
    assert "/players/troll/complaint/" in browser.get("/players/troll/").text

    for _ in range(2):
        reply = browser.post("/players/troll/complaint/", {"text": "<b>Stalls</b>\r\nevery turn"}, follow=True)
        assert "has gone to the site" in reply.text

    case = Case.objects.get()
    assert list(case.matches.all()) == [shared]
    assert "&lt;b&gt;Stalls&lt;/b&gt;<br>every turn" in boss.get(case.get_absolute_url()).text
    assert [complaint["player"] for complaint in export_of(ann, timezone.now())["complaints"]] == ["troll"]
    assert export_of(troll, timezone.now())["complaints"] == []


def test_a_watcher_reports_a_match_and_staff_can_go_on_to_each_player(boss):
    match = start("pets", [person("ann"), bot("robo", owner=person())])
    browser, url = signed_in(person()), f"/matches/{match.pk}/complaint/"
    assert url in browser.get(match.get_absolute_url()).text

    browser.post(url, {"text": "They help each other."})

    page = boss.get(Case.objects.get().get_absolute_url()).text
    assert "/players/ann/ban/" in page
    assert "/players/robo/ban/" in page


def test_a_report_that_is_refused_says_why_and_keeps_its_words(monkeypatch):
    monkeypatch.setattr(cases, "MOST_COMPLAINTS_A_DAY", 1)
    ann, _troll = person("ann"), person("troll")
    browser, waiting = signed_in(ann), friendlies.open_table(ann, Terms("pets"), [ann, None], timezone.now())
    assert browser.post("/players/ann/complaint/", {"text": "Me"}).status_code == 409
    assert browser.post(f"/matches/{waiting.pk}/complaint/", {"text": "Slow"}).status_code == 409
    assert browser.post("/players/troll/complaint/", {"text": "x" * 1001}).status_code == 422
    browser.post("/players/troll/complaint/", {"text": "First"})

    reply = browser.post("/players/troll/complaint/", {"text": "Second"})

    assert (reply.status_code, "1 reports a day" in reply.text, "Second" in reply.text) == (429, True, True)
    assert Case.objects.get().text == "First"


def test_a_sealed_match_shows_no_result_and_cannot_be_voided_with_a_ban(boss):
    ann = person("ann")
    sealed, _ = events.deals_of(events.running(events.duplicate(), players=[ann, person()]), ann)
    resign(ann, sealed)
    case = cases.complain_of_match(person(), sealed, "Odd.", timezone.now())
    assert Match.objects.get(pk=sealed.pk).status == "finished"

    page = boss.get(case.get_absolute_url()).text

    assert (sealed.get_absolute_url() in page, "resigned" in page, "moves:" in page) == (True, False, False)
    assert "Odd." not in page
    assert boss.post("/players/ann/ban/", {"reason": "Odd.", "void": sealed.pk}).status_code == 422


def test_staff_who_play_in_a_match_read_a_report_of_it_only_when_it_is_over(boss):
    ann, playing = person("ann"), staff()
    match = start("pets", [ann, playing])
    case = cases.complain_of_match(ann, match, "I hold the cat.", timezone.now())

    def shown_to(browser):
        return ["I hold the cat." in browser.get(url).text for url in ("/cases/", case.get_absolute_url())]

    assert (shown_to(boss), shown_to(signed_in(playing))) == ([True, True], [False, False])
    resign(ann, match)
    assert shown_to(signed_in(playing)) == [True, True]


def test_closing_an_account_takes_its_complaints_but_does_not_hide_what_another_gained():
    puppet, cheat, ann = person(), person(), person()
    throw(puppet, cheat, 5)
    cases.complain_of_player(puppet, ann, "Rude.", timezone.now())
    cases.complain_of_player(ann, puppet, "Throws.", timezone.now())

    close_account(puppet, timezone.now())
    look_for_patterns()
    assert Case.objects.get().winner == cheat

    close_account(cheat, timezone.now())
    assert not Case.objects.exists()
