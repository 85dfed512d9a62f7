// One question, and the ways to answer it.

import { attempt, facts, h, prose } from "./dom.js";
import { href, placeOf } from "./source.js";
import { decimal, reach, since } from "./words.js";

/** @type {Record<string, string>} */
const MATTERS = { permission: "Permission", stuck: "A stuck run", own: "The agent asks" };

/** @param {Ask} ask */
function ruling({ log, stakes, ask_confidence: worth, team, rule }) {
  if (rule) return "A rule never interrupts you, and holds only once you agree";
  if (team?.queued) return "It is queued for the team’s budget";
  const { reason, bar } = log.at(-1) ?? { reason: "", bar: null };
  /** @type {Record<string, string>} */
  const words = {
    high_stakes: `The stakes are high (${decimal(stakes)}), so it went straight to you`,
    cleared_bar: `Its worth of ${decimal(worth)} reached the bar of ${decimal(bar ?? 0)}`,
    below_bar: `Its worth of ${decimal(worth)} is below the bar of ${decimal(bar ?? 0)}`,
    quiet: "It came in your quiet hours",
    hard_cap: "The day’s interruptions are used up",
    excluded: "Its source may not interrupt you",
  };
  return words[reason];
}

/**
 * @param {Ask} ask
 * @param {(text: string, how: { keep: boolean, refuses: boolean }) => Promise<void>} answer
 * @param {() => void} select
 */
export function askCard(ask, answer, select) {
  const isPermission = ask.matter === "permission";
  const keep = h("input", { type: "checkbox" });
  const say = (/** @type {string} */ text, refuses = false) =>
    attempt(() => answer(text, { keep: keep.checked, refuses }));
  const teammate = ask.team?.asker;
  // Always and never are grants, and no grant passes between machines.
  const offered = teammate && isPermission ? ask.options.slice(0, 2) : ask.options;
  const options = offered.map((label, place) => {
    const isSuggested = place === ask.recommended;
    // The second click of a double click would land on the next question.
    const onclick = (/** @type {UIEvent} */ event) => event.detail < 2 && say(label);
    const look = { type: "button", class: `button option ${isSuggested ? "suggested" : ""}`, onclick };
    return h(
      "button",
      look,
      h("kbd", { "aria-hidden": "true" }, place + 1),
      h("span", {}, label),
      isSuggested && h("small", {}, "suggested"),
    );
  });
  const hint = isPermission ? "Or refuse in your own words" : "Or answer in your own words";
  const own = h("input", { type: "text", placeholder: hint, "aria-label": hint, required: true });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    say(own.value, isPermission);
  };
  const [asker] = ask.askers;
  const table = ask.rule?.agents ? ask.rule.text : "";
  const context = ask.context.replace(table, "").trim();
  return h(
    "article",
    { class: `card ask ${ask.state}`, "data-id": ask.id, tabindex: -1, onfocusin: select },
    h(
      "small",
      { title: ask.checkouts.map((it) => it.worktree).join("\n") },
      facts(h("b", {}, ask.rule ? "A rule" : MATTERS[ask.matter]), teammate, reach(ask), since(ask.asked)),
    ),
    h("h3", {}, prose(ask.question)),
    context && h("p", "context", prose(context)),
    table && h("pre", {}, table),
    ask.command &&
      (ask.folder || !ask.question.includes(ask.command)) && [
        h("p", "muted", "Exactly this would run", ask.folder && [" in ", h("code", {}, ask.folder)], ":"),
        h("pre", {}, ask.command),
      ],
    h("div", "options", options),
    !ask.rule &&
      h(
        "form",
        { class: "own-words", onsubmit },
        own,
        h("button", "button", isPermission ? "Send refusal" : "Send"),
        !isPermission && !teammate && h("label", {}, keep, "Keep this answer for the project"),
      ),
    h(
      "small",
      {},
      facts(
        ruling(ask),
        ask.askers.length > 1 && `${ask.askers.length} runs wait for it`,
        asker && h("a", { href: href("run", placeOf(asker)) }, "The run"),
        ask.matter !== "own" && asker && h("a", { href: href("ask", { id: ask.id }) }, "The debate"),
      ),
    ),
  );
}

/** @type {Record<string, string>} */
const SETTLEMENTS = {
  "go-ahead": "You told the agent to go ahead",
  declined: "You told the agent not to",
  overtaken: "You spoke to the agent yourself",
  recovered: "The run recovered by itself",
};

/** @param {Ask} ask */
export function closedRow({ question, answer, settlement, closed, askers }) {
  const isWorded = answer?.allows === false && answer.option === null;
  const end = answer
    ? h("b", {}, isWorded && "Refused: ", answer.text)
    : (SETTLEMENTS[settlement ?? ""] ?? "It needs no answer");
  const told =
    answer &&
    askers.length > 0 &&
    (askers.every((it) => it.told) ? "the agent has it" : "the agent gets it at its next step");
  return h(
    "li",
    {},
    h("span", "clamped", prose(question)),
    h("small", {}, facts(end, answer?.by, told, closed && since(closed))),
  );
}
