"""What a channel hears of a tournament, and that it stays true."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts import guests
from notifications.chat import sending
from notifications.models import Chat
from tests.harness.events import (
    DAY,
    at_once,
    decide_round,
    direct,
    duplicate,
    intent,
    knockout,
    open_matches,
    running,
    scheduled,
    seated_at,
    swiss,
)
from tests.harness.play import Api, person, seen_by, staff
from tests.notifications.scenes import minutes
from tests.tournaments.in_person import nights
from tests.tournaments.seasons import scenes
from tournaments.actions import acts, guest_history
from tournaments.director import seasons, starting
from tournaments.models import Season, Tournament

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def chat(service):
    with time_machine.travel(NOW, tick=False):
        yield service.connect("telegram")


def named(*names):
    return [person(name) for name in names]


def ask(event, path, method="POST", **body):
    response = getattr(Api(staff()), method.lower())(path, body, content_type="application/json")
    assert response.status_code < 300, response.text
    direct(event)


def overturn(event, match, **more):
    ranks = [3 - seat.rank for seat in match.seats.order_by("number")]
    ask(event, f"matches/{match.pk}/ruling/", ranks=ranks, reason="Misread", **more)


@pytest.mark.slow
def test_a_channel_hears_each_step_once_in_the_events_time_zone(service):
    event = scheduled(swiss(2, 2, round_limit=DAY), players=named("ana", "bo"), time_zone="Asia/Bangkok")
    opened = "Entries are open for “Friday cup” (Power Hungry Pets). It starts Mon 4 Mar, 20:00 +07."
    assert service.hears() == [opened]

    starting.start(event, intent(event.organiser))
    [drawn] = service.hears()
    assert drawn.startswith("“Friday cup”, round 1: the tables are drawn. Play ends by Tue 5 Mar, ")
    assert service.shown[-1].endswith(f"/tournaments/{event.pk}/rounds/1/1/")

    [match] = open_matches(event)
    [awaited] = [player for player in seated_at(match) if seen_by(player, match).legal]
    assert service.hears(NOW + timedelta(hours=11)) == []
    waiting = f"“Friday cup”, round 1: still waiting for a move from {awaited.username}."
    assert service.hears(NOW + timedelta(hours=13)) == [waiting]
    assert service.hears(NOW + timedelta(hours=20)) == []

    decide_round(event)
    decide_round(event)  # round 2 came and went between two looks
    assert service.hears(NOW + timedelta(hours=21)) == ["“Friday cup” is over. The winner is ana."]
    assert service.hears(NOW + timedelta(days=2)) == []


def test_a_channel_hears_in_its_own_language(service):
    service.connect("slack", language="th")
    service.connect("line", language="vi")
    running(players=2)

    heard = " ".join(service.hears())

    assert [word for word in ("round 1", "รอบ", "vòng") if word not in heard] == []


def test_nothing_is_heard_of_drafts_daily_deals_closed_entries_or_other_organisers(service, chat):
    organiser = person(is_organiser=True)
    Chat.objects.update(organiser=organiser)
    running(players=2)
    draft = scheduled(organiser=organiser, draft=True)
    running(players=2, organiser=organiser, review_rounds=True)
    daily = running(duplicate(deals=1), players=2, organiser=organiser)
    Tournament.objects.filter(pk=daily.pk).update(day=NOW.date())
    scheduled(organiser=organiser, invitation_only=True)
    scheduled(organiser=organiser, name="Later", opens_at=NOW + minutes(30))
    assert service.hears() == []

    ask(draft, f"tournaments/{draft.pk}/cancel/", reason="No room")

    [opened] = service.hears(NOW + minutes(30))
    assert opened.startswith("Entries are open for “Later”")


def test_a_moved_start_and_a_cancellation_are_told_to_those_who_heard_of_the_event(service):
    event = scheduled()
    service.hears()
    ask(event, f"tournaments/{event.pk}/", "PATCH", starts_at="2030-03-05T09:00:00Z")
    assert service.hears() == ["“Friday cup” now starts Tue 5 Mar, 09:00 UTC."]
    service.connect("slack")

    ask(event, f"tournaments/{event.pk}/cancel/", reason="No room")

    assert service.hears() == ["“Friday cup” is cancelled."]


@pytest.mark.slow
def test_a_correction_is_told_only_if_the_wrong_winner_was(service):
    event = running(knockout(), players=named("ana", "bo"))
    [final] = open_matches(event)
    decide_round(event)
    sending.send_due(timezone.now())  # ana's win waits in the outbox
    overturn(event, final)
    assert service.hears() == ["“Friday cup” is over. The winner is bo."]

    overturn(event, final)

    assert service.hears(NOW + timedelta(days=30)) == ["Correction: “Friday cup” is over. The winner is ana."]


@pytest.mark.slow
def test_a_redraw_withdraws_the_result_and_tells_of_the_new_round(service):
    event = running(knockout(), players=named("ana", "bo", "cy", "di"))
    first = open_matches(event)[0]
    decide_round(event)
    service.hears()
    decide_round(event)
    assert service.hears() == ["“Friday cup” is over. The winner is ana."]

    overturn(event, first, later="redraw")
    assert service.hears() == [
        "Correction: “Friday cup” is not over after all. Its result is withdrawn, and play goes on.",
        "“Friday cup”, round 2: the tables are drawn again, after a correction.",
    ]

    decide_round(event)
    assert service.hears() == ["“Friday cup” is over. The winner is bo."]


def test_results_from_before_it_was_connected_or_while_it_was_long_off_are_not_news(service):
    decide_round(running(knockout(), players=2))
    service.connect("slack", now=NOW + minutes(1))
    Chat.objects.filter(service="telegram").update(is_on=False)
    assert service.hears(NOW + minutes(1)) == []

    Chat.objects.update(is_on=True, wake_at=NOW)

    assert service.hears(NOW + timedelta(days=8)) == []
    assert len(service.hears(NOW + timedelta(days=6))) == 1  # had it been turned on sooner


def test_rounds_at_once_are_one_piece_of_news_and_a_paused_event_awaits_nobody(service):
    event = running(at_once(round_limit=DAY), players=4)
    [drawn] = service.hears()
    assert drawn.startswith("“Friday cup”, all league rounds: the tables are drawn.")

    ask(event, f"tournaments/{event.pk}/pause/", reason="Holiday")

    assert service.hears(NOW + timedelta(hours=13)) == []


def test_a_duplicate_round_names_nobody_while_it_is_sealed(service):
    running(duplicate(deals=1), players=2)

    [drawn] = service.hears()
    assert drawn.startswith("“Friday cup”, round 1: the deals are ready to play. Play ends by Tue 5 Mar, ")
    assert service.hears(NOW + timedelta(hours=23)) == []


def test_in_person_it_hears_of_late_tables_and_of_a_guest_who_won(service):
    night = nights.night(swiss(2, 1, round_limit=1800), guests=["Bà Lan", "Tom"])
    assert service.hears() == ["“Friday cup”, round 1: the tables are drawn."]
    assert service.hears(NOW + minutes(25)) == []
    late = "“Friday cup”, round 1: still waiting for the results of these tables: 1."
    assert service.hears(NOW + minutes(31)) == [late]

    decide_round(night)

    assert service.hears(NOW + minutes(32)) == ["“Friday cup” is over. The winner is Bà Lan (guest)."]


@pytest.mark.slow
def test_a_seasons_champion_is_corrected_and_withdrawn_like_a_winner(service):
    organiser = person(is_organiser=True)
    service.connect("slack", organiser=person(is_organiser=True))
    season = Season.objects.create(name="Spring", organiser=organiser, created_at=NOW)
    event = scenes.played(season, named("ana", "bo"))
    scenes.end(season)
    assert service.hears()[1:] == ["The season “Spring” is over. The champion is ana."]

    overturn(event, event.rounds.get().fixtures.get().match)
    seasons.review_due(NOW)
    assert service.hears()[1:] == ["Correction: The season “Spring” is over. The champion is bo."]

    scenes.patch(organiser, f"seasons/{season.pk}/", ends_at=None)
    assert service.hears() == ["Correction: The season “Spring” is not over after all, so it has no champion yet."]


def test_a_champion_who_claims_an_account_is_no_correction(service):
    organiser = person(is_organiser=True)
    season = Season.objects.create(name="Spring", organiser=organiser, created_at=NOW)
    decide_round(nights.night(swiss(2, 1), guests=["Lan", "Tom"], organiser=organiser, season=season.pk))
    scenes.end(season)
    assert service.hears()[1:] == ["The season “Spring” is over. The champion is Lan (guest)."]

    guest_history.claim(guests.claim_code_of(guests.find(organiser, "Lan")), person("lan"), NOW)
    seasons.review_due(NOW)

    assert scenes.state_of(season)["champions"] == ["lan"]
    assert service.hears() == []


def test_a_disqualified_player_is_never_named_as_the_winner(service):
    event = running(knockout(), players=named("ana", "bo"))
    decide_round(event)
    for name in ("ana", "bo"):
        acts.disqualify(event, intent(event.organiser), name)

    assert service.hears() == ["“Friday cup” is over, with no winner."]
