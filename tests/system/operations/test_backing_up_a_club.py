"""What a club stores between events comes back whole from a backup."""

from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from accounts import blocks
from accounts.lifecycle import moderation
from conduct import cases
from games.play import talk
from notifications import announcements
from slowplay.operations import backups, restoring
from tests.harness import events
from tests.harness.play import Api, person, seen_by, staff, start
from tests.notifications.chat.server import chat_server
from tests.tournaments.seasons import scenes

FILLED = {
    "accounts_ban",
    "accounts_block",
    "conduct_case_matches",
    "games_remark",
    "notifications_announcement",
    "notifications_chatmemory",
    "notifications_chatmessage",
    "tournaments_regular",
    "tournaments_season_champions",
}


def set_the_scene():
    ann, ben, now = person(), person(), timezone.now()
    with chat_server() as service:
        service.connect("telegram")
        season = events.season()
        scenes.played(season, [ann, ben])
        scenes.end(season)
        service.hears()
    Api(ann).put(f"recurrences/{events.scheduled(repeat='weekly').recurrence_id}/regular/")
    match = start("pets", [ann, ben])
    talk.say(seen_by(ann, match), ann, "ouch", now)
    cases.complain_of_match(ann, match, "ช้ามาก", now)
    blocks.block(ann, ben, now)
    moderation.ban(person(), staff(), now, "Rude.", now + timedelta(days=1))
    announcements.announce("Hello", now)


def contents(tables):
    return {table._meta.db_table: list(table._base_manager.order_by("pk").values()) for table in tables}


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_seasons_chats_talk_blocks_reports_and_bans_are_restored_as_they_were(tmp_path):
    set_the_scene()
    manifest = backups.back_up(tmp_path / "club.zip")
    tables = backups.models_at(MigrationLoader(connection), manifest.migrations)
    before = contents(tables)

    with ZipFile(tmp_path / "club.zip") as archive:
        restoring._fill_tables(archive, tables)  # it empties them first

    assert [name for name in FILLED if not before[name]] == []
    assert contents(tables) == before
