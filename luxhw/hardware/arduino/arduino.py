"""The Arduino as one part of a board, which gives it both lights and keys."""

from dataclasses import asdict
from pathlib import Path

from luxhw import places
from luxhw.errors import Problem
from luxhw.hardware.arduino.connection import Connection
from luxhw.hardware.arduino.finder import Finder
from luxhw.hardware.arduino.link import LinkState
from luxhw.hardware.parts import Health, Listener
from luxhw.hardware.settings import ArenaSettings


class Arduino:
    def __init__(self, settings: ArenaSettings, state_dir: Path | None = None) -> None:
        self._port, self._state_dir = settings.port, state_dir or places.state_dir()
        self._pixels = settings.leds.led_count
        self._wire = b""
        self._listener: Listener | None = None
        self._finder: Finder | None = None
        self._connection: Connection | None = None
        self._told: tuple[bool, Problem | None] = False, None

    @property
    def health(self) -> Health:
        connected, fault = self._condition()
        facts: dict[str, str | int] = {"port": self._port}
        if self._connection is not None and (identity := self._connection.link.identity):
            facts |= {
                "port": self._finder.path if self._finder else self._port,
                "board": identity.board,
                "firmware": identity.firmware,
                "protocol": identity.protocol,
                **asdict(self._connection.link.counts),
            }
        elif self._finder is not None:
            others = self._finder.left_alone
            if offered := [each.path for each in others if each.kind == "likely"]:
                facts["offered"] = " ".join(offered)
            if unlikely := [each for each in others if each.kind != "likely"]:
                facts["ignoring"] = "; ".join(f"{it.description} on {it.path}" for it in unlikely)
        return Health(connected, fault, facts)

    def start(self, listener: Listener) -> None:
        self._listener = listener
        self._finder = Finder(self._port, self._pixels, self._state_dir, self._follow)

    def accept(self, port: str) -> bool:
        """Tries an offered port, and remembers it if it answers. False if it is not on offer."""
        return self._finder is not None and self._finder.accept(port)

    def show(self, wire: bytes) -> None:
        self._wire = wire
        if self._connection is not None:
            self._connection.show(wire)

    def close(self) -> None:
        finder, self._listener, self._finder, self._connection = self._finder, None, None, None
        if finder is not None:
            finder.close()

    def _condition(self) -> tuple[bool, Problem | None]:
        if self._connection is not None and self._connection.link.state is LinkState.UP:
            return True, None
        return False, self._finder.fault if self._finder else None

    def _follow(self) -> None:
        edges = self._connection.link.take_edges() if self._connection else []
        if self._finder is not None and self._finder.arena is not self._connection:
            self._connection = self._finder.arena
            self.show(self._wire)
            edges += self._connection.link.take_edges() if self._connection else []
        # Report the health before the keys, or a hold cut short by an unplug would count as a tap.
        if self._listener is not None and self._told != (condition := self._condition()):
            self._told = condition
            self._listener.health_changed()
        for key, down in edges:
            if self._listener is not None:  # a key may have closed this part
                self._listener.key(key, down)
