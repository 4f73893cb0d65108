"""Reads pixel art from a text file, which an artist can edit. docs/game-api.md has its format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from luxhw.errors import LuxError
from luxhw.light.colour import Colour, rgb
from luxhw.light.sprite import Sprite
from luxhw.mangled_text import map_rows
from luxhw.textfile import read_bytes

_HEADING = re.compile(r"\[(.+)\]")
_COLOUR = re.compile(r"([^.=])=#?([0-9a-fA-F]{6})")


@dataclass
class _Section:
    """What stands under one heading. `rows` are by their line in the file."""

    line: int
    inks: dict[str, Colour]
    rows: dict[int, str] = field(default_factory=dict)


class Pictures:
    """The pictures in the file called `name`, in the folder of the Python file `beside`."""

    def __init__(self, beside: str, name: str = "pictures.txt") -> None:
        self._path = Path(beside).with_name(name)
        # The colours that stand above the first picture.
        self.inks: dict[str, Colour] = {}
        self._sections: dict[str, _Section] = {}
        self._read()
        for section in self._sections.values():
            self._check(section)

    def __getitem__(self, name: str) -> Sprite:
        return self.recoloured(name, {})

    def recoloured(self, name: str, inks: Mapping[str, Colour]) -> Sprite:
        """The picture with other colours for some of its letters."""
        if not (section := self._sections.get(name)):
            raise LuxError(f"{self._path}: there is no picture [{name}]. Add it.")
        small = self._sections.get(f"{name}.small", _Section(0, {}))
        art, small_art = " ".join(section.rows.values()), " ".join(small.rows.values())
        return Sprite(art, {**small.inks, **section.inks, **inks}, small_art)

    def _read(self) -> None:
        section = shared = _Section(0, self.inks)
        # Not `read_text`, whose library would cost every start 2 MiB.
        whole = read_bytes(self._path).decode("utf-8-sig", "replace")
        if "\0" in whole:
            raise self._error(1, "this is not UTF-8. Save the file as UTF-8.")
        for line, text in enumerate(map_rows("\n".join(whole.splitlines())), 1):
            if heading := _HEADING.fullmatch(text):
                if heading[1] in self._sections:
                    raise self._error(line, f"there is a picture {text} already. Rename one.")
                # A picture and its small one share their colours.
                large = self._sections.get(heading[1].removesuffix(".small"))
                section = _Section(line, large.inks if large else dict(self.inks))
                self._sections[heading[1]] = section
            elif colour := _COLOUR.fullmatch(text):
                section.inks[colour[1]] = rgb(colour[2])
            elif "=" in text:
                raise self._error(line, "write a colour as a letter and six digits: w = ff8000")
            elif text and section is shared:
                raise self._error(line, "put the picture's name above its rows, like this: [sun]")
            elif text:
                section.rows[line] = text

    def _check(self, section: _Section) -> None:
        if not section.rows:
            raise self._error(section.line, "this picture has no rows. Draw it, or delete it.")
        # The commonest length, so that a short first row is blamed and not all the others.
        lengths = [len(row) for row in section.rows.values()]
        width = max(lengths, key=lengths.count)
        for line, row in section.rows.items():
            if len(row) != width:
                wrong = f"this row has {len(row)} pixels and the others {width}"
                raise self._error(line, f"{wrong}. Make all rows as long.")
            for letter in row.replace(".", ""):
                if letter not in section.inks:
                    cure = f"Type a dot for a dark pixel, or add a line such as {letter} = ff8000"
                    raise self._error(line, f"{letter!r} has no colour. {cure}")

    def _error(self, line: int, text: str) -> LuxError:
        return LuxError(f"{self._path}:{line}: {text}")
