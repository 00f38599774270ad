"""Sends all mail: to the mail server, or to the console if none is set."""

import re
import smtplib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from foundation.text.addresses import has_ascii_mailbox
from notifications.delivery.messages import NotSent, ServerDown, TryLater, Undeliverable

Post = Callable[[EmailMessage], None]

CLOSING, SIGN_IN_FIRST = 421, 530
OVER_OUR_QUOTA = "5.4.5"
# Enhanced status codes (RFC 3463, 6531, 7505) that blame the reader's address: no such mailbox or domain, bad syntax,
# moved, takes no mail, disabled, not ASCII. Any other refusal may be the fault of our settings, and can be mended.
BAD_ADDRESS = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1", "5.6.7"}
# For a server that gives no enhanced code, such as Exim with "550 relay not permitted".
BAD_ADDRESS_REPLIES = {501, 550, 551, 553}
BLAMES_THE_SENDER = re.compile(r"relay|auth|sender|quota|limit|spam|block|rcpthosts", re.IGNORECASE)
ENHANCED_CODE = re.compile(r"[245]\.\d{1,3}\.\d{1,3}\b")


def has_mail_server() -> bool:
    return settings.MAIL_TRANSPORT != "django.core.mail.backends.console.EmailBackend"


@contextmanager
def mail_server() -> Iterator[Post]:
    """Gives a function that sends one mail. All share a connection, opened with the first."""
    connection = get_connection(settings.MAIL_TRANSPORT)

    def post(mail: EmailMessage) -> None:
        if not all(has_ascii_mailbox(address) for address in mail.recipients()):
            raise Undeliverable("the address has letters before the @ that are not ASCII")
        try:
            connection.open()
        except (OSError, ValueError) as error:  # the second from a password that SMTP cannot spell
            raise ServerDown(f"{type(error).__name__}: {error}") from None
        try:
            connection.send_messages([mail])
        except smtplib.SMTPRecipientsRefused as error:
            code, answer = min(error.recipients.values())
            raise _refusal(code, answer, of_recipient=True) from None
        except smtplib.SMTPDataError as error:
            raise _refusal(error.smtp_code, error.smtp_error, of_recipient=False) from None
        except OSError as error:
            raise ServerDown(f"{type(error).__name__}: {error}") from None
        except ValueError:
            raise Undeliverable("the address is not valid") from None

    try:
        yield post
    finally:
        with suppress(OSError):
            connection.close()


def _refusal(code: int, reply: bytes | str, *, of_recipient: bool) -> NotSent:
    """Mail is dropped only if the reader's address is at fault."""
    answer = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    found = ENHANCED_CODE.match(answer)
    enhanced = found[0] if found else ""
    cause = f"the server answered {code} {enhanced}".strip()
    answer = answer.removeprefix(enhanced).strip()
    if code in (CLOSING, SIGN_IN_FIRST) or enhanced == OVER_OUR_QUOTA:
        return ServerDown(cause, answer)
    if enhanced in ("", "5.0.0"):
        is_bad_address = of_recipient and code in BAD_ADDRESS_REPLIES and not BLAMES_THE_SENDER.search(answer)
    else:
        is_bad_address = code >= 500 and enhanced in BAD_ADDRESS
    return Undeliverable(cause, answer) if is_bad_address else TryLater(cause, answer)
