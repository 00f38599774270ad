"""What requests can wait for; see foundation.http.long_poll."""


def of_match(match_id: str) -> str:
    return f"m:{match_id}"


def of_inbox(player_id: int) -> str:
    return f"p:{player_id}"


def of_talk(match_id: str) -> str:
    """Only open boards wait for it, so a remark wakes no bot."""
    return f"t:{match_id}"
