"""When children may play: the play timer and the bedtime, which all boards share, and the locks."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from math import ceil, inf
from typing import Literal
from zoneinfo import ZoneInfo

from luxhw.engine.rules import Json
from luxhw.errors import Problem
from luxhw.messages import say
from luxhw.parents.limit_settings import LimitSettings
from luxhw.parents.timer import Timer
from luxhw.store import Note, Store

Reason = Literal["timer", "bedtime", "lock"]

# Not midnight, which would hand a late game a second allowance.
DAY_BEGINS = timedelta(hours=4)
# A smaller change of the time is drift, and is not worth a write to the card.
JUMP_S = 60

NO_BEDTIME = Problem(
    say("The board does not know the time, so bedtime is not kept."),
    say(
        "Open the page on a parent's device, connect the board to the internet, "
        "or fit a clock module."
    ),
)
NO_NEW_DAY = Problem(
    say("Play time is used up, and the board cannot tell whether a new day has begun."),
    say("A parent can begin one, under Parents and Time."),
)


@dataclass
class Played(Timer):
    """All that must outlast a restart."""

    # A parent has put bedtime off until then, by at most `put_off_s`.
    up_until: float = 0
    put_off_s: float = 24 * 3600
    # Within this boot, the time is the boards' clock plus `offset_s`.
    boot: str = ""
    offset_s: float | None = None
    told_by_parent: bool = False


LIMITS = Note[LimitSettings]("limits", LimitSettings, LimitSettings(), backed_up=True)
PLAYED = Note[Played]("played", Played, Played(), backed_up=False)
LOCKED = Note[bool]("locked", bool, False, backed_up=False)


class PlayLimits:
    """`now` is the boards' clock, which never jumps. The date comes from `clock` or a parent."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.settings = store.get(LIMITS)
        # Seconds since 1970, or None unless that is known for sure.
        self.clock: Callable[[], float | None] = lambda: None
        # Stays the same until the power is cut, as `now` runs on until then.
        self.boot = secrets.token_hex(8)
        # As of the last `count`. They are infinite where there is no such limit.
        self.timer_left_s = self.bedtime_left_s = inf
        self._time: datetime | None = None
        self._played = replace(store.get(PLAYED))
        self._playing: set[str] = set()
        self._now = -inf

    @property
    def are_set(self) -> bool:
        return bool(self.settings.minutes or self.settings.bedtime)

    @property
    def left_s(self) -> float:
        return min(self.timer_left_s, self.bedtime_left_s)

    def is_locked(self, board: str) -> bool:
        return self._store.get(LOCKED.of(board))

    def why_resting(self, board: str) -> Reason | None:
        if self.is_locked(board):
            return "lock"
        return None if self.left_s > 0 else "timer" if self.bedtime_left_s > 0 else "bedtime"

    @property
    def problem(self) -> Problem | None:
        """Why a limit does not hold as the parents meant it."""
        if self.settings.bedtime and not self._time:
            return NO_BEDTIME
        return NO_NEW_DAY if self.timer_left_s <= 0 and self._day_is_in_doubt else None

    def count(self, board: str, playing: bool, now: float) -> None:
        """Time counts once while any board is at play."""
        elapsed_s, self._now = max(now - self._now, 0), max(now, self._now)
        if self._playing and self.settings.minutes:
            self._played.add(elapsed_s, dated=bool(self._time))
            self._played.rest_s = 0
        elif elapsed_s < inf:
            self._played.rest_s += elapsed_s
        (self._playing.add if playing else self._playing.discard)(board)
        if self.are_set:
            self._update()

    # What parents do, as of the last `count`.

    def change(self, settings: LimitSettings) -> None:
        if settings.bedtime != self.settings.bedtime:
            self._played.up_until = 0
        if settings.minutes != self.settings.minutes and self._played.seconds < 0:
            self._played.begin_day()  # no more is left than the new allowance
        old_zone, self.settings = self.settings.zone, settings
        if settings.zone != old_zone and self._time:  # another zone is no new day
            self._played.day = self._day_of(self._time.timestamp())
        self._store.put(LIMITS, settings)
        self._update()

    def tell_time(self, since_1970_s: float, unless_known: bool = False) -> None:
        """It stands in for the machine's clock until the power is cut."""
        self._update()
        if self.clock() is None and not (unless_known and self._time):
            self._set_time(since_1970_s, told_by_parent=True)
            self._update()

    def grant(self, seconds: float) -> None:
        """That much more play than is left, past both limits."""
        if self.left_s < inf:
            wanted_s, played = max(self.left_s, 0) + seconds, self._played
            played.add(-max(wanted_s - self.timer_left_s, 0), dated=bool(self._time))
            if self._time and self.bedtime_left_s < wanted_s:
                played.up_until, played.put_off_s = self._time.timestamp() + wanted_s, wanted_s
            self._update()

    def begin_day(self) -> None:
        self._played.begin_day()
        self._update()

    def lock(self, board: str, locked: bool) -> None:
        self._store.put(LOCKED.of(board), locked)

    def status(self) -> Json:
        self._update()
        waits = self.timer_left_s <= 0 and self._day_is_in_doubt
        return self.settings.model_dump() | {
            "time": self._time and f"{self._time:%H:%M}",
            "left_s": max(ceil(self.left_s), 0) if self.left_s < inf else None,
            "renews_in_s": ceil(self._played.rest_needed_s) if waits else None,
            "day_in_doubt": self._played.seconds > 0 and self._day_is_in_doubt,
        }

    @property
    def _day_is_in_doubt(self) -> bool:
        return not self._time or self._played.doubtful_s > 0

    def _update(self) -> None:
        settings, played = self.settings, self._played
        if played.boot != self.boot:
            played.boot, played.offset_s = self.boot, None
            played.power_was_cut()
        if (known := self._read_time()) is None:
            self._time = None
            played.pass_undated()
        else:
            self._time, today = self._local(known), self._day_of(known)
            played.pass_dated(today, self._day_of(known - played.rest_s) == today)
            if played.up_until - known > played.put_off_s + JUMP_S:  # granted by a wrong clock
                played.up_until = 0
        self.timer_left_s = settings.minutes * 60 - played.seconds if settings.minutes else inf
        self.bedtime_left_s = inf
        if self._time and settings.bedtime:
            until_s = _until_bedtime(self._time, settings.bedtime, settings.morning)
            self.bedtime_left_s = max(until_s, played.up_until - self._time.timestamp())
        if (rounded := played.rounded(bool(self._playing))) != self._store.get(PLAYED):
            self._store.put(PLAYED, rounded)

    def _read_time(self) -> float | None:
        known, offset_s = self.clock(), self._played.offset_s
        if self._now == -inf:  # no board has given its clock yet
            return known
        if known is not None:
            self._set_time(known, told_by_parent=False)
            return known
        return None if offset_s is None else offset_s + self._now

    def _set_time(self, known: float, told_by_parent: bool) -> None:
        played, offset_s = self._played, known - self._now
        if played.offset_s is None or abs(offset_s - played.offset_s) > JUMP_S:
            if played.offset_s is not None and (told_by_parent or played.told_by_parent):
                # One of the two clocks is wrong. No time has passed, so no day has either.
                played.day = self._day_of(known)
                played.up_until += (offset_s - played.offset_s) * bool(played.up_until)
            played.offset_s = offset_s
        played.told_by_parent = told_by_parent

    def _local(self, since_1970_s: float) -> datetime:
        zone = ZoneInfo(self.settings.zone) if self.settings.zone else None
        return datetime.fromtimestamp(since_1970_s, UTC).astimezone(zone)

    def _day_of(self, since_1970_s: float) -> str:
        return str((self._local(since_1970_s) - DAY_BEGINS).date())


def _until_bedtime(now: datetime, bedtime: str, morning: str) -> float:
    """0 from bedtime to morning. It compares instants, so a change of the clocks does no harm."""

    def instant(time_of_day: str, days: int) -> float:
        day = now.date() + timedelta(days)
        return datetime.combine(day, time.fromisoformat(time_of_day), now.tzinfo).timestamp()

    days = next(days for days in (0, 1, 2) if instant(morning, days) > now.timestamp())
    return max(instant(bedtime, days - (bedtime > morning)) - now.timestamp(), 0)
