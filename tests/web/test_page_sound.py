"""The page plays the board's own cues and lines, also in WebKit after a reload."""

import io
import wave
from itertools import chain

import pytest
from playwright.sync_api import expect

from luxhw.messages import ENGLISH
from luxhw.sound.cues import synthesise
from luxhw.sound.samples import to_pcm
from luxhw.sound.voice import Voice
from tests.daemon_process import eventually
from tests.sound.ears import hum

# The tests' browsers have no voice and no speaker, and a driven one needs no gesture. So this
# listens where the page hands over, and keeps to an iPad's rule: silence until unlocked in a touch.
IPAD = """() => {
  window.heard = [];
  let [audible, speaks] = [false, false];
  const touched = () => navigator.userActivation?.isActive !== false && window.event?.isTrusted;
  Object.defineProperty(AudioContext.prototype, "state", {
    get: () => (audible ? "running" : "suspended"),
  });
  AudioContext.prototype.resume = async () => { audible ||= touched(); };
  AudioBufferSourceNode.prototype.start = function () {
    if (audible) heard.push(Math.round(this.buffer.duration * 10) / 10);
    setTimeout(() => this.dispatchEvent(new Event("ended")), 50);
  };
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  Object.defineProperty(window, "speechSynthesis", { value: {
    getVoices: () => [{ localService: true, lang: "en-GB" }],
    speak: ({ text }) => (speaks ||= touched()) && text && heard.push(text),
    cancel() {},
  } });
}"""


def test_a_cue_is_served_as_the_speaker_plays_it(served):
    answer = served.http.get("/api/sound/cue?notes=523,784.5&note_s=0.1&timbre=pluck")
    with wave.open(io.BytesIO(answer.content)) as wav:
        pcm = wav.readframes(wav.getnframes())
    assert pcm == to_pcm(chain.from_iterable(synthesise((523, 784.5), 0.1, "pluck")))
    for query in ("", "notes=do", "notes=nan", "notes=440&timbre=gong", "notes=440&note_s=99"):
        answer = served.http.get(f"/api/sound/cue?{query}")
        assert answer.status_code == 400 and "Ask as in" in answer.json()["error"]
    assert served.http.get("/api/sound/line?text=Unrendered").status_code == 204


@pytest.mark.parametrize("engine", ["chromium", "webkit"])
def test_after_a_reload_one_touch_brings_back_cues_lines_and_the_devices_voice(serve, touch):
    served = serve(demo=False)
    voice = Voice(served.folder / "state", "en", ENGLISH)
    hum(voice.file("What next?"), 300, 1.5)
    hum(voice.file("Sleep"), 300, 2.5)
    finger = touch(served)
    finger.run("""() => localStorage.setItem("luxhw", '{"sound": true, "speech": true}')""")
    finger.reload()
    finger.sees(".prompt")
    finger.sees(".sound-hint", "Tap anywhere")
    finger.run(IPAD)
    finger.tap("", ".prompt")
    finger.sees_no(".sound-hint")

    def hears(*sounds):
        eventually(lambda: len(finger.run("() => heard")) >= len(sounds))
        return set(finger.run("() => heard.splice(0)")) == set(sounds)

    served.on("forest", lambda board: board.open_menu())
    assert hears(1.5, served.view("forest")["item"])
    served.press("forest", "red")
    eventually(lambda: 2.5 in finger.run("() => heard"))
    finger.run("() => heard.splice(0)")
    # The first of a cue may be fetched too late to play, on a busy machine.
    eventually(lambda: served.press("forest", "blue") or 0.4 in finger.run("() => heard"))
    finger.run("() => localStorage.clear()")


def test_the_page_turns_the_volume_down_to_silence(served, visit):
    visitor = visit(served)
    visitor.tap("Parents")
    visitor.page.get_by_label("Volume").fill("0")
    eventually(lambda: served.get("settings")["sound.volume"] == 0)
    eventually(lambda: served.get("status")["sound"]["volume"] == 0)


def test_no_slider_and_no_sound_of_the_page_passes_a_ceiling(serve, visit):
    served = serve(demo=False)
    visitor = visit(served)
    visitor.tap("Parents")
    visitor.page.get_by_label("Loudest allowed").fill("0.5")
    eventually(lambda: served.get("status")["sound"]["volume"] == 0.5)
    gain = "import('/page/sound.js').then(({ gain }) => gain())"
    eventually(lambda: visitor.page.evaluate(gain) == 0.5**2)
    served.post("settings", key="play.max_brightness", value=0.5).raise_for_status()
    expect(visitor.page.get_by_label("Brightest allowed")).to_have_value("0.5")
    (slider := visitor.page.get_by_label("Forest brightness")).focus()
    visitor.page.keyboard.press("End")
    eventually(lambda: served.get("status")["boards"]["forest"]["brightness"] == 0.5)
    expect(slider).to_have_value("0.5")
    assert served.post("settings", key="sound.volume", value=1).json()["sound.volume"] == 0.5
