// Plays the board's own cues and spoken lines on this device.

import { app } from "./app.js";
import { say } from "./words.js";

/** @typedef {{ notes: number[], note_s?: number, timbre?: string }} Cue */
/** @type {{ choices: Record<string, boolean>, status: any, view: any }} */
const page = app;

/** For the page's own moments. @type {Record<"turn" | "no", Cue>} */
export const CUES = { turn: { notes: [523, 784] }, no: { notes: [196, 165] } };
// A cue that took longer than this to fetch no longer belongs to what the lights show.
const LATE_MS = 1500;
// A refusal reaches the page twice: as an answer, and in the view.
const SAME_MS = 80;
const PAUSE_S = 0.15;
const FADE_S = 0.005;

/** The demo has no other speaker. @param {"sound" | "speech"} kind */
export const wants = (kind) => page.choices[kind] ?? Boolean(page.status?.demo);

/** Beside a real board, this device's own buttons set how loud it is, up to the ceiling. */
export const gain = () => (page.view?.[page.status?.demo ? "volume" : "max_volume"] ?? 1) ** 2;

/** @type {AudioContext | undefined} */
let audio;
let speechUnlocked = false;

/** WebKit keeps silent until each kind of sound has once been started inside a gesture. */
export function unlock() {
  if (wants("sound") || wants("speech")) {
    audio ??= new AudioContext();
    // An iPad also suspends it when the screen locks, so this is asked at every touch.
    if (audio.state !== "running") audio.resume().catch(() => {});
  }
  if (wants("speech") && !speechUnlocked && window.speechSynthesis) {
    speechSynthesis.speak(new SpeechSynthesisUtterance(""));
    speechUnlocked = true;
  }
  hint.remove();
}

const hint = Object.assign(document.createElement("p"), {
  className: "sound-hint",
  textContent: say("Tap anywhere for sound."),
});
if (page.choices.sound || page.choices.speech) document.body.append(hint);
// A browser counts the end of a touch as a gesture, unless it was the end of a scroll.
for (const type of ["pointerup", "touchend", "click", "keydown"]) {
  addEventListener(type, () => navigator.userActivation?.isActive !== false && unlock(), true);
}

/** Null if the board has no such sound, or does not answer. @param {string} path */
async function load(path) {
  try {
    const response = await fetch(`/api/sound/${path}`, { method: "GET" });
    if (!audio || response.status !== 200) return null;
    return await audio.decodeAudioData(await response.arrayBuffer());
  } catch {
    return null;
  }
}

/** @param {AudioContext} context @param {AudioBuffer} buffer */
function play(context, buffer, afterS = 0) {
  const level = new GainNode(context, { gain: gain() });
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(level).connect(context.destination);
  source.start(context.currentTime + afterS);
  return {
    ended: new Promise((resolve) => source.addEventListener("ended", resolve)),
    fade: () => level.gain.setTargetAtTime(0, context.currentTime, FADE_S),
  };
}

/** @type {Map<string, AudioBuffer>} */
const cues = new Map();
let last = { path: "", at: 0 };

/** @param {Cue} cue */
export async function playCue({ notes, note_s = 0.13, timbre = "bell" }) {
  const [path, at] = [`cue?notes=${notes}&note_s=${note_s}&timbre=${timbre}`, performance.now()];
  if (!audio || !wants("sound") || (path === last.path && at < last.at + SAME_MS)) return;
  last = { path, at };
  const buffer = cues.get(path) ?? (await load(path));
  if (!buffer) return;
  cues.set(path, buffer);
  // A suspended context would keep them all, and play them at once when it resumes.
  if (audio.state === "running" && performance.now() < at + LATE_MS) play(audio, buffer);
}

/** @type {string[]} */
let lines = [];
let begun = 0;
/** @type {{ fade?: () => void } | null} */
let speaking = null;

/**
 * As the speaker does: these replace the earlier lines, and carry on as far as they begin alike.
 * @param {string[]} texts
 * @param {(text: string) => void} otherwise Says a line that is not on the card.
 */
export async function sayLines(texts, otherwise) {
  const differs = lines.findIndex((line, index) => line !== texts[index]);
  if (differs >= 0 && differs < begun) {
    speaking?.fade?.();
    [speaking, begun] = [null, differs];
  }
  lines = texts;
  while (!speaking && begun < lines.length) {
    const text = lines[begun++];
    if (!wants("speech")) continue;
    /** @type {{ fade?: () => void }} */
    const mine = {};
    speaking = mine;
    const buffer = audio && (await load(`line?text=${encodeURIComponent(text)}`));
    if (speaking !== mine) return;
    if (buffer && audio?.state === "running") {
      window.speechSynthesis?.cancel();
      const { ended, fade } = play(audio, buffer, PAUSE_S);
      mine.fade = fade;
      await ended;
      if (speaking !== mine) return;
    } else otherwise(text);
    speaking = null;
  }
}
