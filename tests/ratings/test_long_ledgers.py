"""What would be slow on a long ledger. The limits are lowered, so that a short one stands for it."""

import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.lifecycle import moderation
from games import personal_data
from games.play import rulings
from ratings.files import read_results
from ratings.import_export import export, imports
from ratings.ledger import intake, preview, rebuilding, storage, writing
from ratings.models import Change, Import, Ledger, QueuedPreview, Rating, Result
from ratings.queries import leaderboards
from tests.harness.play import Api, person, staff, start
from tests.ratings.scenes import catch_up, finish, fresh_run, histories, ratings

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def matches(monkeypatch):
    monkeypatch.setattr(preview, "LONG_LEDGER", 2)
    ana, bo, cy = person("ana"), person("bo"), person("cy")
    played = [finish(table, origin="friendly") for table in ([ana, bo], [bo, cy], [ana, cy])]
    catch_up()
    return played


def work():
    while preview.work_due(timezone.now()):
        pass


def test_a_worker_works_out_a_preview_once_and_it_comes_true(matches, slow_work):
    slow_work.clear()
    assert intake.preview_ruling(matches[0], [2, 1]).progress == 0
    assert slow_work.done == []

    work()
    shown = intake.preview_ruling(matches[0], [2, 1])
    work()
    assert (shown.progress, slow_work.done) == (None, ["a replay of a ledger"])

    rulings.rule(matches[0].pk, [2, 1], "As previewed.", None, timezone.now())
    catch_up()
    moved = {each.player.name: each.after for each in shown.largest}
    assert moved == {name: ratings()[name] for name in ("ana", "bo")}


def test_a_preview_of_a_match_in_play_is_found_again_and_names_newcomers(matches):
    match = start("pets", [person("di"), person("ed")], rated=True)
    intake.preview_ruling(match, [2, 1])
    work()

    shown = intake.preview_ruling(match, [2, 1])

    assert {each.player.name: each.points > 0 for each in shown.largest} == {"di": False, "ed": True}


@pytest.mark.parametrize("event", ["a ruling", "a match"])
def test_a_kept_preview_is_worked_out_again_when_the_ledger_has_changed(matches, event):
    intake.preview_ruling(matches[0], None)
    work()
    QueuedPreview.objects.update(finished_at=timezone.now() - preview.MAY_LAG)
    assert intake.preview_ruling(matches[0], None).progress is None

    if event == "a ruling":
        rulings.rule(matches[1].pk, None, "Void.", None, timezone.now())
    else:
        finish([person(), person()])
    catch_up()

    assert intake.preview_ruling(matches[0], None).progress == 0


def test_few_previews_wait_at_once_and_none_is_kept_for_long(matches, monkeypatch):
    monkeypatch.setattr(preview, "MOST_QUEUED", 2)
    for match in matches:
        intake.preview_ruling(match, None)
    assert QueuedPreview.objects.count() == 2

    preview.work_due(timezone.now() + preview.KEPT_FOR + timedelta(seconds=1))
    assert not QueuedPreview.objects.exists()


def test_the_pages_and_the_api_show_progress_and_then_the_ratings(matches, client):
    client.force_login(root := staff("root"))
    admin = f"/admin/ratings/result/{Result.objects.get(match=matches[0]).pk}/change/"

    def ask():
        page = reverse("organiser:ruling", args=[matches[0].pk])
        pages = [
            client.post(page, {"verdict": "void", "reason": "Why", "key": "k", "preview": ""}).text,
            client.post(admin, {"rank-0": 1, "rank-1": 2, "void": "on", "reason": "Why"}).text,
        ]
        reply = Api(root).post(f"matches/{matches[0].pk}/ruling/?dry_run=1", {"void": True, "reason": "Why"})
        assert not any("No rating would change" in text for text in pages)
        effects = reply.json()["effects"]
        return ["<progress" in text for text in pages], effects["ratings_progress"], len(effects["ratings"])

    assert ask() == ([True, True], 0, 0)
    work()
    assert ask() == ([False, False], None, 3)


def test_a_replay_inside_a_transaction_is_noticed(matches, slow_work):
    with transaction.atomic():
        rebuilding.rebuild("pets")

    with pytest.raises(AssertionError, match="a replay of a ledger"):
        slow_work.check()
    slow_work.clear()


def test_a_rebuild_that_dies_shows_nothing_and_the_next_clears_up_after_it(matches, monkeypatch):
    def seen():
        return ratings(), histories(), Api().get("ratings/pets/?all=1").json()["results"][0]["player"]

    before = seen()
    with monkeypatch.context() as patch:
        patch.setattr(rebuilding.Draft, "publish", lambda draft: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            rebuilding.rebuild("pets")
    assert (seen(), Rating.all_generations.count()) == (before, 6)

    assert rebuilding.rebuild("pets")
    assert (seen(), Rating.all_generations.count(), Change.all_generations.count()) == (before, 3, 6)


def test_a_rebuild_leaves_a_recalibration_of_many_players_to_short_transactions(monkeypatch):
    monkeypatch.setattr(storage, "MOST_RATINGS_AT_ONCE", 2)
    monkeypatch.setattr(rebuilding, "MOST_LATE_RESULTS", 0)
    idle, table, now = [person(), person()], [person(), person()], timezone.now()
    truth = [(players, [1, 2], now) for players in [idle, *[table] * 31]]
    for players, ranks, at in truth[:15]:
        finish(players, ranks, at=at)
    catch_up()
    before = ratings()

    for players, ranks, at in truth[15:-1]:
        finish(players, ranks, at=at)
    intake.record_due(timezone.now())
    assert (ratings(), Ledger.objects.get().stale_since) == (before, now)

    def meanwhile(items, total, stage):
        if stage == "Rating":
            finish(table, at=now)
            intake.record_due(timezone.now())
        return items

    assert rebuilding.rebuild("pets", meanwhile)
    assert ratings() == fresh_run(truth)


def test_an_import_that_was_cut_short_is_finished_by_confirming_again(monkeypatch):
    monkeypatch.setattr(imports, "SAVED_AT_ONCE", 2)
    rows = [f"{number},2024-03-01,Bo,1\n{number},2024-03-01,Cy,2\n" for number in range(5)]
    contents = ("match,played_at,player,rank\n" + "".join(rows)).encode()
    source, results = imports.upload("pets", "club.csv", contents), read_results(contents)

    def confirm():
        return imports.confirm(source, results, {}, timezone.now(), correcting=False)

    with monkeypatch.context() as patch:
        patch.setattr(
            imports, "mark_stale", lambda *given: 1 / (Result.objects.count() < 3) and writing.mark_stale(*given)
        )
        with pytest.raises(ZeroDivisionError):
            confirm()
    assert (Result.objects.count(), Import.objects.get().confirmed_at) == (2, None)

    assert len(confirm().new) == 3
    catch_up()
    assert ratings() == fresh_run([(match.players, match.ranks, match.played_at) for match in results.matches])


def test_a_search_of_a_long_board_is_kept_but_shows_nobody_who_has_left_it(matches, monkeypatch):
    monkeypatch.setattr(leaderboards, "LONG_BOARD", 1)

    def found():
        return [row.name for row in leaderboards.Leaderboard("pets", ["people"], timezone.now()).search("an", 25)]

    assert found() == ["ana"]
    finish([person("dana"), person("ed")])
    catch_up()
    assert found() == ["ana"]

    moderation.ban(matches[0].seats.first().player, staff(), timezone.now())
    assert found() == []


def test_a_large_export_is_kept_until_the_ledger_changes(matches, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(export, "LARGE_FILE", 1)
    ledger = Ledger.objects.get()
    first = export.exported_file(ledger)

    with django_assert_num_queries(1):
        assert export.exported_file(ledger) == first
    finish([person("di"), person("ed")])
    catch_up()
    assert b",di," in export.exported_file(ledger)


def test_the_data_of_a_player_with_very_many_matches_comes_in_parts(matches, client, monkeypatch):
    monkeypatch.setattr(personal_data, "OWN_MATCHES_A_PART", 1)
    client.force_login(matches[0].seats.first().player)
    page = reverse("accounts:export")

    assert "Download part 2" in client.post(page).text
    files = [json.loads(client.post(page, {"part": number}).content) for number in (1, 2)]

    assert [row["match_id"] for file in files for row in file["matches"]] == [matches[0].pk, matches[2].pk]
    assert [len(file["ratings"]["history"]) for file in files] == [2, 0]
