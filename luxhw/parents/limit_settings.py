"""The play timer and the bedtime, as parents set them."""

from datetime import datetime
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator

from luxhw.fields import Section
from luxhw.messages import say


def is_zone(name: str) -> bool:
    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


def _zone(name: str) -> str:
    if not is_zone(name):
        raise ValueError(say('There is no such time zone. Name one like "Europe/Berlin".'))
    return name


def _time_of_day(text: str) -> str:
    try:
        return f"{datetime.strptime(text, '%H:%M'):%H:%M}"
    except ValueError:
        raise ValueError(say('Write a time from "00:00" to "23:59".')) from None


Minutes = Annotated[int, Field(ge=1, le=24 * 60)]
TimeOfDay = Annotated[str, AfterValidator(_time_of_day)]
Zone = Annotated[str, Field(max_length=60), AfterValidator(_zone)]


class LimitFields(Section):
    minutes: Minutes | None = None
    bedtime: TimeOfDay | None = None
    morning: TimeOfDay = "07:00"
    zone: Zone | None = None
    # Whether a press during bedtime puts the night light on.
    night_light: bool = False


class LimitSettings(LimitFields):
    """Fields that agree with each other."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.bedtime and not self.zone:
            raise ValueError(say("A bedtime needs a time zone. Choose one first."))
        if self.bedtime == self.morning:
            raise ValueError(say("Bedtime and morning must be different times."))
        return self
