"""Turns of phrase that the games share."""

from collections.abc import Iterable


def listed(words: Iterable[str], link: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {link} {last}" if others else last
