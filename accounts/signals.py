"""How accounts tell the apps above them. Each is sent inside the transaction, and no match is locked yet."""

from django.dispatch import Signal

# users: list[User], now: datetime. A person and their bots, already nameless. Forget their data; free their seats.
accounts_closed = Signal()

# users: list[User], now: datetime. A player and their bots. Free their seats, but keep their data: a ban can be lifted.
accounts_banned = Signal()

# user: User. A ban on this account is made or replaced. Tell the player, or the bot's owner.
ban_made = Signal()

# by: User, blocked: User, now: datetime. End the invitations that wait between the two, and between their bots.
player_blocked = Signal()

# user: User, request: HttpRequest, now: datetime. They saved their language, time zone and quiet hours.
preferences_changed = Signal()

# user: User. Their vacation began or ended.
vacation_changed = Signal()

# user: User, part: accounts.lifecycle.export.Part.
# A receiver returns {section name: its data}, which must hold no token, no key and nobody else's cards.
export_requested = Signal()
