// Sound cues and spoken prompts, both made on this device.

import { app } from "./app.js";

// Notes in hertz.
const TUNES = {
  turn: [523, 784],
  event: [659],
  no: [196, 165],
  won: [523, 659, 784, 1047, 1319],
  lost: [392, 330, 262, 196],
};
const NOTE_S = 0.13;

let audio = null;

export function cue(name) {
  // A browser keeps silent until the page has been touched.
  if (!app.choices.sound || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  TUNES[name].forEach((frequency, index) => {
    const at = audio.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const level = new GainNode(audio, { gain: 0 });
    level.gain.setValueAtTime(0.2, at);
    level.gain.exponentialRampToValueAtTime(0.001, at + NOTE_S * 3);
    tone.connect(level).connect(audio.destination);
    tone.start(at);
    tone.stop(at + NOTE_S * 3);
  });
}

/** Other voices would send the words, names and all, to someone's server. */
export const ownVoice = () =>
  window.speechSynthesis?.getVoices().find((voice) => voice.localService && /^en/.test(voice.lang));

export function speak(words) {
  const voice = app.choices.speech && ownVoice();
  if (!voice) return;
  const utterance = new SpeechSynthesisUtterance(words);
  utterance.voice = voice;
  // A sentence may finish, but the voice never falls more than one behind the game.
  if (speechSynthesis.pending) speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function announce(before, view) {
  const [was, play] = [before.play ?? {}, view.play ?? {}];
  const event = view.screen === "game" && play.event !== was.event ? play.event : "";
  const winners = play.state?.winners;
  if (view.refusal && view.refusal !== before.refusal) {
    cue("no");
    return speak(view.refusal);
  }
  if (winners && !was.state?.winners) cue(winners.length ? "won" : "lost");
  else if (play.can_act && (!was.can_act || play.state.to_act !== was.state.to_act)) cue("turn");
  else if (event) cue("event");
  const prompt = view.prompt !== before.prompt ? (view.item ?? view.prompt) : "";
  if (event || prompt) speak(`${event ?? ""} ${prompt}`.trim());
}
