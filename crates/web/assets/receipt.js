// What a run changed, and what has been shown since.

import { card, h, pill, prose } from "./dom.js";
import { shortPath } from "./words.js";

/** @type {Record<string, string[]>} */
const OUTCOMES = {
  pass: ["good", "✓"],
  fail: ["bad", "✕"],
  missing: ["warn", "?"],
  unknown: ["warn", "?"],
};

/** @param {Receipt} receipt */
export function receiptCard({ changed, checks, results, unshown, weakened, all_clear }) {
  const lines = checks.map(({ command, outcome, after_last_change: isFresh, failing }, place) => {
    const [tone, mark] = OUTCOMES[outcome];
    const result = [
      results[place],
      !isFresh && ", before the last change",
      failing.length > 0 && `: ${failing.join(", ")}`,
    ];
    return h(
      "p",
      "check",
      h("span", `mark ${isFresh || outcome !== "pass" ? tone : "plain"}`, mark),
      h("span", {}, h("code", {}, command), h("small", {}, result)),
    );
  });
  const sentences = (/** @type {string[]} */ all) => all.map((it) => h("p", "warn-text", prose(it)));
  const part = (/** @type {string} */ name, /** @type {Child} */ body) => [h("dt", {}, name), h("dd", {}, body)];
  const isShown = checks.some((check) => check.outcome === "pass" && check.after_last_change);
  const isLacking = unshown.length > 0 || weakened.length > 0;
  return card(
    ["Receipt", isLacking ? pill("warn", "Not shown to work") : isShown && pill("good", "Checked")],
    h(
      "dl",
      "receipt",
      part(
        "Changed",
        changed.length > 0
          ? h(
              "p",
              "files",
              changed.map((file) => h("code", { title: file }, shortPath(file))),
            )
          : "Nothing",
      ),
      part("Checks", lines.length > 0 ? lines : "None"),
      weakened.length > 0 && part("Weakened", sentences(weakened)),
      part("Left to show", unshown.length > 0 ? sentences(unshown) : all_clear),
    ),
  );
}
