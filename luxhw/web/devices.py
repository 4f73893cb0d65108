"""The routes with which a caller comes to be trusted: paired devices, and the parents' PIN."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from starlette.requests import Request

from luxhw.engine.rules import Json
from luxhw.errors import LuxError, Refused
from luxhw.messages import say
from luxhw.parents.pairing import Device, Devices
from luxhw.parents.rights import Rights
from luxhw.web.access import set_cookie
from luxhw.web.answers import Answer, HttpError, in_words
from luxhw.web.bodies import Name
from luxhw.web.live import LiveBoard
from luxhw.web.routing import Routes, route

PairingCode = Annotated[str, Field(pattern=r"^([0-9]{6}){1,2}$")]


@dataclass
class DeviceRoutes(Routes):
    devices: Devices
    rights: Rights
    boards: Mapping[str, LiveBoard]

    @route("POST /api/pair")
    async def pair(self, *, code: PairingCode, name: Name = "") -> Answer:
        if self.daemon.config.web.network != "home":
            raise Refused(say('Pairing is off. Set network = "home" under [web] in the config.'))
        device, token = await self.devices.pair(code, name or in_words(say("A device")))
        response = Answer({"id": device.id, "token": token, "parent": device.parent})
        set_cookie(response, token)
        return response

    @route("GET /api/devices")
    async def state(self, request: Request) -> Json:
        listed = [
            {"id": each.id, "name": each.name, "paired_at": each.paired_at, "parent": each.parent}
            for each in self.devices.paired
        ]
        you = request.user and request.user.id
        return {"network": self.daemon.config.web.network, "devices": listed, "you": you}

    @route("POST /api/devices/{device}")
    async def change(
        self, device: str, *, name: Name | None = None, parent: bool | None = None
    ) -> None:
        if name == "":
            raise LuxError(say("A device needs a name."), say("Type one."))
        self.devices.change(self._paired(device), name, parent)

    @route("DELETE /api/devices/{device}")
    async def revoke(self, device: str) -> None:
        self.devices.revoke(self._paired(device))
        for page in [page for live in self.boards.values() for page in live.pages]:
            if page.device and page.device.id == device:
                page.close("This device is no longer paired.")

    @route("POST /api/pin/check")
    async def check_pin(self) -> Json:
        """`AccessControl` has done the checking."""
        return {}

    @route("POST /api/pin")
    async def set_pin(self, *, pin: Annotated[str, Field(pattern=r"^[0-9]{4,12}$")]) -> Json:
        return {"pin": True, "recovery_code": await self.rights.set_pin(pin)}

    @route("DELETE /api/pin")
    async def remove_pin(self) -> Json:
        await self.rights.set_pin(None)
        return {"pin": False}

    @route("POST /api/recover")
    async def recover(
        self, request: Request, *, code: Annotated[str, Field(max_length=24)]
    ) -> Json:
        """A parents' code removes the PIN, and makes the caller's device a parent's."""
        await self.devices.check_parents_code(code)
        if request.user:
            self.devices.change(request.user, parent=True)
        return await self.remove_pin()

    def _paired(self, device_id: str) -> Device:
        for device in self.devices.paired:
            if device.id == device_id:
                return device
        raise HttpError(404, say("No such device is paired."))
