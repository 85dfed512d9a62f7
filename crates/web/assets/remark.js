// What sakshi found or said at one moment, and the person's way to object.

import { button, fill, h, prose } from "./dom.js";
import { href, isLive, post } from "./source.js";
import { findingName, holdsCalls, lastName } from "./words.js";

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
export function muteScope({ command, exact, only, project }) {
  const place = only?.place ? prose(only.place) : project ? `in ${lastName(project)}` : "in every project";
  return [command && [exact ? "for " : "for what starts with ", h("code", {}, command), " "], place];
}

/** @param {Mute} mute */
function objection(mute) {
  const identity = (/** @type {Mute} */ it) => JSON.stringify([it.kind, it.command, it.only?.key, it.project]);
  const isMuted = () => knownMutes.some((it) => identity(it) === identity(mute));
  const holds = holdsCalls(mute.kind);
  let isAsking = false;
  /** @param {boolean} asking */
  const ask = (asking) => {
    isAsking = asking;
    draw();
    (asking ? cancel : toggle).focus();
  };
  // What lets a call through, or silences a whole kind, takes a second step.
  const press = () => (!isMuted() && (holds || !mute.command) ? ask(true) : setMute(mute, !isMuted()));
  const toggle = button("", press, "quiet");
  const agree = button(holds ? "Let it run" : "Mute it", () => setMute(mute, true).then(() => ask(false)));
  // Cancel takes the place of the first button, so a double click changes nothing.
  const cancel = button("Cancel", () => ask(false), "quiet");
  const node = h("span", "objection");
  const draw = () => {
    const scope = h("span", {}, muteScope(mute));
    if (isAsking) {
      const passes = holds && " That call would run without being held back, from now on.";
      fill(node, h("span", {}, `Mute “${findingName(mute.kind)}” `, scope, "?", passes), agree, cancel);
      return;
    }
    const passes = holds && " That call is no longer held back.";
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
