"""What is stored of a tournament."""

from tournaments.models.calendars import CalendarKey
from tournaments.models.daily import DailySwitch
from tournaments.models.duplicates import RoundDeal
from tournaments.models.entries import HOLDING, Entry, EntryStatus, Invitation
from tournaments.models.events import Admits, Ending, Forecast, Level, Mode, Note, Seeding, Status, Tournament
from tournaments.models.log import Act, ActKind, Adjustment
from tournaments.models.pending import PendingRound
from tournaments.models.recurrences import Recurrence, Regular, Repeat
from tournaments.models.rounds import Fixture, Round, RoundStatus, Table
from tournaments.models.seasons import Season

__all__ = [
    "HOLDING",
    "Act",
    "ActKind",
    "Adjustment",
    "Admits",
    "CalendarKey",
    "DailySwitch",
    "Ending",
    "Entry",
    "EntryStatus",
    "Fixture",
    "Forecast",
    "Invitation",
    "Level",
    "Mode",
    "Note",
    "PendingRound",
    "Recurrence",
    "Regular",
    "Repeat",
    "Round",
    "RoundDeal",
    "RoundStatus",
    "Season",
    "Seeding",
    "Status",
    "Table",
    "Tournament",
]
