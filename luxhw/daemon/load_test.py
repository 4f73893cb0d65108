"""The load test of the set-up and of `luxhw selftest`. It tries the power switch too."""

from math import ceil

from luxhw.board.screens import Screen
from luxhw.config.model import Config
from luxhw.errors import Problem
from luxhw.hardware.pi import model, sensors
from luxhw.light.canvas import Canvas
from luxhw.light.colour import WHITE
from luxhw.light.output import OutputStage
from luxhw.messages import NOTHING, Message, say, sentences

LOAD_S, POWER_OFF_S = 20.0, 4.0


class LoadTest(Screen):
    """Shows the brightest picture that the settings allow. A dip or heat ends it at once."""

    name = "setup"

    def __init__(self, board: str, config: Config, pi_sensors: sensors.Sensors) -> None:
        super().__init__()
        matrix = config.matrix(board)
        output = OutputStage(matrix.model_copy(update={"brightness": config.play.max_brightness}))
        self.wire = output.encode(WHITE * (matrix.width * matrix.height))
        self._milliamps, self._sensors = output.milliamps, pi_sensors
        has_switch = board == "forest" and config.forest.leds.power_pin is not None
        self._end_s = LOAD_S + POWER_OFF_S * has_switch
        self._first_degrees = self._degrees = pi_sensors.degrees()
        self.problem: Problem | None = None
        self.passed = False

    def tap(self, key: str) -> None:
        self.leave = "sleep"

    def tick(self) -> None:
        self._degrees = self._sensors.degrees()
        if self._sensors.voltage_is_low():
            self.problem = Problem(say("The Pi's voltage dipped under load."), sensors.MORE_POWER)
        elif self._degrees >= sensors.DIM_DEGREES:
            cause = say("The Pi reached {degrees} °C under load.", degrees=self._degrees)
            self.problem = Problem(cause, sensors.MORE_AIR)
        self.passed = self.now >= self._end_s and not self.problem
        if self.problem or self.passed:
            self.leave = "sleep"
        elif self.now >= LOAD_S:  # with no dark frame, so that only the switch can put them out
            self.led_power = "off"

    def draw(self, canvas: Canvas) -> None:
        canvas.fill(WHITE)

    def prompt(self) -> Message:
        if self.led_power == "off":
            return say("The lights should be out now. If not, check the switch on power_pin.")
        return say("Every light should stay white and steady, at {mA} mA.", mA=self._milliamps)

    def verdict(self) -> Message:
        """What the sensors showed, for a test that has passed."""
        before, after = self._first_degrees, self._degrees
        heat = say("The Pi went from {before} to {after} °C.", before=before, after=after)
        dips = say("The Pi reported no dip in its supply.")
        if not self._sensors.alarm or "Zero" in getattr(model.detect(), "model", ""):
            dips = say("This computer cannot sense a dip, but it has kept running.")
        return sentences(dips, heat if after else NOTHING)

    def next_due(self) -> float:
        return ceil(self.now + 0.1)
