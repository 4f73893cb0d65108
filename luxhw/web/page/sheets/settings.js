// Settings of the boards, which the daemon keeps, and of this device, which the browser does.

import { ask } from "../api.js";
import { app, choose, set, wantsKeys } from "../app.js";
import { capital, h } from "../dom.js";
import { cue, ownVoice, speak } from "../voice.js";
import { attempt, options } from "./sheet.js";

const PERCENT = { min: 0.05, max: 1, step: 0.05, words: (share) => `${Math.round(share * 100)}%` };
const SECONDS = { min: 1, max: 30, step: 1, words: (count) => `${count} s` };
const MINUTES = { min: 1, max: 60, step: 1, words: (count) => `${count} min` };
const PALETTES = { standard: "Standard", colourblind: "Colour-blind" };

export function settings() {
  let values = null;
  attempt(async () => (values = await ask("settings")));
  const save = (key, value) =>
    attempt(async () => {
      values[key] = value;
      try {
        await ask("settings", { key, value });
      } catch (error) {
        values = await ask("settings");
        throw error;
      }
    });

  const slider = (label, key, { words, ...scale }) =>
    h(
      "label.row.slider",
      null,
      h("span", null, label),
      h("input", {
        type: "range",
        ...scale,
        // The config may go further than the slider usually does.
        max: Math.max(scale.max, values[key]),
        value: values[key],
        "aria-valuetext": words(values[key]),
        oninput({ target }) {
          values[key] = Number(target.value);
          set();
        },
        onchange: ({ target }) => save(key, Number(target.value)),
      }),
      h("b", { "aria-hidden": true }, words(values[key])),
    );

  return () =>
    values && [
      h("h3", null, "The lights"),
      Object.keys(app.status.boards).map((board) =>
        slider(`${capital(board)} brightness`, `${board}.leds.brightness`, PERCENT),
      ),
      slider("Sleep after", "play.sleep_minutes", MINUTES),
      h(
        ".row",
        null,
        h("span", null, "Colours"),
        options("Colours", PALETTES, values["play.palette"], (name) => save("play.palette", name)),
      ),
      h("h3", null, "How long Luxantis shows its lights"),
      slider("The vortex", "luxantis.vortex_s", SECONDS),
      slider("Red flashes for its last", "luxantis.warning_s", { ...SECONDS, min: 0 }),
      slider("Red or blue alone", "luxantis.reveal_s", SECONDS),
      h("h3", null, "How long Lighthouse shows a disc"),
      slider("A computer's, or one with no move", "lighthouse.show_s", { ...SECONDS, max: 10 }),
      h("h3", null, "On this device"),
      toggle("Sound cues", "sound", app.choices.sound, () => cue("turn")),
      toggle("Read prompts aloud", "speech", app.choices.speech, () =>
        speak("I will tell you what to do."),
      ),
      app.choices.speech &&
        !ownVoice() &&
        h(
          "small",
          null,
          "This device has no English voice of its own. Add one in its speech settings.",
        ),
      toggle("Show the buttons during games", "keys", wantsKeys()),
    ];
}

function toggle(label, name, on, sample = () => {}) {
  const onchange = ({ target }) => {
    choose(name, target.checked);
    sample();
  };
  return h(
    "label.row",
    null,
    h("span", null, label),
    h("input", { type: "checkbox", role: "switch", checked: Boolean(on), onchange }),
  );
}

// A browser lists its voices some time after it is first asked.
window.speechSynthesis?.addEventListener("voiceschanged", () => app.sheet && set());
if (app.choices.speech) ownVoice();
