"""A WLED controller's address, as the config gives it."""

import re
from ipaddress import IPv4Address
from typing import Any

DDP_PORT = 4048
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?(?::([0-9]{1,5}))?", re.ASCII)


def clean_host(value: Any) -> str | None:
    """Also takes the address as a browser shows it."""
    if value is None:  # the default, which is validated again when a preference changes
        return None
    host = value.strip().lower() if isinstance(value, str) else ""
    host = host.removeprefix("http://").removesuffix("/")
    match = _HOST.fullmatch(host) if len(host) < 254 else None
    if not match or not 0 < int(match[1] or DDP_PORT) < 2**16:
        raise ValueError(
            f"{value!r} is not a name or an IPv4 address. Write the controller's, such as "
            '"wled.local" or "192.168.1.50". A ":port" from 1 to 65535 may follow.'
        )
    name, _ = split_host(host)
    # The resolver would read 192.168.50 as 192.168.0.50, and 010 as 8.
    if not name.strip("0123456789."):
        try:
            IPv4Address(name)
        except ValueError:
            raise ValueError(
                f"{value!r} is not an address. Write four numbers from 0 to 255, with no leading "
                'zeros, such as "192.168.1.50".'
            ) from None
    return host


def split_host(host: str) -> tuple[str, int]:
    name, _, port = host.partition(":")
    return name, int(port or DDP_PORT)
