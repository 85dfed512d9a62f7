// What a run changed, and what has been shown since.

import { card, h, pill, prose } from "./dom.js";
import { capital, shortPath } from "./words.js";

/** @type {Record<string, string[]>} */
const TONES = {
  good: ["good", "✓"],
  stale: ["plain", "✓"],
  bad: ["bad", "✕"],
  unknown: ["warn", "?"],
};

/** @param {WordedCheck} check */
function checkLine({ command, result, tone, failing }) {
  const [style, mark] = TONES[tone];
  const words = [result, failing.length > 0 && `: ${failing.join(", ")}`];
  return h(
    "p",
    "check",
    h("span", `mark ${style}`, mark),
    h("span", {}, h("code", {}, command), h("small", {}, words)),
  );
}

/** @param {ReceiptSection} section */
function sectionBody({ files, checks, warnings, commit, nothing }) {
  if (commit) return h("code", {}, commit);
  const paths = files?.map((file) => h("code", { title: file }, shortPath(file)));
  if (paths) return h("p", "files", paths);
  return checks?.map(checkLine) ?? warnings?.map((it) => h("p", "warn-text", prose(it))) ?? capital(nothing ?? "");
}

/**
 * `changes` is the address of the run's diff, if it has one.
 * @type {(receipt: Receipt, changes: string | null) => HTMLElement}
 */
export function receiptCard({ outcome, shown, sections }, changes) {
  const parts = sections.map((section) => [h("dt", {}, section.title), h("dd", {}, sectionBody(section))]);
  return card(
    ["Receipt", shown ? outcome === "verified" && pill("good", "Checked") : pill("warn", "Not shown to work")],
    h("dl", "receipt", parts),
    changes && h("p", {}, h("a", { href: changes }, "Changes and undo")),
  );
}
