"""The admin's pages for announcements, outgoing mail and chat channels."""

from notifications.admin import announcing, chats, mail  # noqa: F401 - each registers its pages
