"""Short ways to set a scene in the test database."""

from datetime import timedelta
from itertools import count
from random import Random

from django.test import Client
from django.utils import timezone

from accounts.auth.tokens import issue_token
from accounts.models import Kind, User
from foundation.jobs.registry import JOBS
from games.models import LiveSeat, Pulse
from games.play import house_bots, moves
from games.queries import match_state
from games.referee import resolving
from games.setup.start import Terms, start_matches

_numbers = count(10_001)  # all of one length, so that no name is part of another


def person(name=None, **fields):
    return User.objects.create(username=name or f"player{next(_numbers)}", **fields)


def bot(name=None, **fields):
    return person(name, kind=Kind.BOT, **fields)


def staff(name=None):
    return person(name, is_staff=True, is_superuser=True)


class Api(Client):
    """Calls the API as a user, or as a visitor. Paths are relative to /api/v1/, and bodies are JSON."""

    def __init__(self, user=None):
        super().__init__(headers={"Authorization": f"Bearer {issue_token(user)}"} if user else {})

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, path if path.startswith(("/", "http")) else f"/api/v1/{path}", *args, **kwargs)

    def post(self, path, data=None, content_type="application/json", **kwargs):
        return super().post(path, data, content_type, **kwargs)


def start(game, players, **terms):
    return start_matches(Terms(game, **terms), [players], timezone.now())[0]


def seen_by(player, match):
    return match_state.state_of(match.pk, player.pk if player else None)


def settle(now=None):
    """Do the workers' job until they would be idle. However far `now` has jumped, it does not count as an outage."""
    for _ in range(1000):
        moment = now or timezone.now()
        Pulse.objects.all().delete()
        _let_the_house_play(moment)
        more = [job.work(moment) for job in JOBS.values()]
        more += [job.work(moment) for job in JOBS.values()]
        if not any(more) and not _house_is_busy():
            Pulse.objects.all().delete()
            return
    raise AssertionError("the workers never became idle")


def _let_the_house_play(now):
    """A shortcut past the other jobs, which have nothing to do between two moves."""
    for waited in range(1000):
        if not match_state.awaited_seats().filter(kind=Kind.HOUSE).exists():
            return
        house_bots.play_due(now + timedelta(seconds=2 * waited))  # so that experts' held moves fall due
        resolving.resolve_moves(now)


def _house_is_busy():
    stored = LiveSeat.objects.exclude(due_since=None).filter(match__live__failures=0)
    return stored.exists() or match_state.awaited_seats().filter(kind=Kind.HOUSE).exists()


def move(player, match, action=None, now=None):
    """Play the action, or else the first legal one, and let the referee apply it."""
    state, now = seen_by(player, match), now or timezone.now()
    moves.submit_move(player.pk, match.pk, state.turn, action or state.legal[0], now)
    resolving.resolve_moves(now)


def finish(player, match, choose=lambda state: state.legal[0]):
    """Play one match against house bots to its end. No other job runs."""
    for _ in range(1000):
        _let_the_house_play(timezone.now())
        state = seen_by(player, match)
        if state.ending:
            return state
        if state.legal:
            move(player, match, choose(state))
        else:
            resolving.resolve_timers(timezone.now(), expired_by=0)  # it was over as soon as it was dealt
    raise AssertionError("the match never ended")


def play_out(players, seed=0, now=None):
    """Have the players make random moves, and the workers work, until nothing awaits any of them."""
    random = Random(seed)
    settle(now)
    while offers := [
        moves.SubmittedMove(player.pk, state.id, state.turn, random.choice(state.legal))
        for player in players
        for state in match_state.inbox(player.pk)
    ]:
        moves.submit_moves(offers, now or timezone.now())
        resolving.resolve_moves(now or timezone.now())
        if not match_state.awaited_seats().filter(player__in=players).exists():
            settle(now)
