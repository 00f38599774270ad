"""The way out for all mail: the mail server, or the console if none is set."""

import smtplib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from notifications.delivery.messages import ServerDown, TryLater, Undeliverable

Post = Callable[[EmailMessage], None]

_CLOSING, _SIGN_IN_FIRST = 421, 530


@contextmanager
def mail_server() -> Iterator[Post]:
    """Gives a function that sends one mail. All share a connection, opened with the first."""
    connection = get_connection(settings.MAIL_TRANSPORT)

    def post(mail: EmailMessage) -> None:
        try:
            connection.open()
        except (OSError, ValueError) as error:  # the second from a password that SMTP cannot spell
            raise ServerDown(f"{type(error).__name__}: {error}") from None
        try:
            connection.send_messages([mail])
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(min(code for code, _ in error.recipients.values())) from None
        except smtplib.SMTPDataError as error:
            raise _refusal(error.smtp_code) from None
        except OSError as error:
            raise ServerDown(f"{type(error).__name__}: {error}") from None
        except ValueError:
            raise Undeliverable("the address is not valid") from None

    try:
        yield post
    finally:
        with suppress(OSError):
            connection.close()


def _refusal(code: int) -> Exception:
    answer = f"the server answered {code}"
    if code in (_CLOSING, _SIGN_IN_FIRST):
        return ServerDown(answer)
    return Undeliverable(answer) if code >= 500 else TryLater(answer)
