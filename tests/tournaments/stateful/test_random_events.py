"""Whatever an organiser and the players do, in whatever order, a tournament stays right.

`benchmarks/random_events.py` is the long run. `plans` makes the settings, `steps` are what may happen,
and `invariants` and `agreement` are what must hold.
"""

from pathlib import Path

import pytest

from accounts.lifecycle import moderation
from ratings.ledger import writing
from tests.harness.events import at_once, duplicate, knockout, swiss
from tests.tournaments.stateful import steps
from tests.tournaments.stateful.plans import STAGE_KINDS
from tests.tournaments.stateful.running import Broken, run_event
from tests.tournaments.stateful.steps import corrections, leaving, registry, schedule
from tests.tournaments.stateful.steps.in_person import IN_PERSON
from tests.tournaments.stateful.world import Cast
from tournaments import formats
from tournaments.actions import acts, ruling_effects, rulings
from tournaments.director import rounds
from tournaments.formats import elimination
from tournaments.models import Round, Table
from tournaments.policy import capacity
from tournaments.queries import exports

pytestmark = pytest.mark.django_db

PLAIN = {"draft": False, "check_in": None, "capacity": None, "review_rounds": False, "rated": True, "late_entry": False}


@pytest.mark.parametrize("seed", range(4))
def test_a_random_event_stays_right(seed):
    assert run_event(Cast(), seed, as_if_large=seed == 3).story


@pytest.mark.parametrize("seed", range(2))
def test_a_random_event_with_rounds_at_once_stays_right(seed):
    stages = [at_once(round_limit=86_400), at_once(rounds=2, cut=3, round_limit=86_400)]
    assert run_event(Cast(), seed, stages=stages, late_entry=False).story


@pytest.mark.parametrize(
    "stages",
    [[duplicate()], [swiss(rounds=1), duplicate(deals=1, cut=3), knockout(cut=2)]],
    ids=["alone", "in a chain"],
)
def test_a_random_event_with_shared_deals_stays_right(stages):
    world = run_event(Cast(), 1, **PLAIN, stages=stages)

    assert "duplicate" in world.formats_played


@pytest.mark.parametrize("seed", range(3))
def test_a_random_event_in_person_stays_right(seed):
    assert run_event(Cast(), seed, **IN_PERSON).story


def test_every_format_and_every_act_is_tried():
    assert set(STAGE_KINDS) == set(formats.FORMATS)
    source = "".join(path.read_text() for path in Path(steps.__file__).parent.glob("*.py"))
    for act in acts.ORGANISER_ACTS.values():
        assert f'world.act("{act.slug}"' in source, f"there is no step for {act.slug}"


def take_only(monkeypatch, *chosen):
    always = dict.fromkeys(["coming", "playing", "draft", "over"], 1)
    weights = dict.fromkeys(chosen, always) | {schedule.start: always | {"coming": 5}}
    monkeypatch.setattr(registry, "STEPS", weights)


def ignore_the_capacity(monkeypatch):
    monkeypatch.setattr(capacity, "room_in", lambda tournament: 100)
    return {"capacity": 2, "fill_to": None}


def disqualify_nobody(monkeypatch):
    take_only(monkeypatch, leaving.disqualify)
    monkeypatch.setattr(acts.disqualify, "function", lambda *arguments, **named: False)
    return {}


def preview_no_standings(monkeypatch):
    take_only(monkeypatch, corrections.rule_on_a_match)
    monkeypatch.setattr(ruling_effects, "_standing_changes", lambda *arguments: [])
    return {"stages": [swiss(rounds=1)]}


def preview_no_ratings(monkeypatch):
    take_only(monkeypatch, corrections.rule_on_a_match)
    preview = rulings.preview_rulings
    monkeypatch.setattr(rulings, "preview_rulings", lambda match, ranks: preview(match, {}))
    return {"stages": [swiss(rounds=1)]}


def send_the_loser_on(monkeypatch):
    take_only(monkeypatch)
    finishes = elimination.finishes
    monkeypatch.setattr(elimination, "finishes", lambda *arguments: finishes(*arguments)[::-1])
    return {"stages": [knockout()]}


def crown_everyone(monkeypatch):
    take_only(monkeypatch)
    monkeypatch.setattr(elimination, "progress", lambda event, stage, field: dict.fromkeys(field, (1, 0)))
    return {"stages": [knockout(4)]}


def never_finish(monkeypatch):
    take_only(monkeypatch)
    monkeypatch.setattr(rounds, "_finish", lambda *arguments: None)
    return {"stages": [swiss(rounds=1)]}


def start_only_the_first_round(monkeypatch):
    take_only(monkeypatch)
    monkeypatch.setattr(Round, "together", lambda played: Round.objects.filter(pk=played.pk))
    monkeypatch.setattr(Round, "tables_together", lambda played: Table.objects.all())  # so all are still dealt
    return {"stages": [at_once()]}


def export_nothing(monkeypatch):
    take_only(monkeypatch)
    monkeypatch.setattr(exports, "write_csv", lambda header, rows: b"")
    return {"stages": [swiss(rounds=1)]}


def lift_no_ban(monkeypatch):
    take_only(monkeypatch, leaving.lose_an_account)
    monkeypatch.setattr(leaving, "BAN_HOURS", [0])
    monkeypatch.setattr(moderation, "lift_ended_bans", lambda now: False)
    return {}


def rate_nothing(monkeypatch):
    take_only(monkeypatch)
    monkeypatch.setattr(writing, "append", lambda *arguments: None)
    return {"stages": [swiss(rounds=1)]}


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (ignore_the_capacity, "more are entered than the capacity"),
        (disqualify_nobody, "accepted and did nothing"),
        (preview_no_standings, "the standings are not those of the preview"),
        (preview_no_ratings, "the ratings are not those of the preview"),
        (send_the_loser_on, "who was knocked out"),
        (crown_everyone, "several winners"),
        (never_finish, "stuck"),
        (start_only_the_first_round, "open outside the running rounds"),
        (export_nothing, "file differs"),
        (lift_no_ban, "did not end on time"),
        (rate_nothing, "the ledger differs"),
    ],
)
def test_a_planted_fault_is_noticed(plant, complaint, monkeypatch):
    settings = PLAIN | plant(monkeypatch)

    with pytest.raises(Broken, match=complaint):
        run_event(Cast(), 1, **settings)


def test_a_failure_gives_its_seed_and_steps_and_comes_again(monkeypatch):
    cast, settings, messages = Cast(), PLAIN | never_finish(monkeypatch), []
    for _ in range(2):
        with pytest.raises(Broken, match=r"(?s)POST start/.* ends \[.*--first-seed 7") as failure:
            run_event(cast, 7, **settings | {"seeding": "random"})
        messages.append(str(failure.value))

    assert messages[0] == messages[1]
