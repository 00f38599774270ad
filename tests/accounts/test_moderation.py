import pytest

from accounts.auth.signup_policy import sign_up_is_open
from accounts.models import User
from tests.accounts.visitors import sign_in, sign_up, signed_in, who
from tests.harness.play import Api, bot, person, settle, staff, start

pytestmark = pytest.mark.django_db

ACCOUNTS = "/admin/accounts/user/"


@pytest.fixture
def boss():
    return signed_in(staff("boss"))


def act(boss, action, user):
    return boss.post(ACCOUNTS, {"action": action, "_selected_action": user.pk}, follow=True)


@pytest.mark.parametrize("flags", [{}, {"is_staff": True}, {"is_staff": True, "is_organiser": True}])
def test_only_superusers_get_into_the_admin(flags):
    assert signed_in(person(**flags)).get(ACCOUNTS, follow=True).status_code == 403


def test_a_ban_shuts_out_a_player_and_their_bots_until_it_is_lifted(boss):
    sign_up("ann")
    ann = User.objects.get(username="ann")
    robot, match = Api(bot(owner=ann)), start("pets", [ann, person()])

    act(boss, "ban", ann)
    settle()
    assert (sign_in("ann").url, robot.get("me/").status_code) == ("/accounts/inactive/", 401)
    assert match.seats.get(player=ann).forfeit == "removed"

    act(boss, "unban", ann)
    assert (who(sign_in("ann")), robot.get("me/").status_code) == ("ann", 200)


def test_staff_cannot_ban_themselves(boss):
    assert "cannot ban yourself" in act(boss, "ban", User.objects.get()).text


def test_staff_rename_players_and_appoint_organisers_under_the_same_rules_for_names(boss):
    page = f"{ACCOUNTS}{person('rude').pk}/change/"
    assert "This name is taken." in boss.post(page, {"username": "BOSS"}).text
    assert "kept for the site" in boss.post(page, {"username": "house-cat"}).text

    boss.post(page, {"username": "น้ำฝน", "is_organiser": "on"})

    assert User.objects.named("น้ำฝน").get().can_organise


def test_staff_close_sign_up(boss):
    boss.post(boss.get("/admin/accounts/admission/").url, {})
    assert not sign_up_is_open()


def test_the_admin_has_no_groups_deletes_no_account_and_filters_on_no_password(boss):
    assert boss.get("/admin/auth/group/").status_code == 404
    assert boss.post(f"{ACCOUNTS}{person().pk}/delete/", {"post": "yes"}).status_code == 403
    assert boss.get(f"{ACCOUNTS}?password__startswith=md5").status_code == 400
    assert boss.get(f"{ACCOUNTS}?kind__exact=bot&is_active__exact=1&q=a").status_code == 200
