"""A config file as TOML: its values, the line of each key, and the lines that do not parse."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from luxhw.config.explain import explain_syntax

MAX_NESTING = 8
_MAX_BAD_LINES = 20


@dataclass(frozen=True)
class Problem:
    line: int | None
    key: str
    message: str


class Document:
    def __init__(self, text: str) -> None:
        # TOML knows only `true` and `false`, and only plain spaces.
        self.text = re.sub(
            r"(?im)^([^#\"'\n=]+=[ \t]*)(true|false)\b",
            lambda found: found[1] + found[2].lower(),
            text.replace("\u00a0", " "),
        )
        self._lines = self.text.split("\n")
        self.problems: list[Problem] = []
        self.data = self._parse() if self._is_shallow() else {}

    def line_of(self, key: str) -> int | None:
        """The key's line, or else that of the nearest table that holds it."""
        keys = self._keys()
        while key:
            for number, found in keys.items():
                if found == key:
                    return number
            for number, found in keys.items():
                if found.startswith(f"{key}."):
                    return number
            key = key.rpartition(".")[0]
        return None

    def _keys(self) -> dict[int, str]:
        keys, table = {}, ""
        for number, line in enumerate(self._lines, 1):
            if heading := re.match(r"\s*\[+\s*([^\W\d][^\],#]*|[\"'][^\],#]*\.[^\],#]*)\]", line):
                keys[number] = table = _dotted(heading[1])
            elif setting := re.match(r"([^=#\[]+)=", line):
                keys[number] = f"{table}.{_dotted(setting[1])}".lstrip(".")
        return keys

    def _is_shallow(self) -> bool:
        """Checked first, because deep nesting makes the parser recurse or crawl."""
        depth = 0
        for number, line in enumerate(self._lines, 1):
            bare = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
            deepest = max(name.count(".") for name in bare.split(","))
            for bracket in re.findall(r"[\[\]{}]", bare):
                depth = depth + 1 if bracket in "[{" else max(depth - 1, 0)
                deepest = max(deepest, depth)
            if deepest > MAX_NESTING:
                message = f"This nests deeper than the limit of {MAX_NESTING}. Check the file."
                self.problems.append(Problem(number, "", message))
                return False
        return True

    def _parse(self) -> dict[str, Any]:
        """Leaves out each line that does not parse, so that the others can be checked too."""
        lines = list(self._lines)
        while len(self.problems) < _MAX_BAD_LINES:
            try:
                return tomllib.loads("\n".join(lines))
            except (ValueError, RecursionError) as error:
                reason, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            # The parser stops where a list or a string should have closed. Blame where it opened.
            number, above = _whole_lines(lines, int(found[1]) if found else len(lines))
            line = lines[number - 1]
            key = self._keys().get(number, "")
            self.problems.append(Problem(number, key, explain_syntax(line, reason)))
            if line.lstrip().startswith("[") or line.count("[") != line.count("]"):
                return above  # without this line, those below would be misread
            lines[number - 1] = ""
        return {}


def _whole_lines(lines: list[str], number: int) -> tuple[int, dict[str, Any]]:
    """The last line, up to `number`, above which all parses; and what that gives."""
    starts = [n for n in range(number, 0, -1) if n == number or "=" in lines[n - 1]]
    for start in starts[:_MAX_BAD_LINES]:
        try:
            return start, tomllib.loads("\n".join(lines[: start - 1]))
        except (ValueError, RecursionError):
            continue
    return number, {}


def _dotted(name: str) -> str:
    return ".".join(part.strip(" \t\"'") for part in name.split("."))
