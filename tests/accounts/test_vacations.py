from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.availability.vacations import begin_vacation, days_left, end_vacation
from foundation.refusals import Refusal
from tests.accounts.visitors import signed_in
from tests.harness.play import person, seen_by, start

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)


def delay_of(player, match):
    """In days, beyond a clock of one day."""
    return round((seen_by(player, match).deadline - match.started_at) / DAY - 1, 2)


def test_a_vacation_moves_a_running_deadline_and_ending_it_moves_it_back():
    ann = person()
    client, match = signed_in(ann), start("pets", [ann, person()])

    client.post("/accounts/vacation/", {"days": 7})
    assert delay_of(ann, match) == 7

    client.post("/accounts/vacation/", {"end": ""})
    assert delay_of(ann, match) == 0


def test_a_second_vacation_keeps_what_the_first_gave_a_clock():
    ann = person()
    match, now = start("pets", [ann, person()]), timezone.now()
    begin_vacation(ann, 5, now)
    begin_vacation(ann, 3, now + 5.5 * DAY)
    assert delay_of(ann, match) == 8


def test_the_allowance_runs_out_and_comes_back_after_a_year():
    ann, now = person(), timezone.now()
    begin_vacation(ann, 21, now)
    with pytest.raises(Refusal, match="from 1 to 9"):
        begin_vacation(ann, 10, now + 30 * DAY)
    begin_vacation(ann, 9, now + 30 * DAY)
    with pytest.raises(Refusal, match="no vacation days left"):
        begin_vacation(ann, 1, now + 364 * DAY)
    assert days_left(ann, now + 366 * DAY) == 21


def test_coming_back_early_costs_only_the_days_begun():
    ann, now = person(), timezone.now()
    begin_vacation(ann, 10, now)
    end_vacation(ann, now + 1.2 * DAY)
    assert days_left(ann, now + 2 * DAY) == 28


@pytest.mark.parametrize("days", ["0", "22", "-1", "soon", "9" * 5000], ids=lambda days: days[:5])
def test_an_impossible_length_is_explained(days):
    assert "from 1 to 21" in signed_in(person()).post("/accounts/vacation/", {"days": days}, follow=True).text


def test_the_settings_name_the_tables_whose_clocks_still_run():
    players = [ann := person(), person()]
    stopping = start("pets", players)
    terms = [{"per_turn": 600}, {"allows_rest": False}, {"ends_at": timezone.now() + DAY}]
    running = [start("pets", players, **each) for each in terms]

    page = signed_in(ann).get("/accounts/settings/").text

    assert [match.pk in page for match in (stopping, *running)] == [False, True, True, True]
