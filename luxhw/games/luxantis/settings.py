"""The config's `[luxantis]` table."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from luxhw.api import Choice, Fraction, MapChoice, Number, Section, Slider, Whole, say

Face = Literal["red", "blue", "black", "shadow"]
FACES: tuple[Face, ...] = ("red", "blue", "black", "shadow")
_MAX_FACES = 20


def _red_share(share: float) -> float:
    # Past 60%, a vortex could not move two thirds of the red lights: there is nowhere to go.
    if not 0.1 <= share <= 0.6:
        raise ValueError(f'{share:.0%} of the paths cannot be red. Choose "10%" to "60%".')
    return share


def _die(value: Any) -> tuple[str, ...]:
    words = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(words, list | tuple) or not 1 <= len(words) <= _MAX_FACES:
        raise ValueError(f'List 1 to {_MAX_FACES} faces, such as ["red", "blue", "shadow"].')
    faces = tuple(str(word).strip().lower() for word in words)
    for face in faces:
        if face not in FACES:
            raise ValueError(f'"{face}" is no face of the die. Use red, blue, black or shadow.')
    return faces


def _off_or_on(value: Any) -> str:
    word = str(value).strip().lower()
    return {"true": "on", "yes": "on", "false": "off", "no": "off"}.get(word, word)


Seconds = Annotated[Number, Field(gt=0, le=120)]
Die = Annotated[tuple[Face, ...], PlainValidator(_die)]
Shadows = Annotated[Whole, Field(ge=0, le=_MAX_FACES)]


class ExtraShadows(Section):
    """Shadow faces that each difficulty adds to the die."""

    easy: Shadows = 0
    normal: Shadows = 1
    hard: Shadows = 2
    harder: Shadows = 1


class Settings(Section):
    page_heading = say("The lights and voice of Luxantis")

    map: MapChoice = "auto"
    vortex_s: Annotated[Seconds, Slider(say("The vortex"), 1, 30, unit=say("s"))] = 8.0
    # The vortex's last seconds. If longer than the vortex, red flashes throughout.
    warning_s: Annotated[
        Number, Field(ge=0, le=120), Slider(say("Red flashes for its last"), 0, 30, unit=say("s"))
    ] = 3.0
    reveal_s: Annotated[Seconds, Slider(say("Red or blue alone"), 1, 30, unit=say("s"))] = 4.0
    classic_voice: Annotated[
        Literal["off", "on"],
        BeforeValidator(_off_or_on),
        Choice(say("Classic play speaks"), {"off": say("No"), "on": say("Yes")}),
    ] = "off"
    red_share: Annotated[Fraction, AfterValidator(_red_share)] = 0.4
    draw_forest: bool = False
    die: Die = ("red", "red", "blue", "blue", "black", "shadow")
    extra_shadows: ExtraShadows = ExtraShadows.model_construct()

    def shown_s(self, button: str) -> float:
        """How long that button's part of the pattern stays lit."""
        return self.vortex_s if button == "black" else self.reveal_s

    def faces(self, difficulty: str) -> tuple[str, ...]:
        shadows: int = getattr(self.extra_shadows, difficulty)
        return self.die + ("shadow",) * shadows
