from games.models.deals import Deal
from games.models.live import LiveMatch, LiveSeat, LiveStep, Pulse
from games.models.matches import Archive, Ending, Forfeit, Match, Origin, Ruling, Seat, Status
from games.models.orders import SeatOrders
from games.models.refused import RefusedMove

__all__ = [
    "Archive",
    "Deal",
    "Ending",
    "Forfeit",
    "LiveMatch",
    "LiveSeat",
    "LiveStep",
    "Match",
    "Origin",
    "Pulse",
    "RefusedMove",
    "Ruling",
    "Seat",
    "SeatOrders",
    "Status",
]
