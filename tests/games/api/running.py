"""The starter bot as an author runs it: a process of its own, with no site-packages."""

import subprocess
import sys

from accounts.auth.tokens import issue_token
from tests.harness.site import ROOT, clean_environment

STARTER = ROOT / "examples" / "starter_bot.py"
RANDOM_CHOICE = 'action: Json = random.choice(match["legal"])'
QUICK = ("--practice", "wriggle", "--options", '{"target": 10}', "--against", "house:easy", "--exit-when-done")


class RunningBot:
    """`strategy` replaces the line of `choose` that picks the action."""

    def __init__(self, folder, url, player, *flags, strategy=RANDOM_CHOICE):
        source = STARTER.read_text()
        assert RANDOM_CHOICE in source
        (folder / "bot.py").write_text(source.replace(RANDOM_CHOICE, strategy))
        token = player if isinstance(player, str) else issue_token(player)
        self._log = folder / "bot.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", folder / "bot.py", *flags],
                env=clean_environment(SLOWPLAY_URL=url, SLOWPLAY_TOKEN=token),
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self._log.read_text()

    def exit_code(self):
        return self.process.wait(200)
