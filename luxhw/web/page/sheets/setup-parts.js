// What the steps of the set-up share.

import { set } from "../app.js";
import { h } from "../dom.js";
import { Watched } from "../watched.js";
import { say } from "../words.js";
import { attempt } from "./sheet.js";

/**
 * @typedef {object} Way Out of a step.
 * @property {(found?: string) => unknown} next `found` is told at the top of the next step.
 * @property {() => unknown} back
 * @property {(board: string) => unknown} past To the first step that is not about this board.
 *
 * @typedef {object} Step
 * @property {string} id
 * @property {string} title
 * @property {(way: Way) => () => unknown} begin Gives the function that describes the step.
 *
 * @typedef {[label: string, job: false | (() => unknown)] | false} Answer With no job, it is off.
 */

/** @type {Watched<any>} */
export const state = new Watched("setup");
let busy = false;

/**
 * Sends one request at a time, and shows its failure.
 * @param {string} route @param {object} body @param {() => unknown} [then]
 */
export async function act(route, body, then) {
  if (busy) return;
  busy = true;
  set();
  await attempt(async () => {
    await state.write(`setup/${route}`, body).finally(() => (busy = false));
    await then?.();
  });
}

/**
 * The foot of a step.
 * @param {(() => unknown) | null} back @param {Answer} [other] @param {Answer} [main]
 */
export function answers(back, other = false, main = false) {
  /** @param {string} selector @param {Answer} answer */
  const button = (selector, answer) =>
    answer && h(selector, { "aria-disabled": !answer[1], onclick: !busy && answer[1] }, answer[0]);
  return h(
    "footer",
    { "aria-busy": busy },
    button("button.quiet.back", back ? [say("Back"), back] : false),
    button(main ? "button" : "button.quiet", other),
    button("button.primary", main),
  );
}

/** What only root can do, for the steps whose ids end like this. @param {string} step */
export function rootNotes(step) {
  /** @type {{ step: string, why: string, command: string }[]} */
  const needs = state.value.needs_root;
  return needs
    .filter((need) => need.step.endsWith(step))
    .map(({ why, command }) =>
      h(".panel.stack.root", null, h("p", null, why), h("small", null, say("That needs root. On the Pi, run:")), h("code", null, command)),
    );
}
