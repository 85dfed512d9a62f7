// The runs of a review, the most troubled first.

import { button, facts, h, heading, pill } from "./dom.js";
import { findingLine, runCard } from "./now.js";
import { href } from "./source.js";
import { counted } from "./words.js";

const RUNS_AT_ONCE = 40;

/** @param {Replayed} run */
const firstFinding = (run) => run.moments.find(({ remark }) => remark?.findings.length)?.remark;

/** @type {(run: Replayed, n: number) => HTMLElement} */
function replayedCard(run, n) {
  const found = firstFinding(run);
  const state = run.stuck_at !== null && pill("bad", `Stuck at step ${run.stuck_at}`);
  return runCard(run, run.moments, href("run", { n }), state, found && findingLine(found));
}

/** @type {(runs: Replayed[]) => View} */
export function reviewView(runs) {
  const sum = (/** @type {(run: Replayed) => number} */ of) => runs.reduce((total, run) => total + of(run), 0);
  const [messages, notices] = [sum((run) => run.messages), sum((run) => run.notices)];
  const toYou = notices > 0 ? ` and ${counted(notices, "notice")} to you` : "";
  const totals = facts(
    counted(
      sum((run) => run.steps),
      "step",
    ),
    `${runs.filter(firstFinding).length} with findings`,
    `${runs.filter((run) => run.stuck_at !== null).length} stuck`,
    `sakshi would have sent ${counted(messages, "message")} to agents${toYou}`,
  );
  let shown = 0;
  const more = h("p", "centred", button("Show more", showMore));
  function showMore() {
    more.before(...runs.slice(shown, shown + RUNS_AT_ONCE).map((run, place) => replayedCard(run, shown + place)));
    shown += RUNS_AT_ONCE;
    more.hidden = shown >= runs.length;
  }
  const title = `${counted(runs.length, "run")}, the most troubled first`;
  const node = h("div", "stack list", heading("A review", title, h("p", "lede", totals)), more);
  showMore();
  return { title: "A review", node };
}
