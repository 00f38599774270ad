"""SQLite's writers take turns. Each test has a database file of its own, whichever database the others use."""

import threading
from contextlib import contextmanager, nullcontext

import pytest
from django.db import IntegrityError, OperationalError, connections, transaction
from django.db.utils import ConnectionHandler

from foundation.db.sqlite import writers
from slowplay import environment
from tests.harness.servers import wait_until


class Notebook:
    def __init__(self, path):
        self.databases = ConnectionHandler({"default": environment.database(f"sqlite:///{path}")})
        self.threads = []
        self.run("CREATE TABLE lines (id integer PRIMARY KEY, text text UNIQUE)")

    @property
    def connection(self):
        return self.databases["default"]

    def run(self, query, *params):
        with self.connection.cursor() as cursor:
            return cursor.execute(query, params).fetchall()

    def write(self, text):
        self.run("INSERT INTO lines (text) VALUES (%s)", text)

    @contextmanager
    def transaction(self):
        connections["notebook"] = self.connection
        try:
            with transaction.atomic("notebook"):
                yield
        finally:
            del connections["notebook"]

    def write_in_a_thread(self, text, manner=nullcontext):
        """Returns once the thread is in the queue."""

        def write():
            with manner():
                self.write(text)
            self.connection.close()

        waiting = self.connection.writers.waiting
        before = len(waiting)
        self.threads.append(threading.Thread(target=write))
        self.threads[-1].start()
        wait_until(lambda: len(waiting) > before, "the writer to queue")

    def lines(self):
        for thread in self.threads:
            thread.join()
        return [text for (text,) in self.run("SELECT text FROM lines ORDER BY id")]


@pytest.fixture
def notebook(tmp_path, django_db_blocker):
    with django_db_blocker.unblock():
        notebook = Notebook(tmp_path / "notebook.sqlite3")
        yield notebook
        notebook.connection.close()


def test_a_busy_writer_goes_behind_those_who_waited(notebook):
    with notebook.transaction():
        notebook.write("busy")
        notebook.write_in_a_thread("first")
        notebook.write_in_a_thread("second", notebook.transaction)
    with notebook.transaction():
        notebook.write("busy again")

    assert notebook.lines() == ["busy", "first", "second", "busy again"]


@pytest.mark.parametrize(("head_start", "order"), [(3600, ["move", "other"]), (1e-9, ["other", "move"])])
def test_a_move_passes_only_writers_that_have_not_waited_long(notebook, monkeypatch, head_start, order):
    monkeypatch.setattr(writers, "HEAD_START", head_start)
    with notebook.transaction():
        notebook.write_in_a_thread("other")
        notebook.write_in_a_thread("move", writers.ahead_of_other_writers)

    assert notebook.lines() == order


def test_the_turn_is_handed_on_after_a_rollback_or_a_lost_connection(notebook):
    with notebook.transaction():
        notebook.write("undone")
        notebook.write_in_a_thread("after the rollback")
        transaction.set_rollback(True, "notebook")
    with notebook.transaction():
        notebook.write("lost")
        notebook.write_in_a_thread("after the loss")
        notebook.connection.close()

    assert notebook.lines() == ["after the rollback", "after the loss"]


def test_a_write_that_fails_ends_its_turn(notebook):
    notebook.write("once")
    with pytest.raises(IntegrityError):
        notebook.write("once")

    assert notebook.connection.writers.wait_for_turn(0)


def test_a_writer_that_waits_too_long_is_told_and_readers_never_wait(notebook):
    notebook.connection.settings_dict["OPTIONS"]["timeout"] = 0
    queue = notebook.connection.writers
    assert queue.wait_for_turn(0)

    with pytest.raises(OperationalError, match="locked"):
        notebook.write("late")
    assert notebook.lines() == []

    queue.end_turn()
    notebook.write("in time")
    assert notebook.lines() == ["in time"]
