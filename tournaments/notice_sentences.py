"""The sentences of a tournament's notices. Each is stored as it stands, and translated when it leaves."""

from foundation.text.phrases import gettext_noop

ROUND = gettext_noop("Round %(number)s of “%(event)s” has started, and your table is ready.")
ROUND_UNTIL = gettext_noop("Round %(number)s of “%(event)s” has started, and your table is ready. It ends by %(end)s.")
BYE = gettext_noop("Round %(number)s of “%(event)s” has started. You have a bye.")
DRAFT = gettext_noop("Round %(number)s of “%(event)s” is drawn and waits for you to publish it.")
STAGE_ROUND = gettext_noop("Stage %(stage)s, round %(number)s of “%(event)s” has started, and your table is ready.")
STAGE_ROUND_UNTIL = gettext_noop(
    "Stage %(stage)s, round %(number)s of “%(event)s” has started, and your table is ready. It ends by %(end)s."
)
STAGE_BYE = gettext_noop("Stage %(stage)s, round %(number)s of “%(event)s” has started. You have a bye.")
STAGE_DRAFT = gettext_noop("Stage %(stage)s, round %(number)s of “%(event)s” is drawn and waits for you to publish it.")
AT_ONCE = gettext_noop("All the league rounds of “%(event)s” have started at once, and your tables are ready.")
AT_ONCE_UNTIL = gettext_noop(
    "All the league rounds of “%(event)s” have started at once, and your tables are ready. They end by %(end)s."
)
FINISHED = gettext_noop("“%(event)s” is over. You finished in place %(place)s of %(players)s.")
TOO_FEW = gettext_noop("“%(event)s” is cancelled, because too few players had entered by the start.")
TOO_FEW_CHECKED_IN = gettext_noop("“%(event)s” is cancelled, because too few players had checked in by the start.")
CALLED_OFF = gettext_noop("“%(event)s” is cancelled. The organiser's reason: %(reason)s")
INVITED = gettext_noop("%(organiser)s invites you to play in “%(event)s”, which starts %(start)s.")
INVITED_TO_JOIN = gettext_noop(
    "%(organiser)s invites you to play in “%(event)s”, which starts %(start)s. Sign up, then enter by this link."
)
INVITED_LATE = gettext_noop("%(organiser)s invites you to play in “%(event)s”, which has already started.")
PROMOTED = gettext_noop("A place has come free in “%(event)s”, and it is yours. It starts %(start)s.")
CHECK_IN = gettext_noop("Check in for “%(event)s” before %(start)s, or you will lose your place.")
CHECK_IN_WAITING = gettext_noop(
    "You are on the waiting list for “%(event)s”. Check in before %(start)s, or you will be passed over."
)
PASSED_OVER = gettext_noop("A place came free in “%(event)s”, and you were passed over because you had not checked in.")
OVER_CAPACITY = gettext_noop(
    "“%(event)s” has started without you. It had more entrants than places, and those who entered first were seated."
)
MISSED = gettext_noop("“%(event)s” has started without you, because you had not checked in.")
START_MOVED = gettext_noop("“%(event)s” now starts %(start)s.")
END_MOVED = gettext_noop("“%(event)s” will now end by %(end)s.")
INVITED_AS_SUBSTITUTE = gettext_noop("%(organiser)s invites you to stand by as a substitute in “%(event)s”.")
ROUNDS_CHANGED = gettext_noop("The number of Swiss rounds in “%(event)s” is now %(rounds)s.")
ROUNDS_AND_END_CHANGED = gettext_noop(
    "The number of Swiss rounds in “%(event)s” is now %(rounds)s. The tournament will end by %(end)s."
)
PAUSE_ENDED = gettext_noop("The pause in “%(event)s” has ended by itself, after as long as the round's limit.")
TABLE_PAUSE_ENDED = gettext_noop(
    "The pause at table %(number)s of “%(event)s” has ended by itself, after as long as the round's limit."
)
ROUND_TABLE_PAUSE_ENDED = gettext_noop(
    "The pause at table %(number)s in round %(round)s of “%(event)s” has ended by itself, after as long as the limit."
)
RESUMED = gettext_noop("The pause in “%(event)s” is over, and the clocks at your table are running again.")
MESSAGE = gettext_noop("From the organiser of “%(event)s”: %(text)s")
YOUR_MOVE = gettext_noop("The organiser of “%(event)s” reminds you that a table is waiting for your move.")
STARTS_SOON = gettext_noop("The organiser reminds you that “%(event)s” starts %(start)s.")
SUBSTITUTED = gettext_noop("You are in “%(event)s” as a substitute, from its next round.")
DISQUALIFIED = gettext_noop("You have been disqualified from “%(event)s”. The organiser's reason: %(reason)s")
WITHDRAWN = gettext_noop("The organiser has withdrawn you from “%(event)s”.")
WITHDRAWN_BECAUSE = gettext_noop("You have been withdrawn from “%(event)s”. The organiser's reason: %(reason)s")
ASKED_BACK = gettext_noop("The organiser invites you back into “%(event)s”. Enter again to play on.")
RULED = gettext_noop("There is a ruling on a match of yours in “%(event)s”: %(reason)s")
YOUR_RESULT = gettext_noop("The organiser of “%(event)s” reminds you to report your table's result.")
REPORTS_DIFFER = gettext_noop("The players at table %(number)s of “%(event)s” disagree on its result. Please enter it.")
DISPUTED = gettext_noop("A player disputes the result at table %(number)s of “%(event)s”.")
UPHELD = gettext_noop("The result that you disputed in “%(event)s” has been looked at, and it stands.")

WITH_STAGE = {ROUND: STAGE_ROUND, ROUND_UNTIL: STAGE_ROUND_UNTIL, BYE: STAGE_BYE, DRAFT: STAGE_DRAFT}
FOR_ROUNDS_AT_ONCE = {ROUND: AT_ONCE, ROUND_UNTIL: AT_ONCE_UNTIL}
# Sent once to an owner of many bots.
THE_SAME_FOR_ALL = {
    TOO_FEW,
    TOO_FEW_CHECKED_IN,
    CALLED_OFF,
    START_MOVED,
    END_MOVED,
    MESSAGE,
    STARTS_SOON,
    ROUNDS_CHANGED,
    ROUNDS_AND_END_CHANGED,
    PAUSE_ENDED,
}
