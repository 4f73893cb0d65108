"""Keeps other sites' pages out, by the names in a request's Host and Origin."""

import re
import socket
from ipaddress import ip_address
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from luxhw.config.model import Web

_SITE = re.compile(r"(?:https?://)?(\[[0-9a-f:.]+(?:%\w+)?\]|[a-z0-9_.-]+?)\.?(?::([0-9]{1,5}))?/?")
# What mDNS and routers add to a machine's name. No other site can have a name under these.
_HOME_DOMAINS = r"(\.(local|lan|home|home\.arpa|internal|localdomain|fritz\.box|speedport\.ip))?"


class Site(NamedTuple):
    name: str
    # None for 80 and 443 too, since a proxy that ends TLS turns the one into the other.
    port: str | None


def machine_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def _site(text: str) -> Site:
    """From a `Host`, an `Origin` or an entry of `hosts`. Its name is empty if it is none."""
    found = _SITE.fullmatch(text.strip().lower())
    if not found:
        return Site("", None)
    return Site(found[1], None if found[2] in ("80", "443") else found[2])


class HostCheck:
    """Which names are this machine's, and which pages are its own."""

    def __init__(self, web: Web) -> None:
        self._home = web.network == "home"
        # mDNS may go on using this name after the machine has got another.
        self._first_name = machine_name()
        self._listed = {_site(entry).name for entry in web.hosts} - {""}
        self._origins = {_site(entry) for entry in web.hosts if "://" in entry} - {_site("")}

    def check(self, headers: Headers, is_api: bool) -> None:
        """Raises 403 for a foreign name, and for a foreign page."""
        host = _site(headers.get("host", ""))
        if not self._is_ours(host.name):
            raise HTTPException(
                403,
                "The page does not answer to that name. Use the machine's address, or add "
                f'"{host.name or "the name"}" to hosts under [web] in the config.',
            )
        foreign = HTTPException(403, "Another site's page may not use the boards.")
        if is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise foreign
        if "origin" not in headers or self._is_own_page(headers, host):
            return
        page = _site(headers["origin"]).name
        if not (self._is_ours(page) or headers.get("sec-fetch-site") == "same-origin"):
            raise foreign
        raise HTTPException(
            403,
            f"This page is at {headers['origin']}, but its request came for {headers['host']}. "
            "If a proxy of yours is between them, have it pass on Host with its port, "
            f'or add "{headers["origin"]}" to hosts under [web] in the config.',
        )

    def _is_own_page(self, headers: Headers, host: Site) -> bool:
        page = _site(headers["origin"])
        if "://" not in headers["origin"] or not self._is_ours(page.name):
            return False
        # What the browser asked a proxy for. A foreign page cannot set these headers.
        asked = _site(headers.get("x-forwarded-host", "").partition(",")[0] or headers["host"])
        if asked.port is None and "x-forwarded-port" in headers:
            asked = _site(f"{asked.name}:{headers['x-forwarded-port']}")
        return page in (host, asked, *self._origins)

    def _is_ours(self, name: str) -> bool:
        """Another site can point its own name at this machine, but not one of these."""
        if name == "localhost" or name in self._listed or _is_address(name):
            return True
        own = "|".join(map(re.escape, (self._first_name, machine_name())))
        # mDNS calls the second machine of a name NAME-2.
        return self._home and bool(
            re.fullmatch(f"({own})(-[0-9]+)?{_HOME_DOMAINS}", name)
            or name == socket.gethostname().lower()
        )


def _is_address(name: str) -> bool:
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True
