"""What the daemon gives every board: the store, the settings, the network and the power."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from luxhw.config.settings import Settings
from luxhw.parents.play_limits import PlayLimits
from luxhw.store import Store


class Pairing(Protocol):
    """The web server's side of letting a new device in."""

    def offer(self) -> None:
        """Makes a new code."""

    @property
    def code(self) -> str | None:
        """Six digits, or None once it is used, guessed at too often or expired."""

    def withdraw(self) -> None: ...


# "needless": the Pi has a network.
HotspotStage = Literal["looking", "opening", "open", "needless", "failed"]


class Hotspot(Protocol):
    """The Pi's own Wi-Fi. No method blocks."""

    stage: HotspotStage
    # Set once the hotspot is open. The password is all digits.
    name: str
    password: str
    # How often the page has been loaded over it.
    page_loads: int

    def ask(self) -> None:
        """Opens the hotspot, unless the Pi has a network."""

    def withdraw(self) -> None:
        """Cancels `ask`, unless the hotspot has begun to open."""

    @property
    def unreached(self) -> str | None:
        """A network that was joined from the page, until a device reaches the board over it."""

    def forget_unreached(self) -> None: ...


@dataclass
class Services:
    """All boards share one. The menu offers pairing and shutting down only where they are set."""

    store: Store
    settings: Settings
    pairing: Pairing | None = None
    hotspot: Hotspot | None = None
    power_off: Callable[[], None] | None = None
    # Does a job if no PIN is set. The daemon does it a moment later, once it has read the card.
    unless_pin: Callable[[Callable[[], None]], None] = lambda job: job()
    # Whether a game's fault is spelt out for its author, in place of an apology.
    shows_mistakes: bool = False
    # Each board's loop, to be called by `changed`.
    watchers: list[Callable[[], None]] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.limits = PlayLimits(self.store)
        self.settings.watchers.append(self.changed)

    def changed(self) -> None:
        """The one signal that anything may have changed, upon which every board is refreshed.

        It is raised for each input to a board, new setting, and request that is not a GET.
        """
        for watcher in self.watchers:
            watcher()
