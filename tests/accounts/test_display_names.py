import pytest
from django.core.exceptions import ValidationError

from accounts.names import checked, display_name
from games.catalogue import LEVELS


def test_each_house_bot_has_a_nickname_of_its_own_that_says_its_level():
    nicknames = set()
    for level in LEVELS:
        for number in range(1, 101):
            nickname, _, ending = display_name(f"house-{level}-{number}").partition(" (")
            assert ending == f"{level})"
            nicknames.add(nickname)

    assert len(nicknames) == 100 * len(LEVELS)


@pytest.mark.parametrize("level", LEVELS)
def test_the_bots_of_a_full_table_begin_with_different_letters(level):
    assert len({display_name(f"house-{level}-{number}")[0] for number in range(1, 9)}) == 8


def test_other_names_stay_and_nobody_can_take_a_nickname():
    assert display_name("my-house-easy-1") == "my-house-easy-1"
    with pytest.raises(ValidationError):
        checked(display_name("house-easy-1"))
