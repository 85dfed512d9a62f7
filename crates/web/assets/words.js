// Plain words for names, numbers and times.

import { h } from "./dom.js";

/** @type {{ terms: Record<string, Term>, feelings: Record<string, Term>, findings: FindingKind[] }} */
export const glossary = JSON.parse(document.getElementById("glossary")?.textContent ?? "");

const FINDINGS = new Map(glossary.findings.map((kind) => [kind.name, kind]));

const MOVES = new Map([
  ["let-be", "Let it be"],
  ["recall-lesson", "Recall a lesson"],
  ["change-approach", "Change approach"],
  ["examine-assumption", "Examine an assumption"],
  ["verify", "Verify"],
  ["refuse", "Refuse"],
  ["hold-back", "Hold it back"],
  ["report-truthfully", "Report truthfully"],
  ["finish", "Finish"],
  ["ask-person", "Ask the person"],
]);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} kind */
export const findingName = (kind) => FINDINGS.get(kind)?.title ?? kind;

/** Whether a mute of this kind lets calls run. @param {string} kind */
export const holdsCalls = (kind) => Boolean(FINDINGS.get(kind)?.held_calls);

/** @param {string} name */
export const moveName = (name) => MOVES.get(name) ?? name;

/** @type {(count: number, noun: string, plural?: string) => string} */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** @param {number} number */
export function decimal(number) {
  const size = Math.abs(number);
  const digits = size === 0 || (size >= 0.005 && size < 10_000) ? size.toFixed(2) : size.toExponential(1);
  return number < 0 ? `−${digits}` : digits;
}

/** @param {number} number */
export const signed = (number) => (number > 0 ? `+${decimal(number)}` : decimal(number));

/** @param {string} path */
export const lastName = (path) => path.split(/[/\\]/).findLast(Boolean) ?? path;

/**
 * A long path by its end, which is what tells it from others.
 * @param {string} path
 */
export const shortPath = (path) => (path.length > 48 ? path.replace(/^.+?((?:[/\\][^/\\]+){3})$/, "…$1") : path);

/**
 * Running text without the marks of Markdown that mean nothing on one line.
 * @param {string} text
 */
export const unmarked = (text) =>
  text.replace(/(^|\s)#{1,6} |```\w*/g, "$1").replace(/(?<!\S)\*\*(?=\w|`)([^*]+)\*\*/g, "$1");

/** @param {string} name */
export const shortName = (name) => (name.length > 24 ? `${name.slice(0, 13)}…` : name);

/** @param {number} seconds */
export function lasting(seconds) {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** @param {string} at */
export function ago(at) {
  const seconds = (Date.now() - Date.parse(at)) / 1000;
  return seconds < 60 ? "just now" : `${lasting(seconds)} ago`;
}

/** @param {string} at */
export const dated = (at) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * A time that the page keeps current.
 * @param {string} at
 */
export const since = (at) => h("time", { datetime: at, title: dated(at) }, ago(at));

/**
 * A factor or a grasping by its plain name, with its meaning and classical names at hand.
 * @type {(id: string, among?: Record<string, Term>) => HTMLElement}
 */
export function termName(id, among = glossary.terms) {
  const term = among[id];
  return h(
    "span",
    { class: "term", title: term && `${term.meaning} (${term.sanskrit}, ${term.chinese})` },
    term?.plain ?? id,
  );
}

/**
 * Where an answer holds: its worktrees with their branches, or else its project.
 * @type {(it: { project: string, checkouts: Checkout[] }) => string}
 */
export function reach({ project, checkouts }) {
  const each = checkouts.map(({ worktree, branch, commit }) =>
    [lastName(worktree), branch && `on ${branch}`, commit && `at ${commit}`].filter(Boolean).join(" "),
  );
  return each.join(" and ") || lastName(project);
}
