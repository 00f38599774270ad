import re
from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from tests.harness.events import (
    DAY,
    decide_round,
    intent,
    knockout,
    open_matches,
    players_of,
    running,
    scheduled,
    seated_at,
    swiss,
    table_of,
)
from tests.harness.play import person, seen_by
from tests.tournaments.organiser.browsing import act_on, manage, open_page, signed_in
from tournaments.actions import acts
from tournaments.models import Table
from tournaments.organiser.acts import ACTS

pytestmark = pytest.mark.django_db


def statuses(tournament):
    return dict(tournament.entries.values_list("player__username", "status"))


@pytest.mark.slow
def test_an_extension_sent_six_times_is_one_that_is_shown_logged_and_can_be_taken_back():
    tournament = running(swiss(round_limit=DAY))
    promised, form = tournament.ends_by, act_on(tournament, "extend")

    for _ in range(6):
        page = form.press("Extend", seconds_amount=14, seconds_unit=DAY, reason="Floods.")

    tournament.refresh_from_db()
    assert tournament.ends_by == promised + timedelta(days=14)
    assert "Extended by 14 days." in page.text
    assert manage(tournament, "log").text.count("Floods.") == 1
    undoing = act_on(tournament, "undo", act=tournament.acts.get(kind="extend").pk)
    assert "The extension by 14 days" in undoing.text
    undoing.press("Take it back", reason="It dried.")
    tournament.refresh_from_db()
    assert tournament.ends_by == promised


def test_a_form_used_again_for_another_act_says_so_and_works_when_sent_once_more():
    tournament = running()
    form = act_on(tournament, "announce")
    form.press("Send", text="First.")

    refused = form.press("Send", text="Second.")
    refused.press("Send")

    assert refused.status == 409
    assert [act.details["text"] for act in tournament.acts.filter(kind="announce")] == ["Second.", "First."]


def test_a_refusal_is_shown_beside_the_form_with_nothing_lost_and_nothing_half_done():
    tournament, _ana = scheduled(), person("ana")

    page = act_on(tournament, "invite").press("Invite", names="ana\nnobody")

    assert "There is no player named “nobody”." in page.text
    assert (page.values("Invite")["names"], statuses(tournament)) == ("ana\nnobody", {})
    page.press("Invite", names="@ana, ")
    assert statuses(tournament) == {"ana": "invited"}


@pytest.mark.slow
@pytest.mark.parametrize("nonsense", ["", "9" * 30, "\0", "<b>ก</b>"])
def test_no_form_fails_on_nonsense(nonsense):
    tournament = running()
    client = signed_in(tournament.organiser)

    for name in sorted(ACTS, key="cancel".__eq__):
        sent = dict.fromkeys(ACTS[name].base_fields, nonsense) | {"key": "", "reason": "Why not."}
        reply = client.post(reverse("organiser:act", args=[tournament.pk, name]), sent)
        assert reply.status_code in (302, 404, 409, 422), name
        assert b"<b>" not in reply.content


def test_house_bots_are_added_once_however_often_the_form_is_sent():
    tournament = scheduled()
    form = act_on(tournament, "add-bots")

    for _ in range(2):
        form.press("Add house bots", count=3, level="easy")

    assert list(tournament.entries.values_list("player__house_level", flat=True)) == ["easy"] * 3


def test_entrants_are_checked_in_reseeded_and_kept_apart_before_the_start():
    tournament = scheduled(players=[person(name) for name in ("ana", "bo", "cy", "di")], check_in=DAY)
    tournament.entries.update(checked_in_at=None)

    manage(tournament, "entrants").press("Check in")
    act_on(tournament, "reseed").press("Save the seeds", order="di\r\ncy", reason="Last year's finalists.")
    act_on(tournament, "keep-apart", players="ana").press("Save", team="Home")

    assert [player.username for player in players_of(tournament)[:2]] == ["di", "cy"]
    assert tournament.entries.exclude(checked_in_at=None).get() == tournament.entries.get(team="Home")


@pytest.mark.slow
def test_entrants_are_substituted_withdrawn_disqualified_and_docked_points():
    tournament = running(players=[person(name) for name in ("ana", "bo", "cy", "di", "ed", "flo")])
    decide_round(tournament)

    act_on(tournament, "adjust", player="ana").press("Adjust points", points="0.5", reason="Late.")
    substituting = act_on(tournament, "substitute", player="bo")
    for _ in range(2):
        assert substituting.press("Substitute", joining="house:easy", reason="Ill.").status == 200
    act_on(tournament, "withdraw", player="cy").press("Withdraw", reason="Asked to.")
    act_on(tournament, "disqualify", player="di").press("Disqualify", reason="Two accounts.")

    assert [statuses(tournament)[name] for name in ("bo", "cy", "di")] == ["replaced", "withdrawn", "disqualified"]
    assert tournament.entries.get(player__username="ana").adjustments.get().points == -0.5
    act_on(tournament, "reinstate", player="di").press("Reinstate", reason="They were twins.")
    assert statuses(tournament)["di"] == "withdrawn"


def test_an_act_that_needs_a_reason_is_not_done_without_one():
    tournament = running()

    page = act_on(tournament, "cancel").press("Cancel the tournament", reason="  ")
    tournament.refresh_from_db()
    assert (page.status, tournament.status) == (422, "running")

    assert "The organiser called it off. Storm." in page.press("Cancel the tournament", reason="Storm.").text


def test_the_screen_says_who_blocks_the_round_and_for_how_long():
    tournament = running(players=2)
    [match] = open_matches(tournament)
    [awaited] = [player for player in seated_at(match) if seen_by(player, match).legal]

    with time_machine.travel(timezone.now() + timedelta(hours=5, minutes=1)):
        page = manage(tournament)

    assert f"{awaited} awaited for 5 hours · 19 hours left" in page.text
    page.press("Remind them all")
    assert tournament.acts.get(kind="remind").details == {"players": 1}


@pytest.mark.slow
def test_a_table_that_is_paused_and_forgotten_is_flagged():
    tournament = running()
    match = open_matches(tournament)[1]
    assert "Needs your attention" not in open_page(tournament.organiser, "organiser:index").text

    act_on(tournament, "pause", match=match.pk).press("Pause", reason="A dispute.")

    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert "Table 2 paused Forgotten?" in manage(tournament).text
        assert "A table is paused." in open_page(tournament.organiser, "organiser:index").text
    assert "paused" not in act_on(tournament, "resume", match=match.pk).press("Resume").text


def test_a_paused_tournament_is_resumed_from_its_screen():
    tournament = running()

    paused = act_on(tournament, "pause").press("Pause", reason="Lunch.")
    paused.press("Resume the clocks")

    tournament.refresh_from_db()
    assert "Paused for" in paused.text
    assert tournament.paused_at is None


def test_two_seats_of_a_draft_are_swapped_once_and_it_is_published():
    tournament = running(review_rounds=True)
    (a, b), (c, d) = Table.objects.values_list("players", flat=True)
    pair = [player.username for player in players_of(tournament) if player.pk in (a, c)]
    draft = manage(tournament, "draft")

    assert "Tick exactly two players" in draft.press("Swap the two seats", pair=pair[:1], reason="Siblings.").text
    for _ in range(2):
        draft.press("Swap the two seats", pair=pair, reason="Siblings.")
    draft.press("Publish the round")

    assert [[player.pk for player in seated_at(match)] for match in open_matches(tournament)] == [[c, b], [a, d]]


@pytest.mark.slow
def test_a_draft_that_was_drawn_again_is_not_published_unseen():
    tournament = running(review_rounds=True, players=6)
    stale = manage(tournament, "draft")
    act_on(tournament, "withdraw", player=players_of(tournament)[0].username).press("Withdraw", reason="Ill.")

    fresh = stale.press("Publish the round")

    assert "drawn again" in fresh.text
    assert open_matches(tournament) == []
    assert "The round has started." in fresh.press("Publish the round").text


def test_the_screen_offers_standings_and_results_as_csv_and_json():
    tournament = running()
    decide_round(tournament)
    page, leader = manage(tournament), table_of(tournament)[0][0].username

    files = [page.client.get(link).text for link in re.findall(r'href="([^"]+\.(?:csv|json))"', page.html)]

    assert [leader in file for file in files] == [True] * 4


def test_the_log_offers_to_take_back_only_what_still_can_be():
    tournament = running(swiss(rounds=1), knockout(cut=2))
    acts.extend(tournament, intent(tournament.organiser), DAY)
    acts.adjust(tournament, intent(tournament.organiser), players_of(tournament)[0].username, 1)
    assert manage(tournament, "log").text.count("Take it back") == 2

    decide_round(tournament)

    assert "Take it back" not in manage(tournament, "log").text


def test_the_overview_has_a_named_button_for_each_act_that_applies():
    coming, going = manage(scheduled()).text, manage(running()).text

    for title in "Make an announcement", "Send a reminder", "Cancel the tournament":
        assert (title in coming, title in going) == (True, True)
    for title in "Extend the round", "Pause the clocks":
        assert (title in coming, title in going) == (False, True)
