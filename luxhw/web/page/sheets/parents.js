// The grown-ups' corner.

import { h } from "../dom.js";
import { isLocked } from "../pin.js";
import { say } from "../words.js";
import { backup } from "./backup.js";
import { devices } from "./devices.js";
import { health } from "./health.js";
import { limits } from "./limits.js";
import { pin } from "./pin.js";
import { settings } from "./settings.js";
import { setup } from "./setup.js";
import { openSheet, tabs } from "./sheet.js";
import { wifi } from "./wifi.js";

// Each returns what it watches, and a function that describes what it has so far. It may add
// `forAll`, which describes what needs no PIN.
const PAGES = {
  settings: [say("Settings"), settings],
  limits: [say("Time"), limits],
  devices: [say("Devices"), devices],
  wifi: [say("Wi-Fi"), wifi],
  pin: [say("PIN"), pin],
  setup: [say("Set-up"), setup],
  backup: [say("Backup"), backup],
  health: [say("Health"), health],
};
const NAMES = Object.fromEntries(Object.entries(PAGES).map(([page, [name]]) => [page, name]));

export function openParents(page = "settings") {
  const { watched, describe, forAll } = PAGES[page][1](() => openParents(page));
  // Health changes nothing, and the warnings lead to it.
  const locked = () => page !== "health" && isLocked();
  openSheet(
    () => ({
      title: say("For parents"),
      pages: tabs(say("Pages"), NAMES, page, openParents, { pages: true, "for-all": true }),
      locked: locked(),
      trouble: !locked() && watched.error,
      body: [
        h(".stack", { key: page }, watched.value && describe(watched.value)),
        forAll && h(".stack.for-all", null, forAll()),
      ],
    }),
    () => locked() || watched.refresh(),
  );
}
