"""The admin's pages for outgoing mail and chat channels."""

from notifications.admin import chats, mail  # noqa: F401 - each registers its pages
