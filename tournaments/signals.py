"""The signals that tournaments send."""

from django.dispatch import Signal

# tournament, now. It has a `PendingRound`, which the receiver sees to its end. The sender has released its lock.
round_pending = Signal()
