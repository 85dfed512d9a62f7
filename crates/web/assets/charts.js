// How a run went: its steps, feeling, grip and leading factors on one axis. A long run is drawn in a
// bounded number of columns, each for several steps.

import { fill, h, svg } from "./dom.js";
import { markOf, stepLabel } from "./step.js";
import { decimal, glossary, signed, termName } from "./words.js";

const MOST_COLUMNS = 200;
const MOST_FACTORS = 6;
const SHADES = 8;
/** Of the steps in one column, the one to show. */
const TONES = ["plain", "edit", "good", "warn", "bad"];

/**
 * @typedef {object} Column
 * @property {Entry[]} entries
 * @property {number} ease What their good feelings add to the mean.
 * @property {number} strain What their bad ones take from it.
 * @property {number} grip The highest among them.
 * @property {Map<string, number>} levels Likewise.
 */

/** @type {(entries: Entry[]) => Column[]} */
function columnsOf(entries) {
  const steps = entries.filter((entry) => entry.moment.tool || entry.remarked.some((it) => it.remark?.findings.length));
  const width = Math.ceil(steps.length / MOST_COLUMNS);
  /** @type {NonNullable<Moment["mind"]>} */
  let latest = { grip: 0, leading: [] };
  return Array.from({ length: width && Math.ceil(steps.length / width) }, (_, place) => {
    /** @type {Column} */
    const column = {
      entries: steps.slice(place * width, (place + 1) * width),
      ease: 0,
      strain: 0,
      grip: 0,
      levels: new Map(),
    };
    for (const { moment } of column.entries) {
      latest = moment.mind ?? latest;
      const feeling = moment.feeling ?? 0;
      column[feeling < 0 ? "strain" : "ease"] += feeling / column.entries.length;
      column.grip = Math.max(column.grip, latest.grip);
      for (const [id, level] of latest.leading) column.levels.set(id, Math.max(level, column.levels.get(id) ?? 0));
    }
    return column;
  });
}

/** @type {(columns: Column[], ...shapes: Child[]) => SVGElement} */
function plot(columns, ...shapes) {
  return svg("svg", { viewBox: `0 0 ${columns.length} 1`, preserveAspectRatio: "none", "aria-hidden": "true" }, shapes);
}

/**
 * One shape of a bar in each column that `span` gives a top and a height for.
 * @type {(columns: Column[], look: Attributes, span: (column: Column) => false | number[]) => SVGElement}
 */
function bars(columns, look, span) {
  const gap = columns.length > 120 ? 0 : Math.min(0.2, columns.length / 300);
  const bar = (/** @type {Column} */ column, /** @type {number} */ place) => {
    const [top, height] = span(column) || [];
    return height ? `M${place + gap / 2} ${top}h${1 - gap}v${height}h${gap - 1}z` : "";
  };
  return svg("path", { ...look, d: columns.map(bar).join("") });
}

/** @param {Column} column */
const toneOf = (column) => TONES[Math.max(...column.entries.map((entry) => TONES.indexOf(markOf(entry.moment).tone)))];

/** @param {Entry} entry */
const wasAddressed = (entry) => entry.remarked.some(({ remark }) => remark?.message && remark.findings.length > 0);

/** @param {Column[]} columns */
function stepsPlot(columns) {
  const steps = TONES.map((tone) =>
    bars(columns, { class: tone }, (column) => toneOf(column) === tone && [0.36, 0.64]),
  );
  return plot(
    columns,
    steps,
    bars(columns, { class: "spoke" }, (column) => column.entries.some(wasAddressed) && [0, 0.22]),
  );
}

/** @param {Column[]} columns */
function feelingPlot(columns) {
  // Few results land near the ends of the scale, so the strongest of the run fills it.
  const span = 2 * Math.max(0.25, ...columns.flatMap(({ ease, strain }) => [ease, -strain]));
  const good = bars(columns, { class: "good soft" }, ({ ease }) => [0.5, -ease / span]);
  const bad = bars(columns, { class: "bad soft" }, ({ strain }) => [0.5, -strain / span]);
  return plot(columns, good, bad, svg("path", { class: "axis", d: `M0 .5H${columns.length}` }));
}

/** @param {Column[]} columns */
function gripPlot(columns) {
  const line = columns.map(({ grip }, place) => `${place ? "L" : "M"}${place} ${1 - grip}h1`).join("");
  return plot(columns, svg("path", { class: "area", d: `${line}V1H0z` }), svg("path", { class: "line", d: line }));
}

/** @type {(columns: Column[], id: string) => SVGElement} */
function factorPlot(columns, id) {
  const tone = glossary.terms[id]?.troubles ? "troubling" : "steadying";
  const shade = (/** @type {unknown} */ _, /** @type {number} */ depth) =>
    bars(
      columns,
      { class: tone, opacity: (depth + 1) / SHADES },
      ({ levels }) => Math.ceil((levels.get(id) ?? 0) * SHADES) === depth + 1 && [0, 1],
    );
  return plot(
    columns,
    bars(columns, { class: "ground" }, () => [0, 1]),
    Array.from({ length: SHADES }, shade),
  );
}

/**
 * Those that led most often or rose highest. Half the rows are kept for troubles, which are brief.
 * @param {Column[]} columns
 */
function leadingFactors(columns) {
  /** @type {Map<string, number>} */
  const weights = new Map();
  for (const [id, level] of columns.flatMap((column) => [...column.levels]))
    weights.set(id, (weights.get(id) ?? 0) + level * level);
  const ranked = [...weights].sort((a, b) => b[1] - a[1]).map(([id]) => id);
  const troubles = (/** @type {string} */ id) => Number(glossary.terms[id]?.troubles);
  const kept = new Set([...ranked.filter(troubles).slice(0, MOST_FACTORS / 2), ...ranked]);
  return [...kept].slice(0, MOST_FACTORS).sort((a, b) => troubles(b) - troubles(a));
}

/** @type {(entries: Entry[], go: (entry: Entry) => void) => HTMLElement | undefined} */
export function charts(entries, go) {
  const columns = columnsOf(entries);
  if (columns.length < 2) return undefined;
  const explained = (/** @type {string} */ name, /** @type {string} */ title) =>
    h("span", { class: "term", title }, name);
  /** @type {[string, Child, SVGElement, (column: Column) => string][]} */
  const rows = [
    ["steps", "Steps", stepsPlot(columns), () => ""],
    [
      "feeling",
      explained("Feeling", "How each result landed, given what was expected: from −1 to 1"),
      feelingPlot(columns),
      (it) => signed(Math.round((it.ease + it.strain) * 100) / 100),
    ],
    [
      "grip",
      explained("Grip", "How tightly the run holds to its own view: from 0 to 1"),
      gripPlot(columns),
      (it) => decimal(it.grip),
    ],
  ];
  for (const id of leadingFactors(columns)) {
    rows.push([
      "factor",
      termName(id),
      factorPlot(columns, id),
      ({ levels }) => (levels.has(id) ? decimal(levels.get(id) ?? 0) : ""),
    ]);
  }
  const values = rows.map(() => h("span", "number"));
  const caption = h("p", "caption");
  let at = 0;
  /** @param {number} place */
  function point(place) {
    at = Math.max(0, Math.min(columns.length - 1, place));
    const [first, last] = [columns[at].entries[0].moment, columns[at].entries.at(-1)?.moment];
    const words =
      first === last ? (first.tool ? `Step ${first.step}` : "At the stop") : `Steps ${first.step} to ${last?.step}`;
    fill(caption, h("strong", {}, words), first === last && first.tool && h("code", {}, stepLabel(first)));
    for (const [row, value] of values.entries()) fill(value, rows[row][3](columns[at]));
    cursor.style.setProperty("--at", String(at));
    cursor.setAttribute("aria-valuenow", String(at));
    cursor.setAttribute("aria-valuetext", `${words}: feeling ${values[1].textContent}, grip ${values[2].textContent}`);
  }
  const open = () => go(columns[at].entries.find(wasAddressed) ?? columns[at].entries[0]);
  const follow = (/** @type {MouseEvent} */ event) =>
    point(Math.floor((event.offsetX / cursor.clientWidth) * columns.length));
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: columns.length }[event.key];
    if (to !== undefined) point(to);
    else if (event.key === "Enter") open();
    else return;
    event.preventDefault();
  }
  /** @type {HTMLElement} */
  const cursor = h("div", {
    class: "cursor",
    role: "slider",
    tabindex: 0,
    "aria-label": "A step of the run. Enter goes to it",
    "aria-valuemin": 0,
    "aria-valuemax": columns.length - 1,
    "--columns": columns.length,
    onpointermove: follow,
    onpointerdown: follow,
    onclick: open,
    onkeydown,
  });
  point(columns.length - 1);
  const key = Object.entries({ good: "passed", bad: "failed", edit: "edit", spoke: "sakshi spoke" });
  return h(
    "section",
    "card",
    h(
      "header",
      "spread",
      h("h2", "label", "How it went"),
      h(
        "p",
        "key",
        key.map(([tone, words]) => h("span", tone, words)),
      ),
    ),
    h(
      "div",
      "chart",
      rows.map(([look, name, shape], row) =>
        h("div", `chart-row ${look}`, h("span", "name", name), shape, values[row]),
      ),
      cursor,
    ),
    caption,
  );
}
