"""While a duplicate stage runs, nothing of an entrant's deals reaches anyone else, and their own record waits.

The same addresses are read in two worlds, which differ in every card, event, move and seed of the player's deals.
"""

import pytest

from games.models import Archive, Deal, LiveMatch, LiveSeat, LiveStep
from tests.system.access.club import undone
from tests.system.access.table import rows_for
from tests.system.access.test_secrecy import said
from tournaments.models import Entry, Fixture, RoundDeal

LISTS = (
    "/",
    "/play/watch/",
    "/turns/",
    "/players/player/",
    "/api/v1/matches/",
    "/api/v1/turns/",
    "/admin/games/match/",
)


def addresses(club):
    event = club.places["duplicate"]
    entry = Entry.objects.get(tournament=event, player=club.users["player"])
    found = [*LISTS, f"/api/v1/records/?tournament={event}", "/api/v1/records/?player=player"]
    for match in club.places["played_deal"], club.places["open_deal"]:
        own = {"event": event, "match": match, "entry": entry.pk, "table": Fixture.objects.get(pk=match).table_id}
        paths = [row.path for row in rows_for(club.places | own) if row.body is None]
        found += [path for path in paths if match in path or (event in path and not path.startswith("/organise/"))]
        found += [f"/matches/{match}/{query}" for query in ("?story=all", "replay/?seat=all&advice=1")]
    return [*dict.fromkeys(found), f"/organise/{event}/", f"/organise/{event}/matches/"]


def change_the_players_deals(club):
    played, still_open = club.places["played_deal"], club.places["open_deal"]
    other = Archive.objects.get(pk=club.places["finished"])
    Archive.objects.filter(pk=played).update(seed=other.seed, steps=other.steps, state=other.state)
    other_view = LiveMatch.objects.get(pk=club.places["match"]).view
    LiveMatch.objects.filter(pk=still_open).update(seed="1" * 64, view=other_view)
    LiveSeat.objects.filter(match=still_open).update(view='{"hand":[]}', legal="[]")
    LiveStep.objects.filter(match=still_open).update(events="[]")
    Deal.objects.update(seed="2" * 64, bot_seed="3" * 64)
    RoundDeal.objects.update(par_moves={"easy": [], "normal": [], "expert": []})


def read_all(club, role, paths):
    return {path: said(club, role, path) for path in paths} | {"export": said(club, role, "/accounts/export/", "POST")}


def differences(club, role, paths):
    real = read_all(club, role, paths)
    with undone():
        change_the_players_deals(club)
        twin = read_all(club, role, paths)
    return real, [path for path in real if real[path] != twin[path]]


def seeds_in(replies):
    seeds = [seed for deal in Deal.objects.all() for seed in (deal.seed, deal.bot_seed)]
    return [path for path, reply in replies.items() if any(seed[8:24] in reply for seed in seeds)]


@pytest.mark.parametrize("role", ["visitor", "rival", "organiser", "staff"])
def test_nothing_of_the_players_deals_reaches_anyone_else(club, role):
    real, differing = differences(club, role, addresses(club))

    assert len(real) > 40
    assert differing == []
    assert seeds_in(real) == []


def test_the_players_own_record_and_seed_wait_too(club):
    played = club.places["played_deal"]
    replies = read_all(club, "player", [path for path in addresses(club) if played in path or "records" in path])

    assert seeds_in(replies) == []
    assert replies[f"/api/v1/matches/{played}/record/"].startswith("409")
    assert replies[f"/matches/{played}/replay/?seat=all&advice=1"].startswith("409")


def test_the_crawl_notices_a_deal_that_is_published_too_soon(club):
    paths = [f"/api/v1/matches/{club.places[name]}/" for name in ("played_deal", "open_deal")]
    record = f"{paths[0]}record/"
    with undone():
        Deal.objects.update(published=True)
        real, differing = differences(club, "staff", [*paths, record])

        assert {*paths, record} <= set(differing)
        assert seeds_in(real) == [record]
