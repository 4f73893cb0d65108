"""The least that any program could do: a gpiozero mock pin whose callback fills 768 bytes."""

import json
import os
import sys
import time

from gpiozero import DigitalInputDevice
from gpiozero.pins.mock import MockFactory

button = DigitalInputDevice(22, pull_up=True, pin_factory=MockFactory())
leds, colours = bytearray(768), [bytes((n, 255 - n, n * 7 % 256)) for n in range(256)]


def paint(shift=0):
    leds[:] = b"".join([colours[(number + shift) % 256] for number in range(256)])


def presses(count, gap_s):
    button.when_activated = lambda: paint()
    seconds = []
    for _ in range(count):
        edge = time.monotonic()
        button.pin.drive_low()
        seconds.append(time.monotonic() - edge)
        button.pin.drive_high()
        time.sleep(gap_s)
    return seconds


def frame_ms(count):
    began = time.process_time()
    for frame in range(count):
        paint(frame)
        time.sleep(1 / 60)
    return (time.process_time() - began) * 1e3 / count


def answer(value):
    os.write(int(os.environ["BENCH_FD"]), json.dumps(value).encode() + b"\n")


if __name__ == "__main__":
    answer(time.process_time() * 1e3)
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        answer(globals()[name](*arguments))
