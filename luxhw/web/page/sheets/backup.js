// Downloads a backup, and restores one.

import { download, request } from "../api.js";
import { app, set } from "../app.js";
import { h } from "../dom.js";
import { button } from "../games/parts.js";
import { Watched } from "../watched.js";
import { say, sayCount } from "../words.js";
import { when } from "./past.js";
import { attempt } from "./sheet.js";

/**
 * @typedef {{ made_at: number, games: number, remarks: string[], left_out: object, kept: string }} Summary
 * @typedef {{ file: Blob, summary: Summary }} Chosen A file that has passed its check.
 * @typedef {{ kept?: string, command?: string, restarting: boolean, failure?: string, max_bytes: number }} Last
 */

// A small Pi replays every game in the file.
const PATIENCE_MS = 120_000;
/** @type {{ status: any }} */
const page = app;

/** @param {string} path @param {Blob} body @returns {Promise<Summary>} */
const upload = async (path, body) =>
  (await request(path, { method: "POST", body }, PATIENCE_MS)).json();

/** @param {Summary} summary */
function remarks({ remarks, left_out }) {
  const settings = Object.entries(left_out).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return [
    remarks.map((remark) => h("p", null, remark)),
    settings.length > 0 && [
      h("p", null, say("These settings are left out, because they need root:")),
      h("code", null, settings.join("\n")),
    ],
  ];
}

export function backup() {
  /** @type {Watched<Last>} */
  const watched = new Watched("restore/last");
  /** @type {Chosen | null} */
  let chosen = null;
  /** @type {Summary | null} */
  let restored = null;
  let busy = false;

  /** While one job is under way, a second tap is a slip. @param {() => Promise<unknown>} job */
  async function run(job) {
    if (busy) return;
    busy = true;
    set();
    await attempt(job);
    busy = false;
    set();
  }

  /** @param {Event & { target: HTMLInputElement }} event */
  function onchange({ target }) {
    const file = target.files?.[0];
    target.value = ""; // or choosing the same file again would be no change
    if (!file) return;
    run(async () => {
      restored = null;
      const limit = watched.value?.max_bytes ?? Infinity;
      if (file.size > limit)
        throw new Error(
          say("This file holds more than a backup may ({limit} MB). Check that it is the right file.", {
            limit: limit >> 20,
          }),
        );
      chosen = { file, summary: await upload("restore/check", file) };
    });
  }

  /** @param {Blob} file */
  async function restore(file) {
    restored = await upload("restore", file);
    await watched.refresh(); // it may still tell of an earlier failure
    chosen = null;
  }

  function cancel() {
    chosen = null;
    set();
  }

  /** @param {Chosen} chosen */
  const question = ({ file, summary }) =>
    h(
      ".backup.panel.stack",
      { key: "question" },
      h("h3", null, say("Restore the backup of {date}?", { date: when(summary.made_at) })),
      h("p", null, sayCount("It holds one game.", "It holds {count} games.", summary.games)),
      h("p", null, say("It replaces the settings and games here, which are kept as a backup too. Paired devices and the PIN stay.")),
      remarks(summary),
      h(
        ".answers",
        null,
        button(say("Cancel"), cancel, { primary: true, off: busy }),
        button(say("Restore it"), () => run(() => restore(file)), { off: busy }),
      ),
    );

  /** @param {Last} last */
  function outcome(last) {
    if (last.failure && !last.restarting) return h("p.trouble", { role: "alert" }, last.failure);
    if (restored && last.kept !== restored.kept) return h("p.outcome", { role: "status" }, say("Restoring…"));
    return [
      restored && [h("p.outcome", { role: "status" }, say("The backup is restored.")), remarks(restored)],
      last.command && [
        h("p", null, say("For the settings that need root, run this on the Pi. It restores the games again too, so do it before you play on.")),
        h("code", null, last.command),
      ],
      last.kept && [
        h("small", null, say("What the last restore replaced is kept in {file}.", { file: last.kept })),
        button(say("Download what was replaced"), () => run(() => download("backup/replaced", {}, PATIENCE_MS))),
      ],
    ];
  }

  const choose = () => document.getElementById("backup-file")?.click();

  /** @param {Last} last */
  const describe = (last) =>
    chosen
      ? question(chosen)
      : [
          h(
            ".backup.panel.stack",
            null,
            h("p", null, say("One file holds the settings, maps, games and names. Keep it from the players: unfinished games hold secrets.")),
            !page.status?.pin && h("small", null, say("No PIN is set, so any paired device can fetch it.")),
            button(say("Download a backup"), () => run(() => download("backup", {}, PATIENCE_MS)), { primary: true }),
          ),
          h(
            ".backup.panel.stack",
            null,
            button(say("Restore from a file"), choose, { off: busy }),
            outcome(last),
          ),
        ];
  // A phone hides the page behind its file chooser, which locks it. The field must outlast that.
  const forAll = () => h("input", { id: "backup-file", type: "file", hidden: true, onchange });
  return { watched, describe, forAll };
}
