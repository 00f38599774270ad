"""A seat's standing orders. They are for its player alone, also after the match: the admin does not register them."""

from django.db import models

from games.models.matches import Seat


class SeatOrders(models.Model):
    """The latest orders, and what all of the seat's orders have played. Write it only while holding the LiveSeat."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    orders = models.TextField()  # JSON; see games.orders
    round = models.IntegerField()  # in which they were given
    version = models.IntegerField()  # the match's, at that moment
    passed = models.BooleanField(default=False)  # they have left the open turn to the player
    stopped = models.CharField(max_length=20, default="")  # why, once they have
    stopped_in = models.IntegerField(default=0)  # the turn that was open afterwards
    played = models.TextField(default="[]")  # JSON; see games.referee.orders_in_force

    def __str__(self) -> str:
        return f"Orders of seat {self.seat_id}"
