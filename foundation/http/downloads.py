"""Replies that are sent in parts, so that a large file holds no thread for long."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


class Download(StreamingHttpResponse):
    """A file of any size. The gateway asks for each part only when the last has been sent, holding no thread between.

    So each part may be made on another thread: keep no cursor or transaction open from one to the next.
    """

    def __init__(self, parts: Iterator[bytes], filename: str, content_type: str) -> None:
        saved_as = content_disposition_header(True, filename)
        super().__init__(parts, content_type, headers={"Content-Disposition": saved_as})
