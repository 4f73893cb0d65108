"""A config file as TOML: its values, the line of each key, and the lines that do not parse."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from luxhw.config.explain import explain_syntax

MAX_NESTING = 8
_MAX_BAD_LINES = 20
_HEADING = re.compile(r"\s*\[+\s*[^\W\d]")
_STATEMENT = re.compile(rf"{_HEADING.pattern}|[^=#]*=")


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
        # False if whole tables were lost, so that `data` misleads about the settings together.
        self.whole = self._is_shallow()
        self.data = self._parse() if self.whole else {}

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
            self._leave_out(lines, int(found[1]) if found else len(lines), reason)
        self.whole = False
        return {}

    def _leave_out(self, lines: list[str], stop: int, reason: str) -> None:
        """Blanks the statement in which the parser stopped; of a heading, its whole table."""
        start = _statement_start(lines, stop)
        line = lines[start - 1]
        # A list that is never closed shows only at the next statement. Blame its beginning.
        inside = start < stop < len(lines) and not _STATEMENT.match(lines[stop - 1])
        key = self._keys().get(start, "")
        self.problems.append(Problem(stop if inside else start, key, explain_syntax(line, reason)))
        heading = _HEADING.match(line)
        self.whole &= not heading
        lines[start - 1] = ""
        if heading or line.count("[") != line.count("]"):
            while start < len(lines) and not (_HEADING if heading else _STATEMENT).match(
                lines[start]
            ):
                lines[start] = ""
                start += 1


def _statement_start(lines: list[str], stop: int) -> int:
    """The last line, up to `stop`, above which all parses."""
    starts = [n for n in range(stop, 0, -1) if n == stop or _STATEMENT.match(lines[n - 1])]
    for start in starts[:_MAX_BAD_LINES]:
        with suppress(ValueError, RecursionError):
            tomllib.loads("\n".join(lines[: start - 1]))
            return start
    return stop


def _dotted(name: str) -> str:
    return ".".join(part.strip(" \t\"'") for part in name.split("."))
