"""Each kind of user finds their next step without searching."""

import pytest

from tests.harness.play import person, staff
from tests.system.access.club import tags_in
from tournaments.actions import daily

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("is_on", "label"), [(True, "Play today"), (False, "Practise")])
def test_one_button_stands_out_on_a_newcomers_home_page(client, is_on, label):
    daily.switch(staff(), on=is_on)
    client.force_login(person())

    page = client.get("/").text

    assert sum("primary" in (tag.get("class") or "").split() for _name, tag in tags_in(page)) == 1
    assert page.partition('primary"')[2].partition("</button>")[0].endswith(label)


def test_a_monthly_club_night_in_a_season_needs_no_folded_section(client):
    client.force_login(person(is_organiser=True))

    page = client.get("/organise/new/?preset=club").text

    unfolded = page.partition('<details class="card"')[0]
    assert {"repeat", "repeat_until", "season"} <= {tag.get("name") for _name, tag in tags_in(unfolded)}
    assert 'name="capacity"' in page.removeprefix(unfolded)
