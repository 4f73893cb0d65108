// How the boards are, and what the doctor finds.

import { ask } from "../api.js";
import { capital, h } from "../dom.js";
import { button } from "../games/parts.js";
import { attempt } from "./sheet.js";

const MARKS = { fault: "✕", warning: "!", ok: "✓" };
const LEVELS = Object.keys(MARKS);

const finding = ({ level, message, cure }) =>
  h(
    "li.finding",
    { "data-level": level },
    h("b", { role: "img", "aria-label": level }, MARKS[level]),
    h("span", null, message, cure && h("small", null, cure)),
  );

function link({ connected, fault }) {
  if (fault) return { level: "fault", message: fault };
  return connected
    ? { level: "ok", message: "Connected." }
    : { level: "warning", message: "Not plugged in." };
}

function power({ limiting, milliamps, max_milliamps: most }) {
  if (!limiting)
    return {
      level: "ok",
      message: `The lights draw about ${milliamps} of the ${most} mA allowed.`,
    };
  return {
    level: "warning",
    message: `The lights are dimmed to stay within ${most} mA.`,
    cure: "That is safe. Lower the brightness, or fit a stronger supply and raise max_milliamps.",
  };
}

function board([name, status]) {
  const fact = ([key, value]) => h("div", null, h("dt", null, key), h("dd", null, value));
  const faults = {
    level: "warning",
    message: `A game has gone wrong ${status.game_faults} time(s).`,
    cure: "The log says why: journalctl -u luxhw",
  };
  return h(
    ".panel.stack",
    null,
    h("h3", null, `${capital(name)} board, ${status.width}×${status.height}`),
    h(
      "ul.stack",
      null,
      finding(link(status)),
      finding(power(status)),
      status.game_faults > 0 && finding(faults),
    ),
    h("dl.facts", null, Object.entries(status.hardware).map(fact)),
  );
}

export function health() {
  let status = null;
  let findings = null;
  const check = () =>
    attempt(async () => {
      findings = null;
      status = await ask("status");
      attempt(async () => ({ findings } = await ask("health")));
    });
  check();
  const worstFirst = (a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);
  return () =>
    status && [
      status.warnings.length > 0 &&
        h(
          "ul.stack.panel",
          null,
          status.warnings.map((message) => finding({ level: "warning", message })),
        ),
      Object.entries(status.boards).map(board),
      h(
        ".panel.stack",
        null,
        h("h3", null, "The doctor's findings"),
        findings
          ? h("ul.stack", null, [...findings].sort(worstFirst).map(finding))
          : h("p", null, "Checking…"),
      ),
      h(".row", null, h("small", null, `luxhw ${status.version}`), button("Check again", check)),
    ];
}
