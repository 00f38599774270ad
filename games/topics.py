"""What requests can wait for; see foundation.http.long_poll."""


def of_match(match_id: str) -> str:
    return f"m:{match_id}"


def of_inbox(player_id: int) -> str:
    return f"p:{player_id}"
