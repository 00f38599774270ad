"""What a reader says about a line that it leaves out, or a file that it cannot read at all."""

from dataclasses import dataclass

from foundation.text.phrases import Phrase


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault in one line. The rest of the file is still read."""

    line: int
    phrase: Phrase

    @classmethod
    def at(cls, line: int, template: str, /, **values: str | int) -> "Problem":
        return cls(line, Phrase(template, values))

    @property
    def detail(self) -> str:
        return self.phrase.worded()


class Unreadable(ValueError):
    """The file cannot be read. `code` is for programs; `phrase` names the cause and the cure."""

    def __init__(self, code: str, template: str, /, **values: str | int) -> None:
        self.code = code
        self.phrase = Phrase(template, values)
        self.detail = self.phrase.worded()
        super().__init__(self.detail)


class Question(Unreadable):
    """The file can be read in more than one way. Ask, and read it again with the answer."""
