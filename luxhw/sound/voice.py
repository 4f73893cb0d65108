"""The spoken lines on the card: a folder for each language, and a WAV file for each line.

A file is named after its words, so a line that is reworded never plays its old sound.
"""

from binascii import crc32, crc_hqx
from collections.abc import Iterable
from gettext import NullTranslations
from pathlib import Path

from luxhw.messages import Message


class Voice:
    def __init__(self, state_dir: Path, language: str, words: NullTranslations) -> None:
        self.language, self._words = language, words
        self.folder = state_dir / "voice" / language
        # Holds the name of the voice that rendered the lines.
        self.label = self.folder / "voice.txt"

    def texts(self, lines: Iterable[Message]) -> list[str]:
        return [line.render(self._words) for line in lines if line]

    def file(self, text: str) -> Path:
        data = text.encode()  # not hashlib, which would load OpenSSL into the daemon
        return self.folder / f"{crc32(data):08x}{crc_hqx(data, 0):04x}.wav"

    def missing(self, lines: Iterable[Message]) -> list[str]:
        return sorted(text for text in set(self.texts(lines)) if not _is_whole(self.file(text)))

    @property
    def name(self) -> str:
        """Empty if nothing has been rendered."""
        try:
            return self.label.read_text("utf-8", "replace").strip()
        except FileNotFoundError:
            return ""


def _is_whole(path: Path) -> bool:
    """Whether a WAV file is as long as its header says."""
    try:
        with path.open("rb") as file:
            return int.from_bytes(file.read(8)[4:], "little") + 8 == path.stat().st_size
    except FileNotFoundError:
        return False
