// A run's entries, a bounded stretch at a time.

import { button, h, segments, steady } from "./dom.js";
import { entryRow, markOf } from "./step.js";

const STRETCH = 100;

/** @type {Record<string, (entry: Entry) => unknown>} */
const FILTERS = {
  all: () => true,
  checks: ({ moment }) => moment.outcome,
  failures: ({ moment }) => markOf(moment).tone === "bad",
  findings: ({ remarked }) => remarked.some(({ remark }) => remark?.findings.length),
};

/** @type {(entries: Entry[], setting: Setting, startsAtEnd: boolean) => { node: HTMLElement, draw: () => void, go: (entry: Entry) => void, move: (by: number) => void }} */
export function timeline(entries, setting, startsAtEnd) {
  let filter = "all";
  let start = startsAtEnd ? Math.max(0, entries.length - STRETCH) : 0;
  /** At the end of the run, the stretch grows with it. */
  let follows = start + STRETCH >= entries.length;
  const [top, list, bottom] = [h("header", "spread"), h("ol", "timeline"), h("div")];
  const [drawTop, drawList, drawBottom] = [top, list, bottom].map(steady);
  const listed = () => entries.filter(FILTERS[filter]);

  /** @param {number} place */
  function turnTo(place) {
    const { length } = listed();
    start = Math.max(0, Math.min(place, length - STRETCH));
    follows = start + STRETCH >= length;
    draw();
  }

  /** @type {(label: string, to: () => number) => HTMLElement} */
  const turner = (label, to) =>
    button(label, () => {
      turnTo(to());
      node.scrollIntoView();
      list.querySelector("summary")?.focus({ preventScroll: true });
    });

  /** @param {string} key */
  function choose(key) {
    filter = key;
    turnTo(0);
  }

  let filterings = 0;
  function draw() {
    const all = listed();
    if (follows && all.length - start > 2 * STRETCH) start = all.length - STRETCH;
    const shown = all.slice(start, follows ? undefined : start + STRETCH);
    const later = all.length - start - shown.length;
    const labels = { all: "All", checks: "Checks", failures: "Failures", findings: "Findings" };
    const pager = (/** @type {string} */ words, /** @type {Child} */ buttons) =>
      h("li", "pager", h("span", "muted", words), buttons);
    drawTop((piece) => [
      piece("title", () => h("h2", "label", "Timeline")),
      piece(filterings, () => segments("Show", labels, filter, choose)),
    ]);
    drawList((piece) => [
      start > 0 &&
        piece(["earlier", start], () =>
          pager(`${start.toLocaleString("en")} earlier`, [
            turner("First", () => 0),
            turner("Earlier", () => start - STRETCH),
          ]),
        ),
      shown.map((entry) => piece([entry.id, entry.moment.id], () => entryRow(entry, setting))),
      later > 0 &&
        piece(["later", later], () =>
          pager(`${later.toLocaleString("en")} later`, [
            turner("Later", () => start + STRETCH),
            turner("Last", () => Infinity),
          ]),
        ),
    ]);
    const none =
      filter === "all"
        ? "No step is on record. The store keeps them for a limited time."
        : `This run has no ${filter}.`;
    drawBottom(() => all.length === 0 && h("p", "muted", none));
  }

  /** @param {Entry} entry */
  function go(entry) {
    if (!FILTERS[filter](entry)) [filter, filterings] = ["all", filterings + 1];
    turnTo(listed().indexOf(entry) - STRETCH / 4);
    const row = list.querySelector(`[data-id="${entry.id}"]`);
    row?.scrollIntoView({ block: "center" });
    row?.querySelector("summary")?.focus({ preventScroll: true });
    row?.animate({ backgroundColor: [getComputedStyle(list).outlineColor, "transparent"] }, 1600);
  }

  /** @param {number} by */
  function move(by) {
    const lines = [...list.querySelectorAll("summary")];
    const now = lines.findIndex((line) => line.closest("li")?.contains(document.activeElement));
    lines[Math.max(0, now + by)]?.focus();
  }

  const node = h("section", "card", top, list, bottom);
  return { node, draw, go, move };
}
