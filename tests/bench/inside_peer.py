"""Runs inside Mission Pinball Framework, as a machine's custom code."""

import asyncio
import json
import os
import sys
import time

from mpf.core.custom_code import CustomCode
from mpf.core.rgb_color import RGBColor


def answer(value):
    os.write(int(os.environ["BENCH_FD"]), json.dumps(value).encode() + b"\n")


class Probe(CustomCode):
    def on_load(self):
        self.machine.events.add_handler("mode_attract_started", self.ready)

    def ready(self, **kwargs):
        answer(time.process_time() * 1e3)
        self.lights = list(self.machine.lights.values())
        self.synced, self.frame_done = 0, None
        type(self.machine.default_platform).light_sync = lambda _: self.light_synced()
        self.machine.clock.loop.add_reader(0, self.command)

    def command(self):
        name, *arguments = json.loads(sys.stdin.readline())
        self.job = asyncio.ensure_future(getattr(self, name)(*arguments))
        self.job.add_done_callback(lambda job: answer(job.result()))

    def light_synced(self):
        """MPF hands its lights to the platform one at a time."""
        self.synced += 1
        if self.frame_done and self.synced == len(self.lights):
            self.frame_done.set_result(time.monotonic())

    async def presses(self, count, gap_s):
        seconds = []
        for number in range(count):
            self.synced, self.frame_done = 0, asyncio.get_running_loop().create_future()
            switch, edge = f"s{number % 4}", time.monotonic()
            self.machine.switch_controller.process_switch(switch, 1, logical=True)
            seconds.append(await self.frame_done - edge)
            self.machine.switch_controller.process_switch(switch, 0, logical=True)
            await asyncio.sleep(gap_s)
        self.frame_done = None
        return seconds

    async def frame_ms(self, count):
        """Its colours are made beforehand, so this leaves out the scene that luxhw must draw."""
        colours = [RGBColor((n, 255 - n, n * 7 % 256)) for n in range(256)]
        self.synced, began = 0, time.process_time()
        for frame in range(count):
            for number, light in enumerate(self.lights):
                light.color(colours[(number + frame) % 256], priority=100, key="bench")
            await asyncio.sleep(1 / 60)
        assert self.synced == count * len(self.lights)
        return (time.process_time() - began) * 1e3 / count
