"""Who gets in. Every request and every WebSocket passes here, and every error leaves as JSON.

Once one is let in, its `user` is the caller's paired device, or None on the machine itself.
"""

import asyncio
import re
import time
from contextlib import suppress
from functools import partial
from ipaddress import ip_address, ip_network

from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from luxhw.daemon.daemon import Daemon
from luxhw.daemon.hotspot import Hotspot
from luxhw.engine.languages import translations
from luxhw.messages import say
from luxhw.parents.pairing import Device, Devices
from luxhw.parents.rights import Rights
from luxhw.web.answers import PIN_HEADER, Answer, HttpError, error_answer, language, language_for
from luxhw.web.hosts import HostCheck
from luxhw.web.quotas import RateLimiter

COOKIE = "luxhw"
# The longest that browsers keep a cookie. Each visit renews it.
_COOKIE_S = 400 * 24 * 60 * 60
_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-real-ip"}
_LOOPBACK = re.compile(r"127(\.[0-9]{1,3}){3}|::1")
# How a path begins, and whether even reading it is for parents. Changing it always is.
GUARDED = {
    "/api/backup": True,
    "/api/boards/[^/]+/lock": False,
    "/api/devices": False,
    "/api/limits": False,
    "/api/pin": False,
    "/api/progress": False,
    "/api/restore": True,
    "/api/settings": False,
    "/api/setup": True,
    "/api/wifi": True,
}


def is_guarded(method: str, path: str) -> bool:
    changes = method not in ("GET", "HEAD")
    return any(re.match(start, path) for start, reading in GUARDED.items() if reading or changes)


def set_cookie(response: Response, token: str) -> None:
    response.set_cookie(COOKIE, token, max_age=_COOKIE_S, httponly=True, samesite="strict")


def is_loopback(address: str) -> bool:
    return _LOOPBACK.fullmatch(address) is not None


def _is_from_the_internet(address: str, own_address: str) -> bool:
    """IPv6 has no NAT to keep strangers out. A home's addresses share their first 56 bits."""
    if ":" not in own_address or not ip_address(address).is_global:
        return False
    return ip_address(address) not in ip_network((own_address, 56), strict=False)


def _is_own_script(request: HTTPConnection) -> bool:
    """A browser on this machine is no script, since a child may sit at it."""
    headers = request.headers
    # Over plain HTTP, an address typed by host name brings neither of the first two.
    in_browser = "sec-fetch-site" in headers or "referer" in headers
    in_browser |= headers.get("user-agent", "").startswith("Mozilla/")
    return request.user is None and not in_browser


class AccessControl:
    def __init__(
        self,
        app: ASGIApp,
        daemon: Daemon,
        devices: Devices,
        rights: Rights,
        hotspot: Hotspot | None,
    ) -> None:
        self._app, self._daemon, self._hotspot = app, daemon, hotspot
        self._devices, self._rights = devices, rights
        self._home = daemon.config.web.network == "home"
        self._hosts, self._rates = HostCheck(daemon.config.web), RateLimiter(time.monotonic)
        self._loaded_languages = {"en"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # With an "app", the router raises its 404 and 405 instead of answering in plain text.
        scope["app"] = self
        request = HTTPConnection(scope)
        language.set(code := language_for(request, self._daemon.config.play.language))
        try:
            if code not in self._loaded_languages:  # on the loop, it would keep a press waiting
                await asyncio.to_thread(translations, code)
                self._loaded_languages.add(code)
            scope["user"] = self._admit(request)
            if self._hotspot and not is_loopback(scope["client"][0]):
                self._hotspot.visited(scope["server"][0], scope["path"])
            if is_guarded(scope.get("method", ""), scope["path"]) and not _is_own_script(request):
                await self._rights.demand(request.user, request.headers.get(PIN_HEADER, ""))
            await self._app(scope, receive, send)
        except ClientDisconnect:
            pass
        except asyncio.CancelledError:
            # The daemon is stopping. Without an answer, uvicorn would log an error.
            with suppress(RuntimeError, OSError):
                await Answer({"error": say("luxhw is stopping.")}, 503)(scope, receive, send)
        except Exception as error:
            await error_answer(error, scope["path"])(scope, receive, send)

    def _admit(self, request: HTTPConnection) -> Device | None:
        headers, path = request.headers, request.scope["path"]
        self._hosts.check(headers, path.startswith("/api/"))
        address = request.scope["client"][0]
        # A proxy on this machine forwards requests that come from elsewhere.
        local = is_loopback(address) and _PROXY_HEADERS.isdisjoint(headers)
        # A WebSocket calls this again for each message.
        request.state.allow = partial(self._rates.allow, "local" if local else address, local)
        if not request.state.allow():
            raise HttpError(429, say("Too many requests. Wait a moment."), {"Retry-After": "1"})
        if local:
            return None
        if not self._home:
            raise HttpError(
                403, say('The page is for this machine only. Set network = "home" under [web].')
            )
        if _is_from_the_internet(address, request.scope["server"][0]):
            raise HttpError(403, say("The page is for the home network only. Join its Wi-Fi."))
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        token = bearer if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        device = self._devices.owner(token)
        if device is None and path.startswith("/api/") and path != "/api/pair":
            raise HttpError(
                401,
                say(
                    "This device is not paired. In the board's menu, choose the cog and then the "
                    "tablet, and type the code."
                ),
                {"WWW-Authenticate": "Bearer"},
            )
        return device
