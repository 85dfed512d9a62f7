// One memory, and what a person can do with it.

import { attempt, button, card, complaint, facts, fill, h, pill, prose, toast } from "./dom.js";
import { provenance } from "./provenance.js";
import { get, href, post } from "./source.js";
import { capital, counted, dated, since } from "./words.js";

const AUTHORS = {
  person: "Written by you",
  agent: "Written by an agent",
  imported: "Imported",
  learned: "Learned from a run",
  teammate: "From a teammate",
};

const AUDIENCES = {
  private: "stays on this machine",
  project: "goes to a team if you share the project",
  team: "shared with your team",
};
const FORGOTTEN_HEIR = "(forgotten)";

/** @param {BriefMemory} memory */
export function memoryState({ confirmed, superseded_by: heir }) {
  if (heir) return pill("", "Superseded");
  return confirmed ? pill("good", "Confirmed") : pill("warn", "Unconfirmed");
}

/**
 * A form for a memory's text. What was typed stays if the store refuses it.
 * @type {(form: { title: string, text?: string, extra?: Child, verb: string, save: (text: string) => Promise<unknown>, cancel: () => unknown }) => HTMLElement}
 */
export function textForm({ title, text = "", extra, verb, save, cancel }) {
  const field = h("textarea", { rows: 5, required: true, "aria-label": title });
  field.value = text;
  const fault = h("p", { class: "bad-text", role: "alert" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(field.value).catch((error) => fill(fault, prose(complaint(error))));
  };
  queueMicrotask(() => field.focus());
  const acts = h("div", "acts", h("button", "button primary", verb), button("Cancel", cancel, "quiet"));
  return h("form", { class: "memory-form", onsubmit }, h("h3", "label", title), field, extra, fault, acts);
}

/**
 * Finds a memory that is already kept, to take another's place.
 * @type {(project: string, except: string, choose: (id: string) => Promise<unknown>) => Child}
 */
function heirPicker(project, except, choose) {
  const found = h("ul", "plain-list");
  async function search() {
    const words = field.value;
    /** @type {Memories} */
    const { memories } = await get("memories", { project, words, most: 5 });
    const row = (/** @type {BriefMemory} */ it) =>
      h(
        "li",
        "spread",
        h("span", "clamped", prose(it.plain)),
        button("Use this", () => choose(it.id)),
      );
    if (words === field.value) fill(found, words && memories.filter(({ id }) => id !== except).map(row));
  }
  const hint = "Or find one that is already kept";
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && event.preventDefault();
  const field = h("input", {
    type: "search",
    placeholder: hint,
    "aria-label": hint,
    oninput: () => attempt(search),
    onkeydown,
  });
  return [field, found];
}

/**
 * `show` is given the id of the memory to show after a change, or null for none.
 * @type {(memory: Memory, project: string, show: (id: string | null) => Promise<void>) => Child}
 */
export function memoryDetail(memory, project, show) {
  const { id, text, plain, confirmed, bans, enforces, advises, superseded_by: heir, history = [] } = memory;
  const desk = h("div");
  /** @type {(path: string, body: object, told: string) => Promise<void>} */
  async function send(path, body, told) {
    const done = await post(path, { project, ...body });
    toast(told);
    await show(path === "forget" ? null : done.id);
  }
  const revise = (/** @type {object} */ change, /** @type {string} */ told) =>
    send("revise", { id, change, seen: text }, told);
  const cancel = () => {
    fill(desk, acts);
    acts.querySelector("button")?.focus();
  };
  const edit = () =>
    fill(
      desk,
      textForm({
        title: "Its text",
        text,
        verb: "Save",
        cancel,
        save: (text) => revise({ text }, "Saved. The earlier text is kept."),
      }),
    );
  const superseded = "Superseded. The old memory is kept, and leaves recall.";
  const supersede = () => {
    const everywhere = h("input", { type: "checkbox" });
    const extra = [
      memory.global && h("label", {}, everywhere, " In every project, and not only in this one"),
      heirPicker(project, id, (heir) => revise({ superseded_by: heir }, superseded)),
    ];
    const save = (/** @type {string} */ text) =>
      send(
        "remember",
        { text, type: memory.type, global: everywhere.checked, supersedes: id, seen: memory.text },
        superseded,
      );
    fill(desk, textForm({ title: "What holds in its place?", extra, verb: "Supersede", cancel, save }));
  };
  const forget = () => {
    const keep = button("Keep it", cancel);
    const warning = h(
      "p",
      {},
      "Its words and its history are erased from the disk, and it is not learned again. This cannot be undone.",
    );
    fill(
      desk,
      h(
        "div",
        "warning",
        warning,
        h(
          "div",
          "acts",
          button("Forget it for good", () => send("forget", { id }, "Forgotten."), "danger"),
          keep,
        ),
      ),
    );
    keep.focus();
  };
  const acts = h(
    "div",
    "acts",
    !confirmed && !heir && button("Confirm", () => revise({ confirmed: true }, "Confirmed."), "primary"),
    button("Edit", edit),
    heir
      ? button("Bring it back", () => revise({ superseded_by: null }, "It is back in recall."))
      : button("Supersede", supersede),
    confirmed && button("Unconfirm", () => revise({ confirmed: false }, "It only advises from now on."), "quiet"),
    button("Forget", forget, "quiet"),
  );
  fill(desk, acts);
  const standing = heir
    ? [
        "It is out of recall: ",
        heir === FORGOTTEN_HEIR
          ? "a memory that has been forgotten"
          : h("a", { href: href("memory", { project, id: heir }) }, "another memory"),
        " has taken its place.",
      ]
    : !confirmed && bans.firm && "Until you confirm it, it only advises: it cannot hold a call back.";
  const earlier = history
    .toReversed()
    .map((it) =>
      h(
        "li",
        {},
        h("pre", {}, it.text),
        h("small", {}, it.rival ? "Written on another machine at the same time" : `Until ${dated(it.until)}`),
      ),
    );
  return [
    h(
      "article",
      "card memory",
      h(
        "small",
        "spread",
        facts(h("b", {}, capital(memory.type)), memory.global && "in every project", memory.heading),
        memoryState(memory),
      ),
      h("p", "memory-text", prose(plain)),
      plain !== text && h("details", {}, h("summary", {}, "As it is written"), h("pre", {}, text)),
      h(
        "small",
        {},
        facts(
          memory.author === "teammate" && memory.teammate ? `From ${memory.teammate.name}` : AUTHORS[memory.author],
          since(memory.at),
          memory.seen > 1 && `seen ${counted(memory.seen, "time")}`,
          memory.tags.join(", "),
          AUDIENCES[memory.audience],
          id,
        ),
      ),
      !heir && [
        enforces.length > 0 &&
          h("p", {}, confirmed ? "Enforced: " : "Enforced once confirmed: ", prose(enforces.join(" "))),
        advises.length > 0 && h("p", {}, "Only advised: ", prose(advises.join(" "))),
        bans.targets.length === 0 &&
          (confirmed || memory.type === "preference") &&
          h("p", "muted", "Nothing in it can be checked, so it is not enforced."),
      ],
      standing && h("p", "muted", standing),
      desk,
    ),
    card("Where it came from", provenance(memory.graph, project)),
    earlier.length > 0 && card("Earlier texts", h("ul", "plain-list", earlier)),
  ];
}
