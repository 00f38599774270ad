"""The data folder, which holds the secret key and, by default, the database."""

import fcntl
import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def path() -> Path:
    if chosen := os.environ.get("SLOWPLAY_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "slowplay"


def create() -> Path:
    try:
        path().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"cannot make {path()} ({error.strerror}); set SLOWPLAY_HOME.") from None
    if not os.access(path(), os.W_OK):
        raise ImproperlyConfigured(f"cannot write to {path()}; set SLOWPLAY_HOME to a folder of yours.")
    return path()


def secret_key() -> str:
    key = create() / "secret_key"
    if not key.exists():
        with key.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # processes that start together must agree on one key
            if not key.exists():
                save_secret_key(secrets.token_urlsafe(50))
    return key.read_text().strip()


def save_secret_key(text: str) -> None:
    """Renamed into place, so that nobody reads half a key."""
    draft = path() / "secret_key.draft"
    draft.touch(0o600)
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path() / "secret_key")
