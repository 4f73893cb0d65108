// The grown-ups' corner.

import { h } from "../dom.js";
import { devices } from "./devices.js";
import { health } from "./health.js";
import { settings } from "./settings.js";
import { openSheet, tabs } from "./sheet.js";

// Each starts loading, and returns a function that describes what it has so far.
const PAGES = { settings, health, devices };
const NAMES = { settings: "Settings", health: "Health", devices: "Devices" };

export function openParents(page = "settings") {
  const describe = PAGES[page]();
  openSheet(() => ({
    title: "For parents",
    tabs: tabs("Pages", NAMES, page, openParents),
    body: h(".stack", { key: page }, describe()),
  }));
}
