import pytest

from tests.harness.events import scheduled, season
from tests.harness.play import person
from tests.system.test_link_previews import preview_at
from tests.tournaments.organiser.browsing import act_on, open_page
from tests.tournaments.seasons.scenes import end, played
from tournaments.models import Season, Tournament

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_an_organiser_takes_a_season_from_its_form_to_its_champion():
    organiser, ann, ben = person(is_organiser=True), person("ann"), person("ben")
    form = open_page(organiser, "organiser:new_season")
    assert "already passed" in form.press("Create the season", name="Winter", ends_at="2001-01-01").text
    for _ in range(2):
        form.press("Create the season", name="Winter", best_of="2", ends_at="2090-03-31")
    winter = Season.objects.get()
    earlier = played(season(organiser), [ann, ben], name="Autumn cup")

    assert "SeasonWinter" in act_on(earlier, "amend").press("Save", season=winter.pk).text
    page = open_page(organiser, "organiser:season", winter.pk).press("Take out")
    assert "Autumn cup" in page.press("Add to the season").text
    assert "Last day: 31 Mar 2090" in page.text
    assert "Nothing needed changing" in open_page(organiser, "organiser:season_settings", winter.pk).press("Save").text

    plan = open_page(organiser, "organiser:create", season=winter.pk)
    plan.press("Create and open for entries", name="Monthly", starts_at="2090-01-13T19:00", repeat="monthly_weekday")
    monthly = Tournament.objects.get(name="Monthly")
    assert (monthly.season, monthly.repeat, monthly.edition) == (winter, "monthly_weekday", 1)

    ending = open_page(organiser, "organiser:end_season", winter.pk)
    assert "leave the season: Monthly" in ending.text
    page = ending.press("End the season")
    assert "Champion: ann" in page.text
    assert "Champion: ann" in open_page(None, "tournaments:seasons").text
    assert "runs until you end it" in page.press("Reopen the season").text


@pytest.mark.slow
def test_the_public_pages_show_the_arithmetic_and_no_draft():
    winter, (ann, ben, cat) = season(best_of=1), [person(name) for name in ("ann", "ben", "cat")]
    played(winter, [ben, ann, cat], name="First")
    played(winter, [ann, cat], name="Second")
    scheduled(organiser=winter.organiser, season=winter.pk, draft=True, name="Secret")

    table = open_page(None, "tournaments:season", winter.pk).text
    sums = open_page(None, "tournaments:season_player", winter.pk, "ann").text

    assert "=1 ann 1 2 =1 ben 1 1 3 cat 0 2" in table
    assert "Secret" not in table
    assert preview_at(winter.get_absolute_url())["description"] == "Season · In the lead: ann, ben"
    assert "Place 2: ahead of 1 of the other 2. 1 ÷ 2 = 0.5Not counted" in sums
    assert "1 ÷ 1 = 1 Total1" in sums
    assert open_page(None, "tournaments:season_player", winter.pk, winter.organiser.username).status == 404


@pytest.mark.slow
def test_a_profile_shows_titles_and_counts_no_disqualified_win():
    winter, ann, ben = season(), person("ann"), person("ben")
    played(winter, [ann, ben])
    played(winter, [ben, ann]).entries.filter(player=ben).update(status="disqualified")
    assert "Champion" not in open_page(None, "profile", "ann").text
    end(winter)

    assert "Played: 2. Won: 1." in open_page(None, "profile", "ann").text
    assert "Winter league" in open_page(None, "profile", "ann").text
    assert "Played: 2. Won: 0." in open_page(None, "profile", "ben").text


@pytest.mark.slow
def test_a_final_is_invited_and_seeded_from_its_pages():
    winter = season()
    played(winter, [person("ann"), person("ben")])
    open_page(winter.organiser, "organiser:create", final_of=winter.pk).press("Create and open for entries")
    final = Tournament.objects.get(name="Winter league: the final", invitation_only=True, season=None)

    inviting = act_on(final, "invite-from-season", season=winter.pk)
    assert "public log" not in inviting.text
    inviting.press("Invite", top="1")
    act_on(final, "seed-from-season", season=winter.pk).press("Save")

    assert [(entry.player.username, entry.status) for entry in final.entries.all()] == [("ann", "invited")]
    for page in ("detail", "log"):
        assert "By the table of “Winter league”." in open_page(None, f"tournaments:{page}", final.pk).text
