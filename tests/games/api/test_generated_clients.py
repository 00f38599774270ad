"""Clients that the usual generators make from the schema."""

import json
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import httpx
import pytest

from accounts.auth.tokens import issue_token
from games.catalogue import OFFERINGS
from slowplay.schema.document import document
from tests.conftest import missing
from tests.harness.play import bot, settle

pytestmark = pytest.mark.slow

NODE_MODULES = Path(sys.prefix) / "typescript" / "node_modules"


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("clients")
    (made / "schema.json").write_text(json.dumps(document()))
    return made


@pytest.fixture(scope="module")
def generated(folder):
    """Imports a module of the generated Python client."""
    (folder / "config.json").write_text('{"post_hooks": []}')  # they only format the code
    flags = ["--path=schema.json", "--config=config.json", "--meta=none", "--output-path=generated_client"]
    run(folder, sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning", *flags)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield lambda name: import_module(f"generated_client.{name}")


def connect(generated, client, player):
    """Through Django's test client, which needs no server."""

    def answer(request):
        path, token = request.url.raw_path.decode(), request.headers["Authorization"]
        reply = client.generic(request.method, path, request.content, headers={"Authorization": token})
        return httpx.Response(reply.status_code, headers=list(reply.items()), content=reply.content)

    transport = {"transport": httpx.MockTransport(answer), "trust_env": False}
    return generated("client").AuthenticatedClient("http://testserver", issue_token(player), httpx_args=transport)


@pytest.mark.parametrize("game", OFFERINGS)
def test_a_python_client_plays_a_whole_match(generated, client, db, game):
    models, player = generated("models"), bot()
    site, options = connect(generated, client, player), dict(OFFERINGS[game].rules.short_options)
    wanted = models.NewMatch(models.NewMatchGame(game), [player.username, "house:easy"], models.Options(**options))

    def call(operation, *arguments, **named):
        group = operation.partition("_")[0].replace("turns", "play")
        return generated(f"api.{group}.{operation}").sync(*arguments, client=site, **named)

    match = call("matches_create", body=wanted)
    assert type(match).__name__ == f"{game.title()}Match"
    assert match.options.to_dict().items() >= options.items()

    moves, made = [], 0
    while match.status == "playing":
        settle()
        inbox = call("turns_create", body=models.MoveBatch(moves), events=True)
        assert [outcome.status for outcome in inbox.moves] == [201] * len(moves)
        made += len(moves)
        moves = [models.BatchedMove(turn=turn.turn, action=turn.legal[-1], match=turn.id) for turn in inbox.results]
        match = call("matches_retrieve", match.id)

    assert made > 0
    assert (match.ending, type(match.view).__name__) == ("played", f"{game.title()}View")
    assert match.to_dict().keys() == client.get(f"/api/v1/matches/{match.id}/").json().keys()
    assert call("matches_record_retrieve", match.id).options.to_dict() == match.options.to_dict()


def test_a_typescript_client_is_generated_and_type_checks(folder):
    if not NODE_MODULES.exists():
        missing("TypeScript (bin/setup-typescript)")
    (folder / "node_modules").symlink_to(NODE_MODULES)
    shutil.copy(Path(__file__).parent / "typescript" / "bot.ts", folder)

    tools = NODE_MODULES / ".bin"
    run(folder, tools / "openapi-typescript", "schema.json", "--default-non-nullable=false", "--output=schema.ts")
    run(
        folder,
        tools / "tsc",
        "--noEmit",
        "--strict",
        "--skipLibCheck",
        "--module",
        "preserve",
        "--target",
        "es2022",
        "bot.ts",
    )
