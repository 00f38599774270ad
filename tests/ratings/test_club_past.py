from datetime import timedelta
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from accounts.lifecycle.closing import close_account
from ratings.files import read_results
from ratings.models import Import, Player, Result
from tests.harness.play import Api, person, staff
from tests.ratings.scenes import catch_up, finish, fresh_run, ratings

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

HEADER = "match,played_at,player,rank\n"
FIRST = "1,2024-03-01,Ana Lee,1\n1,2024-03-01,Bo,2\n"
SECOND = "2,2024-03-01,Bo,1\n2,2024-03-01,Cy,2\n2,2024-03-01,Ana Lee,3\n"
CLUB = HEADER + FIRST + SECOND


@pytest.fixture(autouse=True)
def _signed_in(client):
    client.force_login(staff("root"))


def upload(client, contents):
    file = SimpleUploadedFile("club.csv", contents.encode() if isinstance(contents, str) else contents)
    return client.post("/admin/ratings/import/add/", {"game": "pets", "file": file}, follow=True)


def submit(client, review, button, links=None, **answers):
    form = review.context["form"]
    typed = {key: (links or {}).get(name, str(form[key].value() or "")) for key, name in form.names.items()}
    response = client.post(review.wsgi_request.path, {**typed, **answers, button: "1"}, follow=True)
    catch_up()
    return response


def bring_in(client, contents, links=None, **answers):
    return submit(client, upload(client, contents), "confirm", links, **answers)


def truth_of(contents):
    return [(match.players, match.ranks, match.played_at) for match in read_results(contents).matches]


def export(client):
    return b"".join(client.get("/admin/ratings/ledger/pets/results.csv").streaming_content)


def test_a_file_is_previewed_first_and_then_rated_like_a_fresh_run(client):
    review = upload(client, CLUB)
    previewed = submit(client, review, "preview").context["preview"]
    assert "1. Bo, 2. Cy, 3. Ana Lee" in review.text
    assert (Result.objects.count(), Player.objects.count()) == (0, 0)

    submit(client, review, "confirm")

    assert ratings() == fresh_run(truth_of(CLUB)) == {each.player.name: each.after for each in previewed.largest}
    assert bytes(Import.objects.get().contents) == b""
    assert all(row["imported"] for row in Api().get("ratings/pets/?all=1").json()["results"])


def test_the_past_goes_before_matches_already_played_here_and_linked_names_count_for_their_accounts(client):
    ana, bo = person("ana"), person("bo")
    match = finish([bo, ana])
    catch_up()

    bring_in(client, CLUB, {"Ana Lee": "ANA"})

    past = truth_of(CLUB.replace("Ana Lee", "ana").replace("Bo", "bo"))
    assert ratings() == fresh_run([*past, ([bo, ana], [1, 2], match.finished_at)])


@pytest.mark.parametrize(
    "again",
    [
        CLUB,
        "Game;Date;Name;Place\n2;1 Mar 2024;CY;2nd\n2;1 Mar 2024;ana lee;3rd\n2;1 Mar 2024;bo;1st\n",
        HEADER + SECOND.replace("2,2024", "1,2024") + FIRST.replace("1,2024", "2,2024"),
    ],
    ids=["the same", "respelled", "renumbered"],
)
def test_a_second_import_counts_nothing_twice(client, again):
    person("ana")
    bring_in(client, CLUB, {"Ana Lee": "ana"})
    before = ratings()

    review = upload(client, again)
    submit(client, review, "confirm")

    assert "nothing to add" in review.text
    assert (Result.objects.count(), ratings()) == (2, before)


def test_a_grown_file_adds_only_its_new_matches_even_an_exact_rematch(client):
    bring_in(client, CLUB)
    grown = CLUB + FIRST.replace("1,2024", "3,2024")

    assert "Added: 1. Corrected: 0. Already here: 2." in bring_in(client, grown).text
    assert ratings() == fresh_run(truth_of(grown))


def test_confirming_twice_or_two_uploads_of_one_file_add_it_once(client):
    first, second = upload(client, CLUB), upload(client, CLUB)

    for review in first, first, second:
        submit(client, review, "confirm")

    assert Result.objects.count() == 2


@pytest.mark.parametrize("answer", ["corrections", "new"])
def test_it_asks_whether_a_match_that_differs_is_a_correction(client, answer):
    bring_in(client, CLUB)
    reversed_first = "1,2024-03-01,Ana Lee,2\n1,2024-03-01,Bo,1\n"
    review = upload(client, HEADER + reversed_first)
    assert "Say whether these are corrections" in submit(client, review, "confirm").text

    submit(client, review, "confirm", differing=answer)

    kept = (
        truth_of(HEADER + reversed_first + SECOND)
        if answer == "corrections"
        else truth_of(CLUB) + truth_of(HEADER + reversed_first)
    )
    assert ratings() == fresh_run(kept)


@pytest.mark.parametrize(("order", "month"), [("day-first", 4), ("month-first", 3)])
def test_it_asks_whether_the_day_or_the_month_comes_first(client, order, month):
    question = upload(client, CLUB.replace("2024-03-01", "03/04/2024"))
    assert all(reading in question.text for reading in ("3 April 2024", "4 March 2024"))

    submit(client, client.post(question.wsgi_request.path, {"date_order": order}, follow=True), "confirm")

    assert {result.played_at.month for result in Result.objects.all()} == {month}


def test_problems_are_named_by_line_and_the_rest_can_be_imported(client):
    next_year = (timezone.now() + timedelta(days=365)).date()
    review = upload(
        client, CLUB + f"3,2024-03-02,Bo,<won>\n3,2024-03-02,Cy,2\n4,{next_year},Bo,1\n4,{next_year},Cy,2\n"
    )

    submit(client, review, "confirm")

    assert [line for line, _ in review.context["problems"]] == [7, 9]
    assert "“&lt;won&gt;” is not a rank" in review.text
    assert "its date is in the future" in review.text
    assert Result.objects.count() == 2


@pytest.mark.parametrize(("contents", "cause"), [(b"%PDF-1.7", "PDF file, not a table"), (HEADER, "no results")])
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(client, contents, cause):
    assert cause in upload(client, contents).text
    assert not Import.objects.exists()


@pytest.mark.parametrize(
    ("links", "cause"),
    [({"Bo": "nobody"}, "no player named “nobody”"), ({"Bo": "root", "Cy": "root"}, "Bo and Cy met in match 2")],
)
def test_an_impossible_link_is_refused_and_nothing_is_imported(client, links, cause):
    assert cause in bring_in(client, CLUB, links).text
    assert (Result.objects.count(), Player.objects.count(), Import.objects.get().confirmed_at) == (0, 0, None)


def test_the_list_of_results_keeps_a_files_date_in_any_time_zone(client):
    bring_in(client, CLUB)
    client.force_login(person(is_superuser=True, time_zone="America/Lima"))

    assert "1 Mar 2024" in client.get("/admin/ratings/result/").text


def test_a_name_can_be_linked_and_unlinked_later(client):
    bring_in(client, CLUB)
    before, page = ratings(), "/admin/ratings/player/{}/change/"
    bo, cy = (page.format(Player.objects.get(name=name).pk) for name in ("Bo", "Cy"))

    client.post(bo, {"account": "root"})
    catch_up()
    assert (ratings()["root"], "Bo" in ratings()) == (before["Bo"], False)
    assert "cannot be the same account" in client.post(cy, {"account": "root"}).text

    client.post(bo, {"account": ""})
    catch_up()
    assert ratings() == before


def test_closing_an_account_forgets_its_imported_name_and_keeps_its_results(client):
    ana, pages = person("ana"), ["/admin/", "/admin/ratings/result/", "/admin/ratings/player/"]
    bring_in(client, CLUB)
    client.post(f"/admin/ratings/player/{Player.objects.get(name='Ana Lee').pk}/change/", {"account": "ana"})
    catch_up()
    before = ratings()
    assert all("Ana Lee" in client.get(page).text for page in pages)

    close_account(ana, timezone.now())

    assert not any("Ana Lee" in client.get(page).text for page in pages)
    assert ratings()["Bo"] == before["Bo"]
    assert {row["player"] for row in Api().get("ratings/pets/?all=1").json()["results"]} == {"Bo", "Cy"}


def test_the_export_gives_the_sites_ratings_offline_and_adds_nothing_when_imported(client, tmp_path):
    ana, namesake = person("ana"), person("cy")
    finish([ana, namesake], [1, 1])
    finish([ana, namesake], rated=False)
    bring_in(client, CLUB.replace("Bo", "=Bo"), {"Ana Lee": "ana", "Cy": ""})
    (file := tmp_path / "export.csv").write_bytes(export(client))

    call_command("rate", file, stdout=(printed := StringIO()))

    assert b",=Bo" not in file.read_bytes()
    site = {name.replace("Cy", "Cy (imported)"): rating for name, rating in ratings().items()}
    assert fresh_run(truth_of(file.read_bytes())) == site
    assert f"{site['ana']:.1f}" in printed.getvalue()
    assert "nothing to add" in upload(client, file.read_bytes()).text


def test_the_export_keeps_apart_the_rounds_of_an_evening_that_used_one_table(client):
    evening = "round,table,date,player,rank\n1,1,2024-03-01,Bo,1\n1,1,2024-03-01,Cy,2\n"
    bring_in(client, evening + "2,1,2024-03-01,Bo,2\n2,1,2024-03-01,Di,1\n")

    exported = export(client)

    assert [match.id for match in read_results(exported).matches] == ["1", "1 (2)"]
    assert fresh_run(truth_of(exported)) == ratings()
    assert "nothing to add" in upload(client, exported).text


def test_a_whole_import_can_be_voided_after_a_preview_and_counted_again(client):
    bring_in(client, CLUB)
    before, listing = ratings(), f"/admin/ratings/result/?source__id__exact={Import.objects.get().pk}"
    selection = {"select_across": 1, "_selected_action": Result.objects.first().pk}

    assert "Ana Lee" in client.post(listing, {"action": "void_imported", **selection}).text
    assert "is required" in client.post(listing, {"action": "void_imported", "confirm": 1, **selection}).text
    assert not Result.objects.exclude(exclusion="").exists()
    client.post(listing, {"action": "void_imported", "confirm": 1, "reason": "The wrong year", **selection})
    for result in Result.objects.all():
        assert "void: The wrong year" in client.get(f"/admin/ratings/result/{result.pk}/history/").text
    catch_up()
    assert ratings() == {}

    client.post(listing, {"action": "count_imported", "confirm": 1, "reason": "It was right", **selection})
    catch_up()
    assert ratings() == before


@pytest.mark.parametrize("imported", [True, False])
def test_the_admin_corrects_a_result_only_as_it_was_previewed(client, imported):
    if imported:
        bring_in(client, HEADER + FIRST)
    else:
        finish([person("Ana"), person("Bo")], origin="friendly")
        catch_up()
    page, swapped = (
        f"/admin/ratings/result/{Result.objects.get().pk}/change/",
        {"rank-0": 2, "rank-1": 1, "reason": "Typo"},
    )

    preview = client.post(page, swapped)
    client.post(page, {**swapped, "void": "on", "confirm": preview.context["previewed"]})
    catch_up()
    assert ratings()["Bo"] < 1500

    client.post(page, {**swapped, "confirm": preview.context["previewed"]})
    catch_up()
    assert ratings() == {each.player.name: each.after for each in preview.context["preview"].largest}
    assert ratings()["Bo"] > 1500


def test_a_tournament_result_is_corrected_where_its_later_tables_are_considered(client):
    match = finish([person(), person()])
    catch_up()

    reply = client.get(f"/admin/ratings/result/{Result.objects.get().pk}/change/")

    assert reply.url == reverse("organiser:ruling", args=[match.pk])


def test_the_ledgers_admin_is_for_the_sites_staff_alone(client):
    bring_in(client, CLUB)
    pages = ["ledger/", "ledger/pets/results.csv", "import/", "import/add/", "player/", "result/"]
    pages += [f"result/{Result.objects.first().pk}/change/", f"player/{Player.objects.first().pk}/change/"]
    assert {client.get(f"/admin/ratings/{page}").status_code for page in pages} == {200}

    client.force_login(person(is_staff=True, is_organiser=True))

    assert {client.get(f"/admin/ratings/{page}").status_code for page in pages} <= {302, 403}


@pytest.mark.both_databases
@pytest.mark.parametrize(("text", "labels"), [("cy", {"2"}), ("ANA LEE", {"1", "2"}), ("1", {"1"}), ("zed", set())])
def test_the_admins_results_are_found_by_player_or_by_match(client, text, labels):
    bring_in(client, CLUB)
    found = client.get("/admin/ratings/result/", {"q": text}).context["cl"].result_list
    assert {result.label for result in found} == labels


@pytest.mark.parametrize("page", ["ratings/result", "ratings/ledger", "games/match", "tournaments/tournament"])
def test_the_admin_calls_a_game_by_its_name(client, page):
    finish([person("Ana"), person("Bo")])
    catch_up()
    listed = client.get(f"/admin/{page}/").text
    assert "Power Hungry Pets" in listed
    assert ">pets<" not in listed
