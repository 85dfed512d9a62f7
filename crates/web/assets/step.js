// One line of a timeline, and what opens below it.

import { attempt, facts, fill, h, prose } from "./dom.js";
import { remarkBlock } from "./remark.js";
import { loadMoment } from "./source.js";
import { decimal, glossary, shortPath, termName, unmarked } from "./words.js";

/** @type {Record<string, string>} */
const TOOLS = { shell: "run", read: "read", edit: "edit", search: "search", other: "tool" };

/** Gathers moments into entries: a call and its result make one. */
export class Entries {
  /** @type {Entry[]} */
  all = [];
  /** @type {Map<number, Entry>} */
  #steps = new Map();

  /** @param {Moment[]} moments */
  add(moments) {
    for (const moment of moments) {
      if (moment.kind === "start" && !moment.remark) continue;
      const known = moment.tool ? this.#steps.get(moment.step) : undefined;
      const entry = known ?? { id: moment.id, moment, remarked: [] };
      entry.moment = moment;
      if (moment.remark) entry.remarked.push(moment);
      if (moment.tool) this.#steps.set(moment.step, entry);
      if (!known) this.all.push(entry);
    }
    return this;
  }
}

/** @type {(moment: Moment) => { tone: string, mark: string, note: string }} */
export function markOf({ kind, status, outcome, error, tool, remark }) {
  const marked = (tone = "plain", mark = "", note = "") => ({ tone, mark, note });
  if (kind === "call")
    return ["deny", "ask"].includes(remark?.action ?? "")
      ? marked("warn", "–", "held back")
      : marked("plain", "…", "no result yet");
  if (status === "failed" || outcome === "fail") return marked("bad", "✕", error ?? "failed");
  if (status === "running") return marked("plain", "…", "still running");
  if (status && !["ok", "empty"].includes(status)) return marked("plain", "–", "not run");
  if (outcome) return outcome === "pass" ? marked("good", "✓", "passed") : marked("warn", "?", "showed nothing");
  return marked(tool === "edit" ? "edit" : "plain", "", status === "empty" ? "nothing found" : "");
}

/** @param {Moment} moment */
export const stepLabel = ({ tool, text }) => (tool === "read" || tool === "edit" ? shortPath(text) : text);

/** @type {(detail: Detail | null) => Child} */
function detailBody(detail) {
  if (!detail) return h("p", "muted", "The details were left out to keep this file small.");
  const { event, appraisal } = detail;
  const block = (/** @type {string} */ name, /** @type {string | undefined} */ text, look = "") =>
    text && [h("h3", "label", name), h("pre", { class: look, tabindex: 0 }, text.trimEnd())];
  const stirred = appraisal?.stirred.slice(0, 4).map(([id], place) => [place > 0 && ", ", termName(id)]);
  return [
    block("In full", event.text),
    block(event.new === undefined ? "Call" : "File", event.input),
    block("Before", event.old, "removed"),
    block("After", event.new, "added"),
    block(event.exit_code === undefined ? "Output" : `Output, with exit code ${event.exit_code}`, event.output),
    appraisal &&
      h(
        "p",
        "muted",
        facts(
          ["Landed as ", termName(appraisal.feeling.id, glossary.feelings)],
          `surprise ${decimal(appraisal.surprise)}`,
          !!stirred?.length && ["stirred ", stirred],
        ),
      ),
  ];
}

/** @type {(moment: Moment, head: Head) => HTMLElement} */
function summaryOf(moment, head) {
  const bySubagent = moment.agent && moment.agent !== head.agent;
  if (!moment.tool) {
    const who =
      moment.kind === "stop" ? (bySubagent ? "Subagent" : "Agent") : head.agent || bySubagent ? "Task" : "User";
    return h("summary", `speech ${moment.kind}`, h("strong", {}, who), h("span", {}, prose(unmarked(moment.text))));
  }
  const { tone, mark, note } = markOf(moment);
  return h(
    "summary",
    "step",
    h("span", "number", moment.step),
    h("span", { class: `mark ${tone}`, "aria-hidden": "true" }, mark),
    h("span", "tool", TOOLS[moment.tool]),
    h(
      "span",
      "what",
      bySubagent && h("small", {}, "subagent"),
      h("code", {}, stepLabel(moment)),
      note && h("span", `note ${tone}-text`, note),
    ),
  );
}

/** @type {(entry: Entry, setting: Setting) => HTMLElement} */
export function entryRow({ id, moment, remarked }, setting) {
  const body = h("div", "detail");
  const load = async () =>
    body.hasChildNodes() || fill(body, detailBody((await loadMoment(setting.place, moment.id)).detail));
  /** @type {Record<string, string | undefined>} */
  const interludes = {
    start: "The run began",
    compact: "The context was compacted",
    report: `The agent reported on itself${moment.text && `: “${moment.text}”`}`,
  };
  const interlude = interludes[moment.kind];
  const line = interlude
    ? h("p", "interlude", interlude)
    : h("details", { ontoggle: () => attempt(load) }, summaryOf(moment, setting.head), body);
  const spoken = remarked.filter((it) => it.remark?.message);
  const shown = spoken.length > 0 ? spoken.slice(-3) : remarked.filter((it) => it.remark?.findings.length).slice(-1);
  return h(
    "li",
    { class: "entry", "data-id": id },
    line,
    shown.map((it) => remarkBlock(it, setting)),
  );
}
