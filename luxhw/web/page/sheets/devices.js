// The devices that may play from the home network.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { button } from "../games/parts.js";
import { when } from "./past.js";
import { attempt } from "./sheet.js";

const ABOUT = {
  loopback:
    'Only this machine can open the page. To let tablets in, set network = "home" under [web] in the config, and restart luxhw.',
  home: "To add a device, open this page on it, and choose Pair in the board's menu.",
};

export function devices() {
  let known = null;
  const load = (path, method) => attempt(async () => (known = await ask(path, undefined, method)));
  load("devices");
  const line = ({ id, name, paired_at: pairedAt }) =>
    h(
      "li.row.panel",
      { key: id },
      h(
        "span",
        null,
        h("b", null, name, id === known.you && " (this one)"),
        h("small", null, `Paired ${when(pairedAt)}`),
      ),
      button("Remove", () => load(`devices/${id}`, "DELETE")),
    );
  return () =>
    known && [h("p", null, ABOUT[known.network]), h("ul.stack", null, known.devices.map(line))];
}
