// Each mode's companion. All take a table: the play's view, with `size`, `may`, `act` and `press`.
//
//   cover, blurb   for the list of games        rules     [heading, ...paragraphs] each
//   overlay        drawn over the lights        hints     [keys, what they do now] each
//   actions        the buttons for this moment  side      the companion itself
//   picture        lights for a past step       isScene   whether the lights have left the map

import { h } from "../dom.js";
import classic from "./classic.js";
import lightbringer from "./lightbringer.js";
import lighthouse from "./lighthouse.js";
import luxantis from "./luxantis.js";
import { button, seatList } from "./parts.js";

export const COMPANIONS = { classic, luxantis, lighthouse, lightbringer };

// A new game is playable here before it has a companion of its own.
const PLAIN = {
  cover: ["card-nova"],
  blurb: "",
  overlay: () => null,
  hints: () => [],
  actions: (table) =>
    table.can_act && table.state.legal.map((action) => button(action, () => table.act(action))),
  side: (table) => h(".panel", null, seatList(table)),
};

export const companionOf = (mode) => ({ ...PLAIN, ...COMPANIONS[mode] });
