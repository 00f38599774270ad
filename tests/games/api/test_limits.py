from concurrent.futures import ThreadPoolExecutor

import pytest

from foundation.http.rate_limits import Buckets
from games.models import Match
from games.play import forfeits
from tests.harness.play import Api, bot, person, seen_by, settle, staff, start
from tests.harness.site import ROOT

PRACTICE = {"game": "wriggle", "seats": ["house:easy"]}


@pytest.fixture
def limit(settings, db):
    def set_limits(**numbers):
        settings.LIMITS = settings.LIMITS | numbers

    return set_limits


def assert_throttled(reply, limit):
    assert (reply.status_code, reply.json()["code"], reply.json()["limit"]) == (429, "rate_limited", limit)
    assert 1 <= int(reply["Retry-After"]) <= 60


def practise(player):
    return Api(player).post("matches/", {**PRACTICE, "seats": [player.username, "house:easy"]})


def offer(player, match, action=None):
    state = seen_by(player, match)
    return {"match": match.pk, "turn": state.turn, "action": action or state.legal[0]}


def test_a_bucket_gives_a_minutes_worth_at_once_and_then_refills_evenly():
    buckets = Buckets()

    assert [buckets.take("ana", 30, now=1000) for _ in range(31)] == [0] * 30 + [2]
    assert buckets.take("bo", 30, now=1000) == 0
    assert [buckets.take("ana", 30, now=1002) for _ in range(2)] == [0, 2]


def test_threads_that_share_a_bucket_take_exactly_what_it_holds():
    buckets = Buckets()

    with ThreadPoolExecutor(8) as threads:
        waits = list(threads.map(lambda _: buckets.take("ana", 700, now=5), range(3000)))

    assert waits.count(0) == 700


def test_full_buckets_are_forgotten():
    buckets = Buckets()
    for address in range(100):
        buckets.take(address, 60, now=0)

    buckets.take("late", 60, now=120)

    assert len(buckets) == 1


@pytest.mark.parametrize(("name", "a_second"), [("empty_polls", 16), ("reads", 40)])
def test_the_defaults_allow_steady_polling_and_reading_for_ever(settings, name, a_second):
    buckets = Buckets()

    assert not any(buckets.take("ana", settings.LIMITS[name], now=tick / a_second) for tick in range(600 * a_second))


def test_empty_polls_are_limited_for_each_account(limit):
    limit(empty_polls=2)
    api = Api(bot())

    assert [api.get("turns/").status_code for _ in range(2)] == [200, 200]
    assert_throttled(api.get("turns/"), "empty_polls")
    assert Api(bot()).get("turns/").status_code == 200


def test_a_second_token_brings_no_second_allowance(limit):
    limit(empty_polls=1)
    player = bot()
    Api(player).get("turns/")

    assert_throttled(Api(player).get("turns/"), "empty_polls")


def test_turns_and_valid_moves_get_through_when_every_limit_is_spent(limit):
    limit(empty_polls=1, refused_moves=1, reads=1, writes=1, bad_tokens=1)
    player = bot()
    api = Api(player)
    for _ in range(2):
        spent = [api.get("turns/"), api.get("me/"), api.post("moves/", {}), api.post("matches/", {})]
        spent.append(Api().get("me/", headers={"Authorization": "Bearer no"}))
    assert [reply.status_code for reply in spent] == [429] * 5
    one, other = (offer(player, start("wriggle", [player, bot()])) for _ in range(2))

    assert [len(api.get("turns/").json()["results"]) for _ in range(3)] == [2, 2, 2]
    assert [api.post(f"matches/{one['match']}/moves/", one).status_code for _ in range(3)] == [201, 200, 200]
    assert api.post("moves/", {"moves": [one, other]}).json() == {"results": [{"status": 200}, {"status": 201}]}


def test_an_inbox_with_turns_restores_the_empty_polls(limit):
    limit(empty_polls=2)
    player = bot()
    api = Api(player)

    for _ in range(3):
        assert [api.get("turns/").status_code for _ in range(2)] == [200, 200]
        match = start("wriggle", [player, bot()])
        assert api.get("turns/").json()["results"]
        api.post("moves/", {"moves": [offer(player, match)]})


def test_refused_moves_are_limited_singly_and_in_batches(limit):
    limit(refused_moves=2)
    player = bot()
    api, match = Api(player), start("wriggle", [player, bot()])
    bad, good = offer(player, match, {"type": "fly"}), offer(player, match)

    assert api.post(f"matches/{match.pk}/moves/", bad).status_code == 422
    mixed = api.post("moves/", {"moves": [bad, bad, good]})

    assert [outcome["status"] for outcome in mixed.json()["results"]] == [422, 429, 201]
    assert (mixed.status_code, "Retry-After" in mixed) == (200, True)
    assert_throttled(api.post(f"matches/{match.pk}/moves/", bad), "refused_moves")
    assert_throttled(api.post("moves/", {"moves": [bad, "nonsense"]}), "refused_moves")


def test_visitors_reads_are_limited_for_each_address(limit):
    limit(reads=1)

    def read(address):
        return Api().get("games/", REMOTE_ADDR=address)

    assert [read(address).status_code for address in ("192.0.2.1", "192.0.2.2", "2001:db8::1")] == [200] * 3
    for same in ("192.0.2.1", "::ffff:192.0.2.2", "2001:db8::2"):
        assert_throttled(read(same), "reads")
    assert Api(bot()).get("games/", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_bad_tokens_are_limited_without_shutting_out_good_ones(limit):
    limit(bad_tokens=1)
    wrong = {"Authorization": "Bearer slp_wrong"}

    assert Api().get("me/", headers=wrong).status_code == 401
    assert_throttled(Api().get("me/", headers=wrong), "bad_tokens")
    assert Api(bot()).get("me/").status_code == 200


def test_an_owner_and_their_bots_share_the_open_tables(limit):
    limit(open_tables=2)
    owner = person()
    first, second = bot(owner=owner), bot(owner=owner)
    assert [practise(player).status_code for player in (owner, first)] == [201, 201]

    for player in (owner, first, second):
        assert_throttled(practise(player), "open_tables")
    assert practise(bot()).status_code == 201


def test_a_table_that_ends_makes_room_for_another(limit):
    limit(open_tables=1)
    player = bot()
    match = Match.objects.get(pk=practise(player).json()["id"])

    forfeits.resign(match.pk, player, match.created_at)
    settle()

    assert practise(player).status_code == 201


def test_invitations_count_for_the_host_and_not_for_the_guest(limit):
    limit(open_tables=1)
    host, guest = bot(), bot()
    Api(host).post("matches/", {"game": "pets", "seats": [host.username, guest.username]})

    assert_throttled(practise(host), "open_tables")
    assert practise(guest).status_code == 201


def test_tables_may_be_opened_only_so_fast(limit):
    limit(new_tables=1)
    player = bot()
    practise(player)

    assert_throttled(practise(player), "new_tables")


def test_staff_have_no_limits(limit, settings):
    limit(**dict.fromkeys(settings.LIMITS, 1))
    admin = staff()
    api = Api(admin)

    for _ in range(3):
        replies = [api.get("turns/?page=2"), api.get("me/"), api.post("moves/", {}), practise(admin)]
        assert [reply.status_code for reply in replies] == [200, 200, 400, 201]


def test_zero_lifts_a_limit(limit):
    limit(open_tables=0, new_tables=0, writes=0)

    assert practise(bot()).status_code == 201


def test_the_manual_states_every_default(settings):
    manual = (ROOT / "docs" / "bots.md").read_text()

    assert [name for name, most in settings.LIMITS.items() if f"| `{name}` | {most} |" not in manual] == []
