// The parents' PIN, as this page knows it. It is only ever in memory, and is soon forgotten, since
// a child may pick the tablet up next.

import { request } from "./api.js";
import { app, set } from "./app.js";
import { h } from "./dom.js";
import { say } from "./words.js";

/** @typedef {SubmitEvent & { target: HTMLFormElement }} Submit */

export const PIN_HEADER = "Luxhw-Pin";
const IDLE_MS = 120_000;

/** @type {{ status: any, sheet: unknown }} */
const page = app;
let pin = "";
let trouble = "";
let checking = false;
let touchedAt = 0;
/** Each is told the PIN, or "" if nobody typed it. @type {((pin: string) => void)[]} */
const waiting = [];

export const knownPin = () => pin;
export const isLocked = () => Boolean(page.status?.pin) && !pin;
export const isAsking = () => waiting.length > 0;

/** @param {string} typed */
export function rememberPin(typed) {
  [pin, trouble, touchedAt] = [typed, "", Date.now()];
  for (const tell of waiting.splice(0)) tell(typed);
}

export const forgetPin = () => rememberPin("");

/** Gives up on the requests that wait for the PIN. */
export const stopAsking = () => rememberPin(pin);

/** Shows the form, over the open sheet if there is one. @returns {Promise<string>} */
export async function askForPin() {
  pin = "";
  const typed = new Promise((tell) => waiting.push(tell));
  const own = () => ({ title: say("For parents") });
  set({ sheet: page.sheet ?? own });
  const answer = await typed;
  if (page.sheet === own) set({ sheet: null });
  return answer;
}

/** No password field, which a browser would offer to fill in for the child. @param {string} name */
export const pinField = (name) =>
  h("input.pin", {
    name,
    inputmode: "numeric",
    autocomplete: "off",
    pattern: "[0-9]{4,12}",
    title: say("4 to 12 digits"),
    required: true,
  });

/** @param {Submit} event */
async function unlock(event) {
  event.preventDefault();
  if (checking) return;
  const typed = String(new FormData(event.target).get("pin"));
  [checking, trouble] = [true, ""];
  set();
  try {
    await request("pin/check", { method: "POST", headers: { [PIN_HEADER]: typed } });
    if (page.sheet) rememberPin(typed);
  } catch (failure) {
    trouble = /** @type {Error} */ (failure).message;
  }
  event.target.reset();
  checking = false;
  set();
}

const resetCommand = () =>
  /** @type {any} */ (app).status?.demo ? "luxhw reset-pin --state-dir ~/.local/state/luxhw/demo" : "sudo luxhw reset-pin";

/** @param {() => void} then Called after each try. */
export const pinForm = (then) =>
  h(
    "form.unlock.panel.stack.for-all",
    { onsubmit: (/** @type {Submit} */ event) => unlock(event).then(then) },
    h("label.stack", null, say("Type the parents' PIN"), pinField("pin")),
    h("p.trouble", { role: "alert" }, trouble),
    h("button.primary", null, checking ? say("Checking…") : say("Unlock")),
    h("small", null, say("Forgotten? Run this on the Pi:"), h("code", null, resetCommand())),
  );

function lock() {
  if (!pin) return;
  forgetPin();
  set();
}

for (const type of ["pointerdown", "keydown"])
  addEventListener(type, () => (touchedAt = Date.now()), true);
// By the date, as a timer stands still while the tablet sleeps.
setInterval(() => Math.abs(Date.now() - touchedAt) > IDLE_MS && lock(), 1000);
document.addEventListener("visibilitychange", lock);
