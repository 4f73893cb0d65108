// Choosing a game, and who plays it.

import { ask } from "../api.js";
import { app, set } from "../app.js";
import { art, capital, h, range } from "../dom.js";
import { companionOf } from "../games/index.js";
import { button } from "../games/parts.js";
import { connect, loadModes } from "../link.js";
import { openPast } from "./past.js";
import { attempt, openSheet, options } from "./sheet.js";

const PLAYERS = { human: "Person", ordinary: "Computer", strong: "Clever" };
const MAX_NAME_LENGTH = 24;

function start(route, { board, mode }, seating) {
  return attempt(async () => {
    await ask(`boards/${board}/${route}`, { mode, ...seating });
    if (board !== app.board) connect(board);
    set({ sheet: null, review: null, notice: "" });
    scrollTo(0, 0);
  });
}

export const resume = (mode) => start("resume", mode);

/** With a mode's id, straight to its seats. */
export async function openGames(id) {
  if (!id)
    openSheet(() => ({ title: "Games", body: [gameTiles(), button("Finished games", openPast)] }));
  await loadModes();
  const mode = app.modes.find((offer) => offer.mode === id);
  if (mode) openSeats(mode);
}

export function gameTiles() {
  const here = (mode) => mode.board === app.board;
  return h(".tiles", null, [...app.modes].sort((a, b) => here(b) - here(a)).map(tile));
}

function tile(mode) {
  const { cover, blurb } = companionOf(mode.mode);
  const { players, misfit } = mode;
  return h(
    "button.tile",
    {
      key: mode.mode,
      "data-mode": mode.mode,
      "aria-disabled": Boolean(misfit),
      onclick: !misfit && (() => (players.length ? openGames(mode.mode) : resume(mode))),
    },
    h(
      "span.cover",
      null,
      cover.map((name) => art(name)),
    ),
    h(
      "span.about",
      null,
      h("b", null, mode.title),
      h("small", null, misfit ?? blurb),
      players.length > 0 &&
        h(
          "em",
          null,
          `${players[0]} to ${players.at(-1)} players`,
          mode.unfinished && " · game in progress",
        ),
    ),
  );
}

function openSeats(mode) {
  const { last } = mode;
  const form = {
    count: last.players.length || Math.max(2, mode.players[0]),
    players: mode.seats.map((_, index) => last.players[index] ?? "human"),
    names: mode.seats.map((_, index) => last.names[index] ?? ""),
    difficulty: last.difficulty,
  };
  const change = (holder, key, value) => {
    holder[key] = value;
    set();
  };
  const begin = (event) => {
    event.preventDefault();
    const [players, names] = [form.players, form.names].map((all) => all.slice(0, form.count));
    start("begin", mode, { players, names, difficulty: form.difficulty });
  };
  const seat = (index) => {
    const { name, colour } = mode.seats[index];
    return h(
      ".row.seat",
      { vars: { seat: `#${colour}` } },
      h("input", {
        "aria-label": `${name}'s name`,
        placeholder: name,
        maxlength: MAX_NAME_LENGTH,
        autocomplete: "off",
        value: form.names[index],
        oninput: ({ target }) => change(form.names, index, target.value),
      }),
      options(`Who plays ${name}`, PLAYERS, form.players[index], (kind) =>
        change(form.players, index, kind),
      ),
    );
  };
  const row = (label, values, key, parse) =>
    h(
      ".row",
      null,
      h("span", null, label),
      options(
        label,
        Object.fromEntries(values.map((value) => [value, capital(`${value}`)])),
        form[key],
        (value) => change(form, key, parse(value)),
      ),
    );
  openSheet(() => ({
    title: mode.title,
    body: h(
      "form.stack",
      { onsubmit: begin },
      mode.unfinished &&
        h(
          ".row.panel",
          null,
          h("span", null, "A game is in progress. A new one ends it."),
          button("Go on with it", () => resume(mode), { primary: true }),
        ),
      row("Players", mode.players, "count", Number),
      range(form.count).map(seat),
      mode.difficulties.length > 1 && row("Difficulty", mode.difficulties, "difficulty", String),
      h("button", { is: { primary: !mode.unfinished } }, "Start a new game"),
    ),
  }));
}
