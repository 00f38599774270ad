import pytest
from django.utils import timezone

from games import records
from games.catalogue import OFFERINGS
from games.models import LiveMatch, LiveSeat, LiveStep
from games.play import moves
from games.referee import resolving
from tests.harness.play import Api, bot, move, person, play_out, seen_by, settle, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def grab(count):
    return {"type": "grab", "count": count}


@pytest.fixture
def table():
    ana, ben = person("ana"), bot("ben")
    return start("wriggle", [ana, ben]), ana, ben


def post(player, match, turn, action):
    return Api(player).post(f"matches/{match.pk}/moves/", {"turn": turn, "action": action})


@pytest.mark.parametrize("game", OFFERINGS)
def test_a_match_played_out_leaves_a_record_that_verifies_and_no_live_rows(game):
    players = [person(), bot(), bot()]
    match = start(game, players, options=OFFERINGS[game].rules.short_options)
    assert Api().get(f"matches/{match.pk}/record/").json()["code"] == "match_not_over"

    play_out(players)

    record, state = Api().get(f"matches/{match.pk}/record/").json(), seen_by(None, match)
    assert records.verify(record) == state.result
    assert (state.status, state.ending, record["commitment"]) == ("finished", "played", match.commitment)
    assert not any(model.objects.exists() for model in (LiveMatch, LiveSeat, LiveStep))


def test_a_move_is_stored_by_the_request_and_applied_by_the_referee(table):
    match, ana, _ = table

    assert post(ana, match, 1, grab(2)).status_code == 201

    assert (seen_by(ana, match).to_move, seen_by(ana, match).legal) == ([0, 1], [])
    assert Api(ana).get("turns/").json()["results"] == []
    settle()
    assert (seen_by(ana, match).to_move, seen_by(ana, match).view["chosen"]) == ([1], 2)


@pytest.mark.slow
def test_the_same_move_again_is_a_200_wherever_it_has_got_to(table):
    match, ana, ben = table
    post(ana, match, 1, grab(2))

    for carry_on in (lambda: None, settle, lambda: move(ben, match), lambda: play_out([ana, ben])):
        carry_on()
        assert post(ana, match, 1, grab(2)).status_code == 200
        other = post(ana, match, 1, grab(3))
        assert (other.status_code, other.json()["code"]) == (409, "already_moved")
    assert seen_by(None, match).status == "finished"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("{", 400, "malformed_json"),
        (b"\xff\xfe", 400, "malformed_json"),
        ("[]", 400, "invalid"),
        ("[" * 100_000, 400, "too_deep"),
        ('{"turn":1,"action":' + '{"a":' * 20 + "1" + "}" * 21, 400, "too_deep"),
        (" " * 300_000, 413, "too_large"),
        ({"turn": "1", "action": grab(1)}, 400, "invalid"),
        ({"turn": True, "action": grab(1)}, 400, "invalid"),
        ({"turn": 10**30, "action": grab(1)}, 400, "invalid"),
        ({"turn": 1, "action": "grab"}, 400, "invalid"),
        ({"turn": 1, "action": {"type": "\0"}}, 400, "invalid"),
        ({"turn": 1}, 400, "invalid"),
        ({"turn": 1, "action": grab(7)}, 422, "illegal_action"),
        ({"turn": 1, "action": grab(True)}, 422, "illegal_action"),
        ({"turn": 1, "action": {}}, 422, "illegal_action"),
        ({"turn": 2, "action": grab(1)}, 409, "not_your_turn"),
        ({"turn": 0, "action": grab(1)}, 409, "not_your_turn"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_move_is_refused_with_its_cause_and_changes_nothing(table, body, status, code):
    match, ana, _ = table
    before = seen_by(ana, match)

    reply = Api(ana).post(f"matches/{match.pk}/moves/", body)

    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert reply.json()["detail"]
    settle()
    assert seen_by(ana, match) == before


@pytest.mark.postgres
@pytest.mark.parametrize("size", [1, 2])
def test_moves_as_listed_take_one_query(table, size, django_assert_num_queries):
    match, *players = table
    batch = [moves.SubmittedMove(player.pk, match.pk, 1, grab(2)) for player in players[:size]]

    with django_assert_num_queries(1):
        assert moves.submit_moves(batch, timezone.now()) == [moves.STORED] * size


def test_the_first_move_for_a_turn_counts_however_it_is_spelt(table):
    match, ana, ben = table
    sent = [(ana, {"count": 2, "type": "grab"}), (ana, grab(3)), (ben, grab(1))]
    batch = [moves.SubmittedMove(player.pk, match.pk, 1, action) for player, action in sent]

    first, second, third = moves.submit_moves(batch, timezone.now())

    assert (first, second.code, third) == (moves.STORED, "already_moved", moves.STORED)
    stored = LiveSeat.objects.order_by("number").values_list("action", flat=True)
    assert list(stored) == ['{"type":"grab","count":2}', '{"type":"grab","count":1}']


def test_a_batch_cannot_move_for_another_seat_or_turn(table):
    match, ana, ben = table
    outsider = person()
    sent = [(outsider, match.pk, 1), (ana, match.pk, 2), (outsider, f"{match.pk} {ben.pk}", 1)]
    batch = [moves.SubmittedMove(player.pk, match_id, turn, grab(2)) for player, match_id, turn in sent]

    refusals = moves.submit_moves(batch, timezone.now())

    assert [refusal.code for refusal in refusals] == ["not_seated", "not_your_turn", "not_found"]
    assert not LiveSeat.objects.exclude(action=None).exists()


def test_an_illegal_move_is_answered_with_the_legal_ones(table):
    match, ana, _ = table
    assert post(ana, match, 1, grab(9)).json()["legal"] == [grab(count) for count in range(7)]


def test_only_a_seated_player_may_move(table):
    match, *_ = table
    assert post(None, match, 1, grab(1)).status_code == 401
    assert post(person(), match, 1, grab(1)).json()["code"] == "not_seated"


def test_a_bad_item_in_a_batch_spoils_no_other(table):
    first, ana, ben = table
    second = start("wriggle", [ben, ana])
    items = [
        {"match": first.pk, "turn": 1, "action": grab(9)},
        {"match": first.pk, "turn": 1, "action": grab(1)},
        {"match": first.pk, "turn": 1, "action": grab(1)},
        {"match": first.pk, "turn": 1, "action": grab(2)},
        "nonsense",
        {"match": 'no "such\\ {id},', "turn": 1, "action": grab(1)},
        {"match": second.pk, "turn": 1, "action": grab(3)},
    ]

    results = Api(ana).post("moves/", {"moves": items}).json()["results"]

    assert [result["status"] for result in results] == [422, 201, 200, 409, 400, 404, 201]
    settle()
    assert [seen_by(ana, match).view["chosen"] for match in (first, second)] == [1, 3]


def test_a_batch_holds_at_most_100_moves(table):
    assert Api(table[1]).post("moves/", {"moves": [{}] * 101}).json()["code"] == "too_many_moves"


def test_the_inbox_lists_what_awaits_me_most_urgent_first_and_in_pages():
    me, rival = bot(), bot()
    mine = [start("pets", [me, rival], per_turn=100_000 - 100 * n).pk for n in range(105)]
    start("pets", [rival, me])

    first = Api(me).get("turns/").json()
    second = Api(me).get(first["next"]).json()

    assert [match["id"] for match in first["results"] + second["results"]] == mine[::-1]
    assert (len(first["results"]), second["next"]) == (100, None)


def test_the_inbox_adds_the_events_of_the_current_round_only(table):
    match, ana, ben = table
    move(ana, match, grab(0))
    move(ben, match, grab(0))
    move(ben, match, grab(1))

    [state] = Api(ana).get("turns/?events=1").json()["results"]

    everything = Api(ana).get(f"matches/{match.pk}/events/").json()["results"]
    assert {event["round"] for event in everything} == {1, 2}
    assert state["events"] == [event for event in everything if event["round"] == 2]


@pytest.mark.parametrize("game", OFFERINGS)
def test_events_read_the_same_before_and_after_a_match_is_archived(game):
    ana, ben = person(), person()
    match = start(game, [ana, ben])
    move(ana, match)
    live = {viewer: Api(viewer).get(f"matches/{match.pk}/events/").json()["results"] for viewer in (ana, ben, None)}

    Api(ana).post(f"matches/{match.pk}/resign/")
    settle()

    for viewer, events in live.items():
        assert Api(viewer).get(f"matches/{match.pk}/events/").json()["results"][:-1] == events
        later = Api(viewer).get(f"matches/{match.pk}/events/?after=0").json()["results"][:-1]
        assert later == [event for event in events if event["turn"] > 0]


@pytest.mark.slow
@pytest.mark.parametrize("spoiled", ["", "00000000[1,2]"])
def test_the_cached_state_is_disposable(table, spoiled):
    match, ana, ben = table
    move(ana, match, grab(2))
    LiveMatch.objects.update(state=spoiled)

    play_out([ana, ben])

    assert records.verify(Api().get(f"matches/{match.pk}/record/").json())


def test_a_match_that_keeps_failing_is_set_aside_and_blocks_no_other(table, caplog):
    broken, ana, ben = table
    sound = start("wriggle", [ana, ben])
    for match in (broken, sound):
        post(ana, match, 1, grab(1))
    LiveSeat.objects.filter(match=broken, number=0).update(turn=99)

    resolving.resolve_moves(timezone.now())

    assert seen_by(ana, sound).to_move == [1]
    assert LiveMatch.objects.get(pk=broken.pk).failures == 1
    assert broken.pk in caplog.text
    assert LiveMatch.objects.get(pk=broken.pk).seed not in caplog.text
