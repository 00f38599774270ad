import html
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.html import escape, strip_tags

from games import records
from games.arena import reports, saved
from games.boards import game_name, presenter_of
from games.boards.story import Narrator
from games.record_files import record_in_file
from games.records import BadRecord
from games.rules.contract import Fact, Seat


class Command(BaseCommand):
    help = "Tell a saved match turn by turn, or print the `match` that a bot was given at one turn."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="records, from the arena's --save or from the site")
        parser.add_argument("id", nargs="?", help="the match, such as arena-12; default: the first in the file")
        parser.add_argument("--turn", type=int, help="print the `match` of this turn, as JSON")
        parser.add_argument("--seat", type=int, help="from 0; only what this seat saw")

    def handle(self, *args: Any, file: Path, id: str | None, turn: int | None, seat: int | None, **_: Any) -> None:
        try:
            record = record_in_file(file, id)
            if turn is None:
                self.stdout.write("\n".join(_printable(line) for line in _story(record, seat)))
            else:
                self.stdout.write(reports.position(saved.match_seen(record, turn, seat)))
        except BadRecord as fault:
            raise CommandError(f"{file}: {fault}") from None


def _story(record: object, seat: Seat | None) -> Iterator[str]:
    known, notes = records.read(record), saved.notes_of(record)
    seats = range(len(known.seats))
    if seat is not None and seat not in seats:
        raise BadRecord(f"The match has no seat {seat}. Its seats are 0 to {len(seats) - 1}.")
    names = [f"{known.seats[number].get('name') or 'Seat'} [{number}]" for number in seats]
    moments = list(records.replay(known))
    facts: list[Fact] = []
    for turn, (_, events) in zip([0, *(move.turn for move in known.moves)], moments, strict=True):
        seen = [event for event in events if seat is None or event.witnessed_by(seat)]
        facts += [{"turn": turn, "round": event.round, **event.fact} for event in seen]

    yield f"{game_name(known.game)} {notes.id}".rstrip() + f": {', '.join(names)}"
    yield "Turn"
    narrator = Narrator(presenter_of(known.game), facts, [escape(name) for name in names])
    forfeits = sorted((lost for lost in notes.forfeits if lost.seat in seats), key=lambda lost: lost.turn)
    for turn, of_turn in groupby(facts, key=lambda fact: fact["turn"]):
        while forfeits and forfeits[0].turn <= turn:
            lost = forfeits.pop(0)
            yield f"{turn:4}  {names[lost.seat]} forfeited ({lost.reason}). A stand-in took the seat."
        for line in narrator.lines_of(list(of_turn)):
            yield f"{turn:4}  {html.unescape(strip_tags(line.text))}"

    if result := moments[-1][0].result:
        yield "By the rules, before any forfeit or ruling:"
        for number in sorted(seats, key=result.ranks.__getitem__):
            yield f"{result.ranks[number]:4}. {names[number]}, score {result.scores[number]}"


def _printable(line: str) -> str:
    """A name in somebody else's file must not be able to steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
