import unicodedata

import pytest

from foundation.spreadsheets import Unreadable
from tournaments.actions.entering.roster_file import read_roster

THAI = ["สมชาย ใจดี", "นก", "เอ", "น้ำ", "ณัฐพล", "ไก่", "ศักดิ์สิทธิ์", "โอ๊ต", "แป้ง", "ฤดี", "ด.ช.ก้อง", "เบียร์"]
VIETNAMESE = [
    "Nguyễn Văn An",
    "Đỗ",
    "Lê Thị Hà",
    "Thư",
    "Sơn",
    "Đức",
    "Phạm",
    "Ngọc",
    "Quỳnh",
    "Hải",
    "Ý",
    "TRẦN",
    "Vũ",
]
WESTERN = ["Zoë", "José", "João", "São", "Niccolò", "Þór", "Guðrún", "Simões", "Müller", "O’Brien", "Åsa", "Šárka"]


def names(source):
    return [player.name for player in read_roster(source).players]


def cp1258(text):
    """As Windows writes it: a letter that the code page lacks is a base letter and a tone mark."""
    encoded = b""
    for letter in text:
        if not letter.encode("cp1258", "ignore"):
            parts = unicodedata.normalize("NFD", letter)
            tone = next(part for part in parts if part in "\u0300\u0301\u0303\u0309\u0323")
            letter = unicodedata.normalize("NFC", parts.replace(tone, "")) + tone
        encoded += letter.encode("cp1258")
    return encoded


@pytest.mark.parametrize(
    ("people", "encode"),
    [(THAI, lambda text: text.encode("cp874")), (VIETNAMESE, cp1258), (WESTERN, lambda text: text.encode("cp1252"))],
)
def test_a_code_page_is_told_from_one_name_or_three(people, encode):
    for size in (1, 3, len(people)):
        for start in range(len(people)):
            group = people[start : start + size]
            assert names(encode("\r\n".join(["Ben", *group]))) == ["Ben", *group]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_with_or_without_a_mark(encoding):
    assert names("ชื่อ\nสมชาย\nNguyễn\nZoë".encode(encoding)) == ["สมชาย", "Nguyễn", "Zoë"]


def test_a_macs_own_encoding_is_read():
    assert names("name\rZoë\rJosé".encode("mac-roman")) == ["Zoë", "José"]


def test_a_line_added_in_a_code_page_does_not_garble_the_utf8_above_it():
    assert names("Zoë\nสมชาย\n".encode() + "José".encode("cp1252")) == ["Zoë", "สมชาย", "José"]


@pytest.mark.parametrize(("text", "encoding"), [("Иван\nМария\nСергей", "cp1251"), ("山田\n佐藤\n鈴木", "shift_jis")])
def test_other_code_pages_are_refused_rather_than_garbled(text, encoding):
    with pytest.raises(Unreadable, match="CSV UTF-8"):
        names(text.encode(encoding))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"<html><table>", "HTML"),
        (b'[{"name": "Ana"}]', "JSON"),
        (bytes(range(256)), "neither a text file"),
        (b"\xef\xbb\xbf \r\n", "empty"),
    ],
)
def test_a_file_that_is_no_table_is_refused_by_name(data, cause):
    with pytest.raises(Unreadable, match=cause):
        names(data)
