"""The guide's commands, taken from its page and run in order in one shell."""

import html
import re
import shlex
import subprocess
import sys

from accounts.auth.tokens import issue_token
from games.models import Seat
from tests.games.api.events import open_tournament, start_now
from tests.harness.play import bot, person
from tests.harness.servers import wait_until
from tests.harness.site import MANAGE, clean_environment

# What the reader does in an editor: a later `def choose` takes the place of the first.
EDIT = """python3 - <<'DONE'
from pathlib import Path
file = Path("starter_bot.py")
before, line, after = file.read_text().partition("# You need not change")
assert line
file.write_text(before + %r + line + after)
DONE"""


def script_of(page, pasted):
    steps = [f'python3() {{ {shlex.quote(sys.executable)} "$@"; }}', f'slowplay() {{ {shlex.join(MANAGE)} "$@"; }}']
    blocks = re.findall(r'<pre class="(\w+)"[^>]*><code>(.*?)</code></pre>', page, re.DOTALL)
    assert len(blocks) == page.count("<pre")
    for language, code in blocks:
        steps.append(html.unescape(code) if language == "shell" else EDIT % f"{html.unescape(code)}\n")
    return re.sub(r"paste-[a-z-]+", lambda blank: pasted[blank[0]], "\n".join(steps))


def test_the_guide_leads_from_curl_to_the_end_of_a_tournament(live_site, tmp_path):
    player, tournament = bot("guided", owner=person()), open_tournament()
    pasted = {"paste-your-token": issue_token(player), "paste-its-name": "guided", "paste-its-id": tournament.pk}
    script, log = script_of(live_site.api().get(f"{live_site.url}/bots/").text, pasted), tmp_path / "log"

    with log.open("w") as output:
        environment = clean_environment(SLOWPLAY_HOME=str(tmp_path), no_proxy="127.0.0.1")
        command = ["bash", "-euo", "pipefail", "-c", script]
        shell = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=output, stderr=output)
    entered = tournament.entries.filter(player=player)
    wait_until(lambda: entered.exists() or shell.poll() is not None, "the bot to enter", seconds=200)
    start_now(tournament)

    assert shell.wait(200) == 0, log.read_text()
    said = log.read_text()
    in_order = [
        '"name":"guided"',
        '"status":"playing"',
        '"events": [',
        '{"results":[{"status":201}]}',
        '{"results":[{"status":200}]}',
        "of 5 so far",
        "of 5 so far",
        "starter_bot.py",
        f'"id": "{tournament.pk}"',
        "Bot night is finished: place",
        '"player":"guided"',
    ]
    assert re.search(".*".join(map(re.escape, in_order)), said, re.DOTALL), said
    assert '"code":' not in said
    assert "def choose(match: dict)" in (tmp_path / "starter_bot.py").read_text()
    assert Seat.objects.filter(player=player, match__ending="played", timeouts=0).count() >= 11
