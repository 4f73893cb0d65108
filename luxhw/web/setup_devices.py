"""The set-up's choices among what is plugged in: the speaker, by ear, and the arena's port."""

import asyncio
from pathlib import Path

from luxhw.config.model import Config
from luxhw.daemon.daemon import Daemon
from luxhw.doctor.tune import play_tune
from luxhw.errors import Refused
from luxhw.hardware.speaker import soundcards
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.messages import say

ROOT = Path("/")


def speaker_in_use(config: Config) -> str | None:
    return soundcards.choose(config.sound, config.forest, ROOT)


def speakers(config: Config) -> list[str]:
    """The outputs to try in turn: the one in use, then the others, the likeliest first."""
    others = [name for _, name in soundcards.usable(config.forest, ROOT)]
    return list(dict.fromkeys(filter(None, [speaker_in_use(config), *others])))


async def try_speaker(daemon: Daemon, device: str | None) -> None:
    """Plays a tune there, or with None on the speaker in use. Raises `Refused` if it cannot."""
    config, in_use = daemon.config, await asyncio.to_thread(speaker_in_use, daemon.config)
    if not config.sound.volume:
        raise Refused(say("The volume is 0. Raise it under Settings."))
    if not (device or in_use):
        raise Refused(say("No speaker was found. Plug in a USB speaker, and try again."))
    if device in (None, in_use):
        fault = await play_tune(daemon.speaker)
    else:
        sound = config.sound.model_copy(update={"device": device})
        trial = Speaker(sound, config.forest, daemon.speaker.voice)
        trial.start()
        try:
            fault = await play_tune(trial)
        finally:
            await asyncio.to_thread(trial.close)
    if fault:
        raise Refused(fault)


def accept_arena(daemon: Daemon, port: str) -> None:
    runner = daemon.runners.get("arena")
    # Only a real Arduino has this. Its class needs termios, which a demo on Windows lacks.
    accept = getattr(runner.hardware.lights, "accept", None) if runner else None
    if not (accept and accept(port)):
        raise Refused(say("That device is gone, or cannot be the arena."))
