"""Bytes to text.

Statistical detectors need more text than a roster of three has, so code pages are told apart by spelling instead.
"""

import codecs
import re
import unicodedata
from itertools import islice

from foundation.spreadsheets.problems import Unreadable
from foundation.text.phrases import gettext_noop

NOT_A_TABLE = gettext_noop("This looks like a %(kind)s file, not a table. Save it as CSV or xlsx.")
NOT_TEXT = gettext_noop("This is neither a text file nor a workbook. Save it as CSV or xlsx.")
UNKNOWN_ENCODING = gettext_noop(
    "The file's text encoding is unknown or damaged. Save it as “CSV UTF-8” or xlsx, or paste its lines."
)

# UTF-32's mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_KINDS = {
    "PDF": rb"%PDF-",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "gzip": rb"\x1f\x8b",
    "RTF": rb"\{\\rtf",
    "HTML": rb"(?i)\s*<(!doctype|html|table|meta)[\s>]",
    "XML": rb"\s*<\?xml",
    "JSON": rb'\s*(\[\s*)?\{\s*"|\s*\[\s*["\[]',
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096

_WORD = re.compile(rb"[A-Za-z\xa1-\xff]+")
_THAI_WORD = re.compile(r"(?:[เ-ไ]{0,2}[ก-ฮ][ัิ-ฺ็-๎]{0,3}[ะาำๅ]{0,2}[่-๋]?|[ฯๆ฿๐-๙])+")
_TONE = re.compile("(?<=[aăâeêioôơuưy])[\u0300\u0301\u0303\u0309\u0323]")
_VIETNAMESE_SYLLABLE = re.compile(
    r"(?:ngh?|[cgknpt]h|tr|qu|gi|[bcdđghklmnprstvx])?"
    r"(?:o?ă(?:ng|[cmnpt])|[aâeêioôơuưy]{1,3}(?:ng|nh|ch|[cmnpt])?)"
)
# Mac Roman's accented small letters, where Windows has capitals and punctuation that never follow a small letter.
_MAC_ROMAN = re.compile(rb"[a-z][\x87-\x91]")


def decode(data: bytes) -> str:
    try:
        text = _decode(data.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError:
        _check_is_text(data[:_SAMPLE].decode("latin-1"))
        raise Unreadable("unknown_encoding", UNKNOWN_ENCODING) from None
    _check_is_text(text[:_SAMPLE])
    return text


def _check_is_text(sample: str) -> None:
    if len(_CONTROL.findall(sample)) > 1 + len(sample) // 50:
        raise Unreadable("not_a_table", NOT_TEXT)


def _decode(data: bytes) -> str:
    for kind, start in _OTHER_KINDS.items():
        if re.match(start, data[:_SAMPLE]):
            raise Unreadable("not_a_table", NOT_A_TABLE, kind=kind)
    if wide := _wide_encoding(data):
        return data.decode(wide)
    try:
        return data.decode()
    except UnicodeDecodeError:
        _check_is_text(data[:_SAMPLE].decode("latin-1"))
        return _decode_legacy(data)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in its high bytes: 00 or 01 for Latin, 0E for Thai, 1E for Vietnamese.
    for encoding, high in (("utf-16-le", data[1:_SAMPLE:2]), ("utf-16-be", data[0:_SAMPLE:2])):
        if sum(byte in b"\x00\x01\x0e\x1e" for byte in high) > 0.7 * len(high):
            return encoding
    return None


def _decode_legacy(data: bytes) -> str:
    """Decode a code page, or UTF-8 to which another program has added lines in one."""
    accented = [line for line in data.splitlines() if not line.isascii()]
    legacy = [line for line in accented if not _is_utf8(line)]
    encoding = _code_page(b"\n".join(legacy))
    if 2 * len(legacy) > len(accented):
        return data.decode(encoding)
    return "".join(line.decode("utf-8" if _is_utf8(line) else encoding) for line in data.splitlines(keepends=True))


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _code_page(data: bytes) -> str:
    accented = (word[0][:60] for word in _WORD.finditer(data) if not word[0].isascii())
    words = set(islice(accented, _SAMPLE))
    # Latin words have plain letters among their accents. Thai words have none.
    foreign = [word for word in words if len(word) > 1 and min(word) > 0x7F]
    thai = [word for word in foreign if _THAI_WORD.fullmatch(word.decode("cp874", "replace"))]
    if 3 * len(thai) >= max(len(words), 1) and len(thai) >= 0.8 * len(foreign):
        return "cp874"
    if _is_vietnamese(words):
        return "cp1258"
    if 2 * len(foreign) > len(words):
        raise Unreadable("unknown_encoding", UNKNOWN_ENCODING)
    return "mac-roman" if _MAC_ROMAN.search(data) and max(data) < 0xE0 else "cp1252"


def _is_vietnamese(words: set[bytes]) -> bool:
    """Whether most words on which Windows-1258 and 1252 disagree are Vietnamese syllables in the former."""
    readings = ((word.decode("cp1258"), word.decode("cp1252")) for word in words)
    votes = [_is_syllable(vietnamese) for vietnamese, western in readings if vietnamese != western]
    return any(votes) and 2 * sum(votes) >= len(votes)


def _is_syllable(word: str) -> bool:
    letters = "".join(unicodedata.normalize("NFD", c) if c in "àáèéíóùú" else c for c in word.lower())
    return _VIETNAMESE_SYLLABLE.fullmatch(_TONE.sub("", letters, count=1)) is not None
