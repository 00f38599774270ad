"""Damaged backups, and file systems with no hard links. tests/system/compatibility/ restores whole ones."""

import json
import os
import stat
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from slowplay import data_folder
from slowplay.operations import backups, restoring
from tests.harness.play import bot
from tests.system.compatibility.release import RELEASES

BACKUP = RELEASES[0] / "backup.zip"


def copy_with(path, name, change):
    with ZipFile(BACKUP) as whole, ZipFile(path, "w") as copy:
        for member in whole.namelist():
            content = whole.read(member)
            copy.writestr(member, change(content) if member == name else content)
    return path


def without_the_games_tables(content):
    manifest = json.loads(content)
    manifest["migrations"] = [[app, name] for app, name in manifest["migrations"] if app == "accounts"]
    return json.dumps(manifest)


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("games_archive.jsonl", lambda lines: b"".join(lines.splitlines(True)[:-1]), "games_archive has .* should"),
        ("games_archive.jsonl", lambda lines: b"", "games_archive has 0 rows"),
        ("manifest.json", without_the_games_tables, "its tables are not those"),
    ],
)
def test_a_backup_with_rows_missing_is_refused(db, tmp_path, name, change, said):
    with pytest.raises(CommandError, match=said):
        restoring.restore(copy_with(tmp_path / "short.zip", name, change))

    assert not User.objects.exists()


# In the directory's entry for the manifest: the version needed, the flags, the compression and the checksum.
@pytest.mark.parametrize(("offset", "byte"), [(6, 0xFF), (8, 0x01), (10, 0x63), (10, 0x0C), (16, 0x00), (45, 0x7F)])
def test_a_damaged_zip_directory_is_refused_in_a_sentence(db, tmp_path, offset, byte):
    content = bytearray(BACKUP.read_bytes())
    content[content.rindex(b"PK\x01\x02") + offset] = byte
    (tmp_path / "damaged.zip").write_bytes(content)

    with pytest.raises(CommandError, match="is damaged"):
        restoring.restore(tmp_path / "damaged.zip")


@pytest.fixture
def no_hard_links(monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)


def test_the_first_start_needs_no_hard_links(no_hard_links, tmp_path, monkeypatch):
    monkeypatch.setenv("SLOWPLAY_HOME", str(tmp_path))

    key = data_folder.secret_key()

    assert len(key) > 50
    assert data_folder.secret_key() == key
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


def test_a_backup_needs_no_hard_links(db, no_hard_links, tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "_snapshot", backups.transaction.atomic)  # the test's transaction has begun
    player, path = bot(), tmp_path / "site.zip"

    call_command("backup", path)

    assert list(tmp_path.iterdir()) == [path]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with ZipFile(path) as archive:
        assert player.username.encode() in archive.read("accounts_user.jsonl")
