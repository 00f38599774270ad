"""What holds after every step. Each is a function of the world under `@invariant`."""

from collections import Counter

from django.utils import timezone

from accounts.names import display_name
from notifications.chat.news import CORRECTED_FOR, Audience
from tests.tournaments.stateful.plans import STAGE_KINDS
from tests.tournaments.stateful.world import present_in, seated_in
from tournaments.chat_news import events as chat_news
from tournaments.chat_news.results import MOST_NAMED
from tournaments.models import RoundDeal

INVARIANTS = []


def invariant(function):
    INVARIANTS.append(function)
    return function


@invariant
def no_more_are_entered_than_the_capacity(world):
    view = world.view
    assert view.tournament["entrants"] == len(view.named("entered"))
    assert view.tournament["entrants"] <= (view.tournament["capacity"] or 100), "more are entered than the capacity"


@invariant
def nobody_waits_while_there_is_room(world):
    view = world.view
    if view.is_coming and world.is_settled and view.named("waiting"):
        assert view.tournament["entrants"] == view.tournament["capacity"]


@invariant
def a_new_round_seats_only_those_who_are_still_in(world):
    for played in world.view.rounds:
        if played["id"] not in world.checked_rounds:
            check_new_round(world, played)
        if played["status"] != "draft":
            world.checked_rounds.add(played["id"])
            world.formats_played.add(world.view.stage_of(played)["format"])


def check_new_round(world, played):
    view, stage, present = world.view, world.view.stage_of(played), present_in(played)
    assert len(present) == len(set(present)), "somebody is seated twice"
    sizes = [1] if stage["format"] == "duplicate" else range(2, stage["table_size"] + 1)
    assert all(len(table["players"]) in sizes for table in played["tables"])
    assert len(present) <= (view.tournament["capacity"] or 100), "more are seated than the capacity"
    assert len(present) <= (stage["cut"] or 100), "more are seated than the cut"
    assert set(present) <= set(view.named("entered")), "somebody is seated who has left"
    if played["status"] != "draft":
        assert world.banned.keys().isdisjoint(seated_in(played)), "a banned account is seated"
    lives = STAGE_KINDS[stage["format"]].lives
    if lives and played["number"] > 1 and not world.kept_later_tables:
        misses = misses_before(view, played["stage"], played["number"])
        assert all(misses[name] < lives for name in present), "somebody is seated who was knocked out"


def misses_before(view, stage, number):
    """How often each player was ranked below those who go on, in a stage's earlier rounds."""
    going_on = {}
    for earlier in view.rounds:
        if earlier["stage"] == stage and earlier["number"] < number:
            for table in earlier["tables"]:
                going_on.update({(earlier["number"], name): table["advance"] for name in table["players"]})
    misses = Counter()
    for row in view.standings:
        for line in row["rounds"] if row["stage"] == stage else []:
            misses[row["player"]] += (line["rank"] or 0) > going_on.get((line["round"], row["player"]), 100)
    return misses


@invariant
def every_entrant_has_one_place(world):
    view = world.view
    if not view.tournament["started_at"]:
        return
    taking_part = [name for name, entry in view.entries.items() if entry["seed"]]
    assert set(view.named("entered")) <= set(taking_part)
    assert sorted(row["player"] for row in view.standings) == sorted(taking_part)
    ranks = [row["rank"] for row in view.standings]
    assert ranks == [1 + sum(other < rank for other in ranks) for rank in sorted(ranks)]
    if world.is_settled:
        places = {name: entry["place"] for name, entry in view.entries.items() if entry["place"]}
        final = {row["player"]: row["rank"] for row in view.standings} if view.status == "finished" else {}
        assert places == final, "the stored places are not those of the standings"


@invariant
def a_finished_bracket_has_one_winner(world):
    view = world.view
    if view.status != "finished" or not view.rounds:
        return
    stage = view.standings[0]["stage"]  # an earlier one, if all who reached the last were disqualified
    if stage and STAGE_KINDS[view.tournament["stages"][stage - 1]["format"]].lives:
        winners = [row for row in view.standings if row["rank"] == 1]
        assert len(winners) == 1, "the bracket has several winners"


@invariant
def matches_are_open_only_in_the_running_round(world):
    view = world.view
    running = [one for one in view.rounds if one["status"] == "running"]
    assert view.status == "running" or not running
    assert running in ([], view.latest_rounds), "the running rounds are not those that started last"
    assert len({(one["started_at"], one["ends_at"]) for one in running}) <= 1, "rounds at once differ in their limit"
    dealt = [match for one in running for table in one["tables"] for match in table["matches"]]
    assert set(view.open_matches) <= set(dealt), "a match is open outside the running rounds"


@invariant
def a_league_played_at_once_draws_no_round_later(world):
    view = world.view
    if view.latest_rounds:
        assert len({one["started_at"] for one in view.latest_rounds}) == 1, "a round of the league started late"
        assert len({one["status"] for one in view.latest_rounds}) == 1, "a round of the league closed early"
    if view.draft and view.stage_of(view.draft)["at_once"]:
        assert view.draft["number"] == 1, "a round of the league was left for later"


@invariant
def a_running_tournament_waits_for_somebody(world):
    view = world.view
    if view.status == "running" and world.is_settled:
        is_waiting = view.open_matches or view.draft or view.tournament["paused"] or view.awaits_late_entrants
        assert is_waiting, "the tournament is stuck"


@invariant
def a_deal_is_published_exactly_when_its_round_has_ended(world):
    deals = RoundDeal.objects.filter(round__tournament=world.id).values_list("round__status", "deal__published")
    assert all(is_published != (status == "running") for status, is_published in deals), "a deal is wrongly sealed"


@invariant
def shared_deals_take_one_entry_from_an_owner_and_their_bots(world):
    view = world.view
    if any(stage["format"] == "duplicate" for stage in view.tournament["stages"]):
        assert not {"ann", "annbot"} <= set(view.named("entered", "waiting"))
    played = view.running_duplicate
    if played and played["stage"] == 1 and not view.stage_of(played)["cut"] and world.is_settled:
        assert set(view.named("entered")) - world.substitutions <= set(seated_in(played)), "an entrant has no deals"


@invariant
def a_chat_is_offered_only_what_is_public_and_true(world):
    view, now = world.view, timezone.now()
    if not world.is_settled:
        return
    offered = chat_news.news_for(Audience(None, now - CORRECTED_FOR, {}), now)
    texts = {news.kind: news.text for news in offered if world.id in news.path}
    assert view.status != "draft" or not texts, "a chat hears of a draft"
    is_playing = view.status == "running" and any(played["status"] == "running" for played in view.rounds)
    assert ("round_drawn" in texts) == is_playing, "a chat hears of the wrong round"
    if "winner" in texts:
        first = [row for row in view.standings if row["rank"] == 1]
        winners = [display_name(row["player"]) for row in first if row["status"] != "disqualified"]
        named = [name for name in winners if name in texts["winner"]]
        assert view.status == "finished"
        assert len(named) >= min(len(winners), MOST_NAMED), "a chat hears of the wrong winner"
