// The matrix. A frame goes into two canvases of one pixel a light: the style sheet cuts one into
// lamps, and lets the other spread into their glow.

import { h } from "./dom.js";

const UNLIT = [24, 22, 44];
let live = null;
let watcher = () => {};

export const liveFrame = () => live;

export function onFrame(job) {
  watcher = job;
}

export function showFrame(frame) {
  live = frame;
  watcher();
}

export function matrix({ width, height }, label, overlay) {
  return h(
    ".matrix",
    { vars: { w: width, h: height }, role: "group", "aria-label": label },
    h(
      ".field",
      null,
      h("canvas.lamps", { width, height, "aria-hidden": true }),
      h("canvas.glow", { width, height, "aria-hidden": true }),
      overlay,
    ),
  );
}

/** `frame` has three bytes a light. */
export function paint(frame) {
  for (const canvas of document.querySelectorAll(".matrix canvas")) {
    const image = new ImageData(canvas.width, canvas.height);
    const floor = canvas.matches(".lamps") ? UNLIT : [0, 0, 0];
    const fits = frame?.length === canvas.width * canvas.height * 3;
    for (let light = 0; light < canvas.width * canvas.height; light++) {
      const colour = fits ? frame.subarray(light * 3, light * 3 + 3) : [0];
      image.data.set(colour.some(Boolean) ? colour : floor, light * 4);
      image.data[light * 4 + 3] = 255;
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
  }
}

/** A frame made here, for a game that is not on the board. `colourAt` gives "rrggbb" or nothing. */
export function picture(width, height, colourAt) {
  const frame = new Uint8Array(width * height * 3);
  for (let light = 0; light < width * height; light++) {
    const colour = colourAt(light % width, Math.floor(light / width));
    if (colour) frame.set(channels(colour), light * 3);
  }
  return { width, height, frame };
}

const channels = (colour) => colour.match(/../g).map((pair) => parseInt(pair, 16));

export const dim = (colour, level) =>
  channels(colour)
    .map((channel) => Math.round(channel * level).toString(16).padStart(2, "0"))
    .join("");
