// Sound cues and spoken prompts, both made on this device.

import { app } from "./app.js";
import { gain, playCue, sayLines, wants } from "./sound.js";
import { language } from "./words.js";

/** Other voices would send the words, names and all, to someone's server. */
export const ownVoice = () =>
  window.speechSynthesis?.getVoices().find((it) => it.localService && it.lang.startsWith(language));

export function speak(words) {
  const voice = wants("speech") && ownVoice();
  if (!voice) return;
  const utterance = new SpeechSynthesisUtterance(words);
  utterance.voice = voice;
  utterance.volume = gain();
  // A sentence may finish, but the voice never falls more than one behind the game.
  if (speechSynthesis.pending) speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function announce(before, view) {
  const play = view.play ?? {};
  if (view.cue && view.cue.number !== before.cue?.number) playCue(view.cue);
  sayLines(view.spoken, speak);
  if (view.refusal && view.refusal !== before.refusal) return speak(view.refusal);
  // A game with seats has chosen what to say. Any other is read out only for one who asked.
  if (view.spoken.length || (view.screen === "game" && (play.seats || !app.choices.speech))) return;
  if (view.prompt && view.prompt !== before.prompt) speak(view.prompt);
}
