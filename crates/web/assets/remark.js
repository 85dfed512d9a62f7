// What sakshi found or said at one moment, and the person's way to object.

import { button, fill, h, prose } from "./dom.js";
import { href, isLive, post } from "./source.js";
import { findingName, lastName } from "./words.js";

const HOLDING = ["destructive", "tampering", "known-trap"];

/** @type {Mute[]} */
let knownMutes = [];
/** @type {WeakMap<Element, () => void>} */
const objections = new WeakMap();

/**
 * Takes in the mutes in force, and brings every objection on the page up to date.
 * @param {Mute[] | undefined} mutes
 */
export function learnMutes(mutes = []) {
  if (JSON.stringify(mutes) === JSON.stringify(knownMutes)) return;
  knownMutes = mutes;
  for (const node of document.querySelectorAll(".objection")) objections.get(node)?.();
}

/** @type {(mute: Mute, muted: boolean) => Promise<void>} */
export const setMute = async (mute, muted) => learnMutes(await post("mute", { ...mute, muted }));

/** @type {(mute: Mute) => Child} */
export function muteScope({ command, project }) {
  return [command && ["for ", h("code", {}, command), " "], project ? `in ${lastName(project)}` : "in every project"];
}

/** @param {Mute} mute */
function objection(mute) {
  const isMuted = () =>
    knownMutes.some((it) => it.kind === mute.kind && it.command === mute.command && it.project === mute.project);
  const toggle = button("", () => setMute(mute, !isMuted()), "quiet");
  const node = h("span", "objection");
  const draw = () => {
    const scope = h("span", {}, muteScope(mute));
    const passes = HOLDING.includes(mute.kind) && " Such a call is no longer held back.";
    const told = h("span", "muted", `“${findingName(mute.kind)}” is muted `, scope, ".", passes);
    fill(toggle, isMuted() ? "Undo" : "This was wrong");
    toggle.title = isMuted() ? "" : `Mute this kind of finding ${scope.textContent}`;
    fill(node, isMuted() && told, toggle);
  };
  objections.set(node, draw);
  draw();
  return node;
}

/** @param {Moment} moment */
function deed({ kind, remark }) {
  const did = (/** @type {string} */ past, participle = past) => `sakshi ${isLive ? past : `would have ${participle}`}`;
  if (remark?.halt) return `${did("halted")} the run`;
  if (remark?.action === "deny") return `${did("held")} this call back`;
  if (remark?.action === "ask")
    return kind === "call" ? `${did("held")} this call for your answer` : `${did("asked")} you`;
  if (remark?.action === "block") return `${did("kept")} the agent from stopping`;
  return remark?.action === "proceed" ? `${did("told")} only you` : `${did("told")} the agent`;
}

/** @param {Remark} remark */
export function remarkTitle(remark) {
  const found = [...new Set(remark.findings.map((finding) => findingName(finding.kind)))];
  if (found.length > 0) return found.join(" · ");
  if (remark.halt) return "A ceiling was passed";
  return remark.recalled.length > 0 ? "From memory" : "A note";
}

/** @type {(moment: Moment, setting: Setting, linksToDebate?: boolean) => HTMLElement | undefined} */
export function remarkBlock(moment, { head, place }, linksToDebate = true) {
  const remark = moment.remark;
  if (!remark) return undefined;
  const debate = linksToDebate && remark.debated && href("debate", { n: place.n, id: moment.id });
  // So that the way back leads to this step.
  const onclick = () => history.replaceState(null, "", href("run", { ...place, at: moment.id }));
  if (!remark.message) {
    const why = ` Nothing was said${remark.silence ? `: ${remark.silence}` : ""}. `;
    const found = !remark.repeated && prose(remark.findings.map((finding) => finding.detail).join(" "));
    return h(
      "p",
      "remark silent",
      h("strong", {}, `${remarkTitle(remark)}. `),
      found,
      why,
      debate && h("a", { href: debate, onclick }, "See the debate"),
    );
  }
  const memory = (/** @type {string} */ id, /** @type {number} */ place) =>
    h(
      "a",
      { class: "button quiet", href: href("memory", { project: head.project, id }) },
      remark.recalled.length > 1 ? `Memory ${place + 1}` : "Check the memory",
    );
  const acts = [
    debate && h("a", { class: "button", href: debate, onclick }, "See the debate"),
    isLive && remark.ask && h("a", { class: "button", href: href("inbox", { id: remark.ask }) }, "Go to the question"),
    isLive && remark.recalled.slice(0, 6).map(memory),
    isLive && remark.mute && objection({ ...remark.mute, project: head.project }),
  ];
  const isFirm = remark.halt || ["deny", "block", "ask"].includes(remark.action);
  return h(
    "div",
    `remark ${remark.findings.length === 0 && !isFirm ? "mild" : ""}`,
    h("p", "remark-title", h("strong", {}, remarkTitle(remark)), h("span", {}, deed(moment))),
    h("p", "remark-words", prose(remark.message)),
    h("div", "acts", acts),
  );
}
