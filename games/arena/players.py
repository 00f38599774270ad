"""The bots that an arena can seat: house levels, random play, and an author's own file."""

import importlib.util
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from games.arena import watch
from games.bots.sight import Bot, Sight
from games.catalogue import offering_of
from games.rules.contract import Action, BadSetup


class CannotLoad(BadSetup):
    def __init__(self, bot: str, problem: str) -> None:
        super().__init__(bot, problem)
        self.bot, self.problem = bot, problem

    def __str__(self) -> str:
        return f"{self.bot} {self.problem}"


class Misplay(Exception):
    """An author's bot gave no legal move. `problem` ends a sentence that begins with the bot's name."""

    def __init__(self, problem: str, *, timed_out: bool = False) -> None:
        super().__init__(problem)
        self.problem, self.timed_out = problem, timed_out


class _OutOfTime(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


def at_random(sight: Sight, random: Random) -> Action:
    return random.choice(sight.legal)


def house_bot(game: str, name: str) -> Bot | None:
    return {**offering_of(game).bots, "random": at_random}.get(name.removeprefix("house:"))


def check_player(game: str, name: str) -> None:
    if house_bot(game, name) is None and not Path(name).is_file():
        levels = ", ".join(offering_of(game).bots)
        raise BadSetup(f"There is no bot {name!r}. Name a house level ({levels}), random, or a Python file.")


@cache
def own_bot(name: str, entrant: int) -> "OwnBot":
    return OwnBot(name, entrant)


class OwnBot:
    """An author's file. Each entrant has its own copy of it and of the modules beside it, so two share nothing."""

    def __init__(self, name: str, entrant: int) -> None:
        self._path, self._entrant = Path(name).resolve(), entrant
        self._folder = str(self._path.parent)
        self._neighbours: dict[str, ModuleType] = {}
        self._choose = self._load(name)

    def choose(self, match: dict[str, Any], patience: float) -> object:
        try:
            with watch.running(self._entrant), self._own_imports(), _within(patience):
                return self._choose(match)
        except _OutOfTime:
            raise Misplay(f"took more than {patience:g} seconds over a move.", timed_out=True) from None
        except BaseException as error:  # a worker gets no KeyboardInterrupt, so whatever comes is the bot's
            raise Misplay(f"crashed:\n{_own_traceback(error)}") from None

    def _load(self, name: str) -> Callable[[dict[str, Any]], object]:
        spec = importlib.util.spec_from_file_location(f"arena_entrant_{self._entrant}", self._path)
        if spec is None or spec.loader is None:
            raise CannotLoad(name, "is not a Python file: its name must end in .py.")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            with watch.running(self._entrant, loading=True), self._own_imports():
                spec.loader.exec_module(module)
        except BaseException as error:
            raise CannotLoad(name, f"failed to load:\n{_own_traceback(error)}") from None
        choose: Callable[[dict[str, Any]], object] | None = getattr(module, "choose", None)
        if not callable(choose):
            raise CannotLoad(name, "has no function choose(match).")
        return choose

    @contextmanager
    def _own_imports(self) -> Iterator[None]:
        """Two authors may each have a `helpers.py`, so a bot's folder can be imported from only while it runs."""
        sys.path.append(self._folder)
        sys.modules.update(self._neighbours)
        known = len(sys.modules)
        try:
            yield
        finally:
            if len(sys.modules) > known:
                new = list(sys.modules.items())[known:]
                self._neighbours.update((name, module) for name, module in new if self._is_beside(name))
            for name in self._neighbours:
                sys.modules.pop(name, None)
            if self._folder in sys.path:
                sys.path.remove(self._folder)

    def _is_beside(self, name: str) -> bool:
        spec = getattr(sys.modules.get(name.partition(".")[0]), "__spec__", None)
        if spec is None:
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]
        return any(Path(place).parent == self._path.parent for place in places)


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    if not seconds or not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _own_traceback(error: BaseException) -> str:
    """The traceback without the arena's frames, which would only distract the bot's author."""
    report = traceback.TracebackException.from_exception(error)
    ours = (str(Path(__file__).parent), "<frozen")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "".join(report.format()).rstrip()
