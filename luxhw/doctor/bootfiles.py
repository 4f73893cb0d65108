"""Reads and edits the text of config.txt and cmdline.txt. No I/O."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

BEGIN = "# luxhw begins. `sudo luxhw doctor --fix` rewrites these lines."
END = "# luxhw ends."
_BLOCK = re.compile(r"(?m)^# luxhw begins.*\n(?:(?!# luxhw ).*\n)*# luxhw ends.*\n?")
_MODEL_FILTER = re.compile(r"(pi|cm)\d.*|board-type=.*")
_BUFFER = re.compile(r"(?<!\S)spidev\.bufsiz=(\S*)")
_MAX_INCLUDES_DEEP = 4


def settings(
    text: str, filters: Collection[str], include: Callable[[str], str] = lambda name: ""
) -> dict[str, str]:
    """What a Pi that answers to `filters`, such as pi4, takes from config.txt.

    `dtparam=spi=on` comes out as `{"dtparam=spi": "on"}`, and `dtoverlay=x,y` as
    `{"dtoverlay=x": "y"}`. A filter on anything but the model is taken not to match.
    """
    found: dict[str, str] = {}
    this_model = no_other_filter = True
    for line in _lines(text, include, _MAX_INCLUDES_DEEP):
        if line.startswith("["):
            name = line[1:].partition("]")[0].lower()
            if name == "all":
                this_model = no_other_filter = True
            elif _MODEL_FILTER.fullmatch(name):
                this_model = name in filters
            else:
                no_other_filter = False
        elif this_model and no_other_filter and "=" in line:
            found.update(_assignments(line))
    return found


def _lines(text: str, include: Callable[[str], str], depth: int) -> Iterator[str]:
    for raw in text.splitlines():
        line = raw.partition("#")[0].strip()
        if line.startswith("include ") and depth:
            yield from _lines(include(line.removeprefix("include ").strip()), include, depth - 1)
        else:
            yield line


def _assignments(line: str) -> dict[str, str]:
    key, _, value = (part.strip() for part in line.partition("="))
    if key == "dtparam":
        pairs = (part.partition("=") for part in value.split(","))
        return {f"dtparam={name}": setting or "on" for name, _, setting in pairs}
    if key == "dtoverlay":
        name, _, parameters = value.partition(",")
        return {f"dtoverlay={name}": parameters}
    return {key: value}


def with_block(text: str, sections: Mapping[str, Collection[str]]) -> str:
    """config.txt with luxhw's lines, by filter, in one marked block. No sections, no block.

    The block goes last, because the last word wins. Nobody else's line is touched.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    rest, *below = _BLOCK.split(text)
    for part in below:
        # Lines below the block were for every model, and must stay so without it.
        if part.strip() and re.findall(r"(?m)^\[.*\]", rest)[-1:] not in ([], ["[all]"]):
            rest += "[all]" + newline
        rest += part
    if not sections:
        return rest
    lines = [BEGIN]
    for name, own in sections.items():
        lines += [f"[{name}]", *own]
    lines += ["[all]", END]
    if rest and not rest.endswith("\n"):
        rest += newline
    return rest + newline.join(lines) + newline


def buffer_bytes(cmdline: str) -> int | None:
    """The size that cmdline.txt gives the SPI buffer, if it gives one."""
    try:
        return int(_BUFFER.findall(cmdline.partition("\n")[0])[-1], 0)
    except (IndexError, ValueError):
        return None


def with_buffer(cmdline: str, size_bytes: int | None) -> str:
    """cmdline.txt with that SPI buffer, or with no word of one. Only its first line counts."""
    if buffer_bytes(cmdline) == size_bytes:
        return cmdline
    first = re.split(r"[\r\n]", cmdline, maxsplit=1)[0]
    line = re.sub(" ?" + _BUFFER.pattern, "", first)
    if size_bytes is not None:
        # What follows a lone `--` is for init, not for the kernel.
        kernel, dashes, init = line.partition(" -- ")
        line = f"{kernel} spidev.bufsiz={size_bytes}{dashes}{init}"
    return line + cmdline[len(first) :]
