import pytest
from django.utils import timezone

from accounts.players import house_bots
from foundation.refusals import Refusal
from games import records
from games.models import Deal, Match
from games.setup import deals
from games.setup.start import Terms, start_matches
from tests.harness.play import Api, person, play_out, seen_by, staff

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def play_deal(deal, players):
    lineups = [[player, *house_bots("easy", 2)] for player in players]
    return start_matches(Terms("kaeng", {"deals": 1}), lineups, timezone.now(), deal_ids=[deal.pk] * len(players))


def read(viewer, match, part=""):
    return Api(viewer).get(f"matches/{match.pk}/{part}").json()


@pytest.mark.slow
def test_equal_play_on_one_deal_meets_equal_cards_and_replies():
    deal, players = Deal.objects.create(), [person(), person()]
    matches = play_deal(deal, players)

    for player in players:
        play_out([player], seed=1)
    deals.publish([deal.pk])

    first, second = (read(None, match, "record/") for match in matches)
    assert records.verify(first)
    assert (first["seed"], first["moves"]) == (deal.seed, second["moves"])
    assert deal.bot_seed not in str(first)


@pytest.mark.slow
@pytest.mark.parametrize("is_over", [False, True])
def test_until_its_deal_is_published_only_its_seats_see_a_match_and_nobody_its_record(client, is_over):
    deal, ana, rival, boss = Deal.objects.create(), person(), person(), staff()
    match, _rivals_match = play_deal(deal, [ana, rival])
    if is_over:
        play_out([ana])

    assert read(ana, match)["view"]
    assert read(ana, match, "events/")["results"]
    for viewer in (None, rival, boss):
        assert (read(viewer, match)["view"], read(viewer, match, "events/")["results"]) == ({}, [])
    assert not Match.objects.published()
    for viewer in (ana, rival, boss):
        assert read(viewer, match)["has_record"] is False
        assert read(viewer, match, "record/")["code"] == ("deal_not_published" if is_over else "match_not_over")
        client.force_login(viewer)
        for path in (f"/matches/{match.pk}/", f"/matches/{match.pk}/replay/", f"/admin/games/match/{match.pk}/change/"):
            page = client.get(path, follow=True).text
            assert deal.seed not in page
            assert f'href="/matches/{match.pk}/replay/' not in page


def test_a_deal_is_never_both_published_and_in_play():
    deal, ana = Deal.objects.create(), person()
    [match] = play_deal(deal, [ana])

    with pytest.raises(Refusal, match="still being played"):
        deals.publish([deal.pk])
    play_out([ana])
    deals.publish([deal.pk])
    with pytest.raises(Refusal, match="has been published"):
        play_deal(deal, [person()])

    assert list(Match.objects.published()) == [match]
    assert (seen_by(None, match).has_record, bool(seen_by(None, match).view)) == (True, True)
