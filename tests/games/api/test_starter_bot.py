import json
import runpy
from argparse import Namespace

import pytest

from accounts.auth.tokens import issue_token
from games.catalogue import OFFERINGS
from games.models import Match, RefusedMove, Seat
from tests.games.api.events import open_tournament, start_now
from tests.games.api.running import QUICK, STARTER
from tests.harness.play import bot, person
from tests.harness.servers import wait_until
from tournaments.models import Tournament


def seats_of(player):
    return list(Seat.objects.filter(player=player).select_related("match"))


def test_it_practises_every_game_from_the_view_and_the_events(live_site, run_bot):
    strategy = 'assert match["events"] and match["view"]; action = match["legal"].pop()'
    runs = {}
    for game, offering in OFFERINGS.items():
        options = json.dumps(offering.rules.short_options)
        flags = ("--practice", game, "--options", options, "--matches", "3", "--exit-when-done", "--stop-on-error")
        runs[player] = run_bot(live_site.url, player := bot(), *flags, strategy=strategy)

    for player, running in runs.items():
        assert running.exit_code() == 0, running.output
        seats = seats_of(player)
        assert [(seat.match.ending, seat.timeouts) for seat in seats] == [("played", 0)] * 3
        assert {seat.number for seat in seats} == {0, 1}
        assert f"Won {sum(seat.rank == 1 for seat in seats)} of 3" in running.output


@pytest.mark.parametrize(
    ("strategy", "report"),
    [
        ("action = 1 / 0", "ZeroDivisionError"),
        ("action = {1, 2}", "not JSON serializable"),
        ("action = None", "Expected `object`, got `null`"),
        ('action = {"type": "fly"}', 'refused {"type": "fly"}: That action is not open to you'),
    ],
)
def test_a_failing_strategy_is_reported_with_the_position(live_site, run_bot, strategy, report):
    running = run_bot(live_site.url, bot(), *QUICK, "--stop-on-error", strategy=strategy)

    assert running.exit_code() == 1
    for part in (report, 'The legal actions were: [{"type": "grab"', "call choose(json.loads('{"):
        assert part in running.output


def test_it_keeps_its_seat_when_its_moves_are_refused(live_site, run_bot):
    player = bot(owner=person())

    running = run_bot(live_site.url, player, *QUICK, strategy='action = {"type": "fly"}')

    assert running.exit_code() == 0
    assert [seat.match.ending for seat in seats_of(player)] == ["played"]
    assert set(RefusedMove.objects.filter(player=player).values_list("code", flat=True)) == {"illegal_action"}


@pytest.mark.parametrize(("answer", "status"), [("accept", "finished"), ("decline", "void")])
def test_it_answers_invitations_as_told(live_site, run_bot, answer, status):
    host, guest = bot(), bot()
    run_bot(live_site.url, guest, "--invitations", answer)

    hosting = run_bot(live_site.url, host, *QUICK, "--against", guest.username)

    assert hosting.exit_code() == 0
    assert Match.objects.get(created_by=host).status == status


def test_a_wrong_token_or_game_ends_it_with_the_reason(live_site, run_bot):
    runs = {
        "This token is unknown or revoked": run_bot(live_site.url, "slp_wrong"),
        "There is no game 'chess'": run_bot(live_site.url, bot(), "--practice", "chess"),
    }

    for reason, running in runs.items():
        assert running.exit_code() == 1
        assert reason in running.output
        assert "Traceback" not in running.output


def test_a_lost_reply_does_not_start_a_second_table(live_site, monkeypatch):
    starter, player = runpy.run_path(STARTER), bot()
    site = starter["Site"](live_site.url, issue_token(player))
    ask = site.call_once

    def lose_the_reply(path, body, key):
        ask(path, body, key)
        raise starter["NoAnswer"]

    monkeypatch.setattr(site, "call_once", lose_the_reply)
    flags = Namespace(practice="pets", matches=1, at_once=5, against=["house:easy"], options={})
    practice = starter["Practice"](site, player.username, flags)

    practice.tend()
    assert (practice.to_start, Match.objects.filter(created_by=player).count()) == (1, 1)
    monkeypatch.undo()
    wait_until(lambda: practice.tend() or practice.open, "the next try")

    assert (practice.to_start, practice.open) == (0, {Match.objects.get(created_by=player).pk})


def test_it_says_once_what_the_site_ignored(live_site, caplog):
    site = runpy.run_path(STARTER)["Site"](live_site.url, issue_token(bot()))

    for _ in range(2):
        site.call("turns/?wiat=1", {"moves": [], "mvoes": []})

    assert [record.getMessage().partition(". ")[2] for record in caplog.records if record.name == "bot"] == [
        "Ignored-Fields: mvoes",
        "Ignored-Parameters: wiat",
    ]


def test_it_checks_in_when_that_opens_and_plays_a_tournament_to_its_end(live_site, run_bot):
    players, rival = [bot(), bot()], bot()
    tournament = open_tournament([rival], check_in=60, stages=[{"format": "league", "table_size": 2, "rounds": 2}])
    runs = [run_bot(live_site.url, player, "--enter", tournament.pk, "--exit-when-done") for player in players]
    wait_until(lambda: all("Bot night: entered" in running.output for running in runs), "their entries")
    assert not tournament.entries.exclude(checked_in_at=None).exists()

    Tournament.objects.filter(pk=tournament.pk).update(check_in=7200)
    wait_until(lambda: tournament.entries.exclude(checked_in_at=None).count() == 2, "their check-ins")
    start_now(tournament)

    for player, running in zip(players, runs, strict=True):
        assert running.exit_code() == 0
        assert "Bot night is finished: place" in running.output
        assert [seat.match.ending for seat in seats_of(player)] == ["played"] * 2


def test_it_plays_on_after_the_server_restarts(live_site, run_bot, tmp_path):
    player, restarted = bot(), tmp_path / "restarted"
    thinking = f'log.info("thinking")\n    while not os.path.exists("{restarted}"): time.sleep(0.05)\n    '
    running = run_bot(live_site.url, player, *QUICK, strategy=f'{thinking}action = random.choice(match["legal"])')
    wait_until(lambda: "thinking" in running.output, "the first turn")

    live_site.stop()
    restarted.touch()
    wait_until(lambda: "No answer" in running.output, "the bot to miss the site")
    live_site.start()

    assert running.exit_code() == 0
    assert [(seat.match.ending, seat.timeouts) for seat in seats_of(player)] == [("played", 0)]
