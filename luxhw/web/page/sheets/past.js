// The finished games, to step through or to keep.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { button } from "../games/parts.js";
import { openReview } from "../review.js";
import { attempt, openSheet } from "./sheet.js";

export const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function line(game) {
  const names = game.seats.map((seat) => seat.name).join(", ");
  return h(
    "li.row.panel",
    { key: game.id },
    h(
      "span",
      null,
      h("b", null, game.title),
      h("small", null, names),
      h("small", null, when(game.saved_at)),
    ),
    button("Step through", () => attempt(() => openReview(game)), { primary: true }),
    h("a.button", { href: `/api/games/${game.id}/record`, download: "" }, "Download"),
  );
}

export function openPast() {
  let games = null;
  const none = h("p", null, "Play a game to its end, and you can look through it here.");
  openSheet(() => ({
    title: "Finished games",
    body: games && (games.length ? h("ul.stack", null, games.map(line)) : none),
  }));
  attempt(async () => ({ games } = await ask("games")));
}
