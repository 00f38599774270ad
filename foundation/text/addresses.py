"""Which email addresses the site can write to."""

from email.utils import parseaddr


def has_ascii_mailbox(address: str) -> bool:
    """Django would encode other letters before the @ as it does a name, which makes a different address.

    The domain and the display name may be in any script.
    """
    mailbox = (parseaddr(address)[1] or address).rpartition("@")[0]
    return mailbox.isascii()
