import pytest

from tests.games.api.running import RunningBot


@pytest.fixture
def run_bot(tmp_path):
    """`run_bot(url, player, *flags)` starts the starter bot, and sees that it is gone after the test."""
    bots = []

    def run(*arguments, **options):
        (folder := tmp_path / f"bot{len(bots)}").mkdir()
        bots.append(RunningBot(folder, *arguments, **options))
        return bots[-1]

    yield run
    for running in bots:
        running.process.kill()
        running.process.wait()
