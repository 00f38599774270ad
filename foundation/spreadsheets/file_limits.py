"""The size limits of the files that are read."""

from dataclasses import dataclass

from foundation.spreadsheets.problems import Unreadable
from foundation.text.phrases import gettext_noop

MB = 1024 * 1024

TOO_MANY_BYTES = gettext_noop("The file is larger than %(limit)s MB. Split it into smaller files.")
TOO_MUCH_UNPACKED = gettext_noop(
    "The workbook unpacks to more than %(limit)s MB. Save the one sheet that you need as CSV."
)
TOO_MANY_ROWS = gettext_noop(
    "The file has more than %(limit)s rows. Split it, or delete any stray cells far below the table."
)
TOO_MANY_COLUMNS = gettext_noop("The file has more than %(limit)s columns. Delete those that you do not need.")
TOO_WIDE_AN_AREA = gettext_noop(
    "A sheet spans more than %(limit)s cells, or is damaged. Delete any stray cells far from the table, "
    "or copy the table into a new workbook."
)


@dataclass(frozen=True, slots=True)
class Limits:
    size: int = 5 * MB
    rows: int = 20_000
    columns: int = 200
    unpacked_size: int = 50 * MB
    cells: int = 1_000_000
    """Rows times columns of a workbook's sheets, empty cells included."""

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise Unreadable("file_too_large", TOO_MANY_BYTES, limit=f"{self.size / MB:.3g}")

    def check_unpacked_size(self, size: int) -> None:
        if size > self.unpacked_size:
            raise Unreadable("file_too_large", TOO_MUCH_UNPACKED, limit=f"{self.unpacked_size / MB:.4g}")

    def check_rows(self, rows: int) -> None:
        if rows > self.rows:
            raise Unreadable("file_too_large", TOO_MANY_ROWS, limit=self.rows)

    def check_columns(self, columns: int) -> None:
        if columns > self.columns:
            raise Unreadable("file_too_large", TOO_MANY_COLUMNS, limit=self.columns)

    def too_many_cells(self) -> Unreadable:
        return Unreadable("file_too_large", TOO_WIDE_AN_AREA, limit=self.cells)
