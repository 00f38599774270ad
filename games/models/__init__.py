from games.models.deals import Deal
from games.models.live import LiveMatch, LiveSeat, LiveStep, Pulse
from games.models.matches import Archive, Ending, Forfeit, Match, Origin, Ruling, Seat, Status
from games.models.orders import SeatOrders
from games.models.refused import RefusedMove
from games.models.reports import Dispute, Report
from games.models.talk import Remark, SetPhrase, TalkMute

__all__ = [
    "Archive",
    "Deal",
    "Dispute",
    "Ending",
    "Forfeit",
    "LiveMatch",
    "LiveSeat",
    "LiveStep",
    "Match",
    "Origin",
    "Pulse",
    "RefusedMove",
    "Remark",
    "Report",
    "Ruling",
    "Seat",
    "SeatOrders",
    "SetPhrase",
    "Status",
    "TalkMute",
]
