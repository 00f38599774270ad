"""Matches, rulings, refused moves, standing orders and talk, in a player's export."""

from typing import Any

import msgspec
from django.db.models import F, Q
from django.dispatch import receiver

from accounts.lifecycle.export import Part
from accounts.models import User
from accounts.signals import export_requested
from games.models import Archive, Dispute, Origin, RefusedMove, Remark, Report, Ruling, Seat, SeatOrders, TalkMute
from games.queries import match_state
from games.referee import history

OWN_MATCHES_A_PART, BOT_MATCHES_A_PART = 500, 10_000


@receiver(export_requested)
def add_to_export(user: User, part: Part, **_: Any) -> dict[str, Any]:
    return {
        "matches": matches(user, part),
        "rulings_made": rulings_made(user),
        "reports": list(Report.objects.filter(by=user).values("match_id", "ranks", "scores", "made_at")),
        "disputes": list(Dispute.objects.filter(by=user).values("match_id", "reason", "made_at")),
        "refused_moves": refused_moves(user),
        "standing_orders": standing_orders(user),
        "remarks": list(Remark.objects.filter(player=user).order_by("pk").values("match_id", "phrase", "made_at")),
        "talk_muted": TalkMute.objects.filter(player=user).exists(),
    }


def matches(user: User, part: Part) -> list[dict[str, Any]]:
    """The seats of the player and their bots. A match in play shows only what that seat has witnessed."""
    oldest_first = Seat.objects.order_by("match__created_at", "pk")
    own = ("match_id", "number", "rank", "score", "forfeit", "timeouts")
    terms = ("game", "options", "status", "rated", "origin", "per_turn", "started_at", "finished_at")
    seats = oldest_first.values(*own, name=F("player__username"), **{term: F(f"match__{term}") for term in terms})
    rows = list(part.share_of(seats.filter(player=user), OWN_MATCHES_A_PART))
    steps = dict(Archive.objects.filter(match__in=[row["match_id"] for row in rows]).values_list("match_id", "steps"))
    # Without their moves: a bot may have played a hundred thousand matches, whose records are public anyway.
    rows += part.share_of(seats.filter(player__owner=user), BOT_MATCHES_A_PART)
    for row in rows:
        row["friendly"] = row["origin"] != Origin.TOURNAMENT
        if row["name"] == user.username and row["match_id"] in steps:
            row["moves"] = _moves(steps[row["match_id"]], row["number"])
        elif row["name"] == user.username and row["status"] == "playing":
            row["events"] = match_state.events_of(row["match_id"], row["number"])
    return rows


def rulings_made(user: User) -> list[Any]:
    return list(Ruling.objects.filter(by=user).values("match_id", "ranks", "reason", "made_at"))


def refused_moves(user: User) -> list[Any]:
    """Without the actions: an owner may sit at their own bot's table."""
    refused = RefusedMove.objects.filter(Q(player=user) | Q(player__owner=user)).order_by("pk")
    return list(refused.values("match_id", "code", "at", name=F("player__username")))


def standing_orders(user: User) -> list[dict[str, Any]]:
    """Not those of their bots: an owner may sit at their own bot's table."""
    own = SeatOrders.objects.filter(seat__player=user).order_by("pk")
    rows = []
    for match_id, orders, played in own.values_list("seat__match_id", "orders", "played"):
        rows.append(
            {"match_id": match_id, "orders": msgspec.json.decode(orders), "played": msgspec.json.decode(played)}
        )
    return rows


def _moves(packed: Any, seat: int) -> list[dict[str, Any]]:
    own = (step for step in history.unpack(packed) if step.seat == seat and step.action)
    return [{"turn": step.turn, "action": step.action, "stand_in": step.stand_in_reason} for step in own]
