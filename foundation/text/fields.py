"""A form field for text of several lines."""

from typing import Any

from django import forms


class LongText(forms.CharField):
    """A browser counts a line break as one character but sends two, which could pass `max_length`."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
