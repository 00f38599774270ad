from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from games.catalogue import OFFERINGS
from tests.harness.events import knockout, running, scheduled, swiss
from tests.harness.play import person
from tests.tournaments.organiser.browsing import act_on, manage, open_page
from tournaments import formats
from tournaments.models import Tournament
from tournaments.organiser import presets
from tournaments.policy import plans
from tournaments.queries import outlook

pytestmark = pytest.mark.django_db

CREATE = "Create and open for entries"


TOO_TIGHT_FOR_TWO_VISITS = {("week", game): {"clock_too_tight"} for game in OFFERINGS}
TOO_TIGHT_FOR_TWO_VISITS["season", "kaeng"] = {"limit_too_tight"}


def new(**query):
    return open_page(person(is_organiser=True, time_zone="America/New_York"), "organiser:create", **query)


@pytest.mark.slow
@pytest.mark.parametrize("preset", presets.PRESETS)
def test_a_preset_needs_only_a_name_and_suits_every_game(preset):
    page = new(preset=preset).press(CREATE, name="Cup")

    tournament = Tournament.objects.get()
    wanted = presets.plan_from(presets.PRESETS[preset], "America/New_York", timezone.now())
    assert plans.plan_of(tournament) == plans.checked(replace(wanted, name="Cup"))
    assert f"/tournaments/{tournament.pk}/" in page.html
    for game, offering in OFFERINGS.items():
        plan = replace(plans.plan_of(tournament), game=game, options=dict(offering.rules.short_options))
        codes = {warning.code for warning in outlook.outlook_of(plan, 16).warnings}
        assert codes == TOO_TIGHT_FOR_TWO_VISITS.get((preset, game), set())


def test_every_setting_is_on_the_form_with_its_label():
    page = new()

    missing = [name for name in plans.SETTINGS if f'name="{name}' not in page.html]
    unlabelled = [name for name, one in plans.SETTINGS.items() if str(one.label) not in page.text]
    assert (missing, unlabelled) == ([], [])


@pytest.mark.slow
def test_switching_preset_changes_the_pace_and_keeps_what_was_typed():
    page = new(preset="evening").press("Bots", name="Cup", game="kaeng", capacity=12, allows_rest="on")
    page.press("A few months", description="Bring snacks.").press(CREATE)

    season = presets.plan_from(presets.PRESETS["season"], "America/New_York", timezone.now())
    made = plans.plan_of(Tournament.objects.get())
    typed = {"name": "Cup", "description": "Bring snacks.", "game": "kaeng", "options": made.options, "capacity": 12}
    assert made == plans.checked(replace(season, **typed))


def test_a_start_that_was_typed_survives_a_switch_of_preset():
    assert new().press("Bots", starts_at="2040-01-05T19:00").values(CREATE)["starts_at"] == "2040-01-05T19:00"


def test_sending_the_form_twice_makes_one_tournament():
    page = new()

    assert page.press(CREATE, name="Cup").address == page.press(CREATE, name="Cup").address
    assert Tournament.objects.count() == 1


def test_times_are_read_in_the_named_zone_and_durations_in_their_unit():
    typed = {"starts_at": "2040-01-05T19:00", "time_zone": "Asia/Bangkok", "per_turn_amount": "1.5"}

    new().press("Save as a private draft", typed, name="Cup", per_turn_unit=3600, game="kaeng", **{"kaeng-deals": 3})

    made = Tournament.objects.get()
    assert made.starts_at == datetime(2040, 1, 5, 12, tzinfo=UTC)
    assert (made.per_turn, made.status, made.game, made.options) == (5400, "draft", "kaeng", {"deals": 3})


MISTAKES = [
    ({"starts_at": "2040-03-11T02:30"}, "skip that time"),
    ({"starts_at": "2020-01-01T19:00"}, "already passed"),
    ({"starts_at": "9999-12-31T23:59"}, "between the years"),
    ({"starts_at": "2040-13-45T19:00"}, "Give a date and a time"),
    ({"per_turn_amount": "1e308"}, "from 5 seconds to 30 days"),
    ({"per_turn_amount": ""}, "Time for a turn: This field is required"),
    ({"stage0-table_size": 7}, "This game seats at most 6"),
    ({"stage0-format": "swiss", "stage0-rounds": ""}, "A Swiss needs a number of rounds"),
    ({"stage0-rounds": 41}, "at most 40 rounds can be played at once"),
    ({"stage0-format": "knockout", "stage0-advance": 4}, "Fewer must go on"),
    ({"repeat": "weekly", "repeat_until": "2020-01-01T19:00"}, "last date for repeats is before the start"),
    ({"pets-tokens": 99}, "less than or equal to 5"),
    ({"min_rating": 1600, "max_rating": 1500}, "below the lowest"),
    ({"game": "chess"}, "Select a valid choice"),
]


@pytest.mark.slow
def test_a_mistake_is_named_and_nothing_typed_is_lost():
    form, words = new(), {"name": "Zoë's <cup>", "description": "Bring snacks."}

    for typed, cause in MISTAKES:
        page = form.press(CREATE, typed | words)

        assert (page.status, Tournament.objects.count()) == (422, 0), typed
        assert cause in page.text
        assert words.items() <= page.values(CREATE).items(), typed


def test_what_the_chosen_game_and_format_do_not_use_is_ignored():
    unused = {"stage0-advance": "-1", "stage0-groups": 3, "wriggle-target": "lots"}
    new().press(CREATE, {"stage0-format": "swiss"} | unused, name="Cup")

    [stage] = Tournament.objects.get().stage_settings
    assert (stage.advance, stage.groups, stage.at_once) == (None, 1, False)


@pytest.mark.parametrize(
    ("typed", "late_entry"),
    [
        ({}, True),
        ({"stage0-format": "knockout"}, False),
        ({"stage0-cut": 8}, False),
        ({"stage0-format": "league", "stage0-at_once": "on"}, False),
    ],
)
def test_a_presets_late_entry_gives_way_to_a_first_stage_that_cannot_have_it(typed, late_entry):
    new(preset="week").press(CREATE, typed, name="Cup")

    assert Tournament.objects.get().late_entry == late_entry


@pytest.mark.slow
def test_stages_are_added_and_removed_without_javascript():
    add = "Add a stage, such as a final"

    page = new().press(add, name="Cup", late_entry=None).press(add, {"stage1-cut": 16})
    page.press("Remove this stage", {"stage2-table_size": 2}).press(CREATE)

    stages = Tournament.objects.get().stage_settings
    assert [(one.format, one.cut, one.table_size) for one in stages] == [("knockout", 16, 4), ("knockout", 4, 2)]
    assert {one.round_limit for one in stages} == {21 * 86_400}


def test_the_preview_gives_tables_repeats_visits_and_ends_and_warns_of_a_tight_clock():
    page = new().press("Update", {"stage0-rounds": 2, "stage0-round_limit_amount": 2}, players=8)

    for words in "Rounds 1–2", "2 tables of 4", "4 unavoidable", "Visits by a player", "Likely end", "Latest end":
        assert words in page.text
    assert "Lengthen the limit or shorten the match" in page.text
    assert not Tournament.objects.exists()


def test_saving_untouched_settings_changes_none_of_them():
    start = timezone.now() + timedelta(days=9)
    tournament = scheduled(
        {"format": "league", "table_size": 3, "groups": 2, "tiebreaks": formats.TIEBREAKS, "round_limit": 90_061},
        {"format": "double_elimination", "table_size": 2, "cut": 4, "reset": False, "tiebreaks": []},
        game="kaeng",
        options={"special_hands": True, "ante": 5},
        description="Two\nlines",
        starts_at=start,
        closes_at=start - timedelta(seconds=45),
        check_in=90,
        repeat="weekly",
        time_zone="US/Hawaii",
        rated=False,
        min_rating=0,
    )

    assert "Nothing needed changing." in manage(tournament, "settings").press("Save").text


def test_a_running_tournament_offers_only_the_settings_that_can_still_change():
    tournament = running()

    page = manage(tournament, "settings")
    page.press("Save", name="Renamed", review_rounds="on")

    tournament.refresh_from_db()
    assert "starts_at" not in page.values("Save")
    assert (tournament.name, tournament.review_rounds) == ("Renamed", True)


def test_a_copy_is_a_draft_a_week_later_with_no_entrants():
    original = scheduled(swiss(4), knockout(cut=4), players=3)

    page = act_on(original, "copy").press("Make a copy", name="Again")
    page.press("Open for entries")

    copy = Tournament.objects.get(name="Again")
    assert "private draft" in page.text
    assert (copy.stages, copy.entries.count(), copy.status) == (original.stages, 0, "registration")
    assert copy.starts_at == original.starts_at.replace(second=0, microsecond=0) + timedelta(weeks=1)
