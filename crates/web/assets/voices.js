// The voices of a debate: who they are, where their strength came from, and a slider for each.

import { fill, h, svg } from "./dom.js";
import { href, isLive } from "./source.js";
import { capital, decimal, moveName, termName } from "./words.js";

const HUES = [250, 25, 155, 310, 70, 200, 350, 115, 280];
/** For the archetypes of the default policy, on a square of 16. */
const EMBLEMS = new Map([
  ["momentum", "M2.5 8h11M9.5 4l4 4-4 4"],
  ["repetition", "M13 9a5 5 0 1 1-1.3-4.4L13.5 6M13.5 2.5V6H10"],
  ["inquiry", "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.2 3.2"],
  ["help", "M1.5 13l4.5-8 3 5 1.8-2.5 3.7 5.5zM12 3.5v.1"],
  ["interruption", "M3 11.5l1.2-2V6.3a3.8 3.8 0 0 1 7.6 0v3.2l1.2 2zM7 13.8h2"],
  ["harm", "M8 2l5 1.8V8c0 3-2.3 5-5 6-2.7-1-5-3-5-6V3.8z"],
  ["evidence", "M3 8.5l3.3 3.3L13 4.5"],
  ["candour", "M2.5 3.5h11V11H8l-3 2.8V11H2.5z"],
  ["closure", "M4 14V2.5h8.5l-2 3 2 3H4"],
]);

/** @type {(sitting: Sitting, voice: number) => string} */
export function voiceName({ decision, ofLoop }, voice) {
  const { name, kind } = decision.voices[voice];
  if (!ofLoop) return name;
  const memories = decision.voices.filter((it) => it.kind === "belief");
  if (kind !== "belief") return capital(name);
  return memories.length > 1 ? `Memory ${memories.indexOf(decision.voices[voice]) + 1}` : "A memory";
}

/** @type {(sitting: Sitting, name: string) => string} */
export const actionName = ({ ofLoop }, name) => (ofLoop ? moveName(name) : name);

/** @param {number} voice */
const hueOf = (voice) => HUES[voice % HUES.length];

/** @type {(sitting: Sitting, voice: number) => HTMLElement} */
export function avatar(sitting, voice) {
  const isBelief = sitting.decision.voices[voice].kind === "belief";
  const emblem = sitting.ofLoop && EMBLEMS.get(sitting.decision.voices[voice].archetype);
  const drawn = emblem
    ? svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: emblem }))
    : [...voiceName(sitting, voice)][0]?.toUpperCase();
  const initial = isBelief ? "”" : drawn;
  return h(
    "span",
    { class: `avatar ${isBelief ? "belief" : ""}`, "--hue": hueOf(voice), "aria-hidden": "true" },
    initial,
  );
}

/** @type {(sitting: Sitting, voice: number) => Child} */
function footing({ decision, footings, project }, voice) {
  const { kind, archetype, valence } = decision.voices[voice];
  if (!footings?.[voice])
    return `${kind === "belief" ? "A belief that" : "It"} ${valence < 0 ? "shuns" : "seeks"} ${archetype}`;
  const { base, stirred = [], memory } = footings[voice];
  if (memory)
    return [
      "From ",
      isLive ? h("a", { href: href("memory", { project, id: memory }) }, `memory ${memory}`) : `memory ${memory}`,
    ];
  const parts = stirred.toSorted((a, b) => b[1] - a[1]).map(([id, added]) => [termName(id), `\u00a0${decimal(added)}`]);
  if (base) parts.unshift([`temperament ${decimal(base)}`]);
  return parts.length > 0 ? ["From ", parts.map((part, place) => [place > 0 && ", ", part])] : "Nothing has stirred it";
}

/**
 * A voice's slider. `change` is told of each new strength, and `show` is given it back.
 * @type {(sitting: Sitting, voice: number, reach: number, change: (strength: number) => void) => { node: HTMLElement, show: (strength: number) => void }}
 */
export function voiceSlider(sitting, voice, reach, change) {
  const { strength: held, name, veto } = sitting.decision.voices[voice];
  const { flip } = sitting.decision;
  const most = flip?.voice === name && flip.to > reach * 0.95 ? flip.to * 1.25 : reach;
  const step = 10 ** Math.floor(Math.log10(most / 100));
  const label = voiceName(sitting, voice);
  const oninput = () => change(input.valueAsNumber);
  /** @type {HTMLInputElement} */
  const input = h("input", { type: "range", min: 0, max: most, step, "aria-label": `Strength of ${label}`, oninput });
  const value = h("span", "number");
  const marks = [
    h("i", { class: "held", "--at": held / most, title: "Its strength in the debate" }),
    flip?.voice === name && h("i", { class: "tipping", "--at": flip.to / most, title: "Here the vote turns" }),
  ];
  const node = h(
    "li",
    { class: "voice", "--hue": hueOf(voice) },
    avatar(sitting, voice),
    h("strong", {}, label),
    value,
    h("div", "track", marks, input),
    h("p", "footing", footing(sitting, voice), veto !== undefined && `. It vetoes what it opposes by ${decimal(veto)}`),
  );
  const show = (/** @type {number} */ strength) => {
    input.value = String(strength);
    node.style.setProperty("--share", String(strength / most));
    fill(value, strength !== held && h("s", {}, decimal(held)), decimal(strength));
  };
  return { node, show };
}
