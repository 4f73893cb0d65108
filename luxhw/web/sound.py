"""The speaker's cues and spoken lines as WAV files, for the page."""

import asyncio
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from luxhw.daemon.runner import WORK_REST_S
from luxhw.engine.languages import translations
from luxhw.sound.cues import LONGEST_S, TIMBRES, synthesise
from luxhw.sound.samples import to_pcm, to_wav
from luxhw.sound.voice import Voice
from luxhw.web.answers import language
from luxhw.web.routing import Routes, route

_BLOCKS_IN_A_BURST = 4


class CueQuery(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)

    notes: Annotated[list[float], Field(max_length=256)]
    note_s: Annotated[float, Field(ge=0, le=LONGEST_S)] = 0.13
    timbre: Annotated[str, Field(pattern=f"^({'|'.join(TIMBRES)})$")] = "bell"


class SoundRoutes(Routes):
    @route("GET /api/sound/cue")
    async def cue(self, request: Request) -> Response:
        query = request.query_params
        try:
            cue = CueQuery.model_validate({**query, "notes": query.get("notes", "").split(",")})
        except ValidationError as error:
            problem = error.errors()[0]
            example = "Ask as in ?notes=523,784&note_s=0.13&timbre=bell"
            raise HTTPException(400, f"{problem['loc'][0]}: {problem['msg']}. {example}") from error
        pcm = bytearray()
        async with self.one_at_a_time:  # in bursts, so that no press waits
            for number, block in enumerate(synthesise(cue.notes, cue.note_s, cue.timbre)):
                pcm += to_pcm(block)
                if number % _BLOCKS_IN_A_BURST == 0:
                    await asyncio.sleep(WORK_REST_S)
        headers = {"Cache-Control": "private, max-age=86400"}
        return Response(to_wav(bytes(pcm)), headers=headers, media_type="audio/wav")

    @route("GET /api/sound/line")
    async def line(self, request: Request) -> Response:
        voice = Voice(self.daemon.store.folder, language.get(), translations(language.get()))
        file = voice.file(request.query_params.get("text", ""))
        try:
            return Response(await asyncio.to_thread(file.read_bytes), media_type="audio/wav")
        except OSError:
            return Response(status_code=204)
