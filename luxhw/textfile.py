"""Reads text files as people's editors save them."""

import codecs
from pathlib import Path

from luxhw.errors import LuxError

MAX_BYTES = 64 * 1024

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with no byte-order mark and with `\\n` line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise LuxError(
            f"{path}: cannot be read ({error.strerror}). Check the name and its permissions."
        ) from None
    if len(data) > max_bytes:
        raise LuxError(
            f"{path}: is larger than the limit of {max_bytes // 1024} KiB. "
            "Check that it is the right file."
        )
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise LuxError(f"{path}: is not a text file. Save it as plain text, in UTF-8.")
    # Ctrl-Z is the end-of-file mark of old DOS tools.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if data.count(0) * 3 > len(data):  # UTF-16 with no mark: ASCII leaves every other byte zero
        return data.decode("utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
