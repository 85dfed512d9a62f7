// What stands beside the inbox: the day's budget, the answers that still hold, and the mutes.

import { button, card, h, prose, toast } from "./dom.js";
import { muteScope, setMute } from "./remark.js";
import { post } from "./source.js";
import { dated, decimal, findingName, lastName, reach, shortName } from "./words.js";

const LEVELS = ["root", "project", "run", "subagent"];
const MOST_PIPS = 12;
const EFFECTS = {
  always: "Always allowed",
  never: "Never allowed",
  once: "Allowed once, and not yet run",
  refused: "Refused",
};

/** @type {(scope: Budget["scopes"][0], place: number, scopes: Budget["scopes"]) => HTMLElement} */
function branch({ level, name, spent, ceiling, bar }, place, [root]) {
  const label =
    level === "root" ? "All projects" : level === "project" ? lastName(name) : `${level} ${shortName(name)}`;
  const pips = Math.min(ceiling, MOST_PIPS);
  const used = ceiling > MOST_PIPS ? Math.ceil((spent / ceiling) * pips) : spent;
  return h(
    "li",
    { "--depth": LEVELS.indexOf(level), class: level },
    h("span", { class: "name", title: name }, label),
    h(
      "span",
      { class: "pips", "aria-hidden": "true" },
      Array.from({ length: pips }, (_, place) => h("i", place < used ? "used" : "")),
    ),
    h("span", "number muted", `${spent} of ${ceiling}`),
    (place === 0 || bar !== root.bar) && h("small", {}, `The next must reach a bar of ${decimal(bar)}`),
  );
}

/** @param {Budget} budget */
export function budgetCard(budget) {
  const { scopes, high_stakes: high, hard_cap: cap, quiet_until: quiet, renews, exclusions, team, fetched } = budget;
  const limit = cap === null ? "" : `, up to ${cap} in a day`;
  return card(
    fetched ? "The team’s interruptions" : team ? "In projects that are not shared" : "Today’s interruptions",
    h("ul", "budget", scopes.map(branch)),
    h(
      "p",
      "muted",
      `Each interruption raises the bar. A question with stakes of ${decimal(high)} or more always clears it${limit}. The count starts again on ${dated(renews)}.`,
    ),
    quiet && h("p", "muted", `Quiet hours last until ${dated(quiet)}.`),
    exclusions.map(({ source, until }) =>
      h("p", "muted", h("b", {}, source), ` may not interrupt you${until ? ` until ${dated(until)}` : ""}.`),
    ),
  );
}

/** @type {(words: Child, small: Child, undo: HTMLElement) => HTMLElement} */
const undoable = (words, small, undo) =>
  h("li", "spread", h("div", {}, h("span", {}, words), h("small", {}, small)), undo);

/** @param {Grant[]} grants */
export function grantsCard(grants) {
  const rows = grants.map((grant) => {
    const { id, effect, command, question, answer, folder, until } = grant;
    const revoke = async () => {
      await post("revoke", { id });
      toast("Revoked. You will be asked the next time.");
    };
    const said = effect === "answer" ? answer : EFFECTS[effect];
    return undoable(
      command ? h("code", {}, command) : prose(question),
      `${said}, in ${reach(grant)}${folder && `, from ${folder}`}${until ? `, until ${dated(until)}` : ""}`,
      button("Revoke", revoke, "quiet"),
    );
  });
  return card(
    "Answers that still hold",
    rows.length > 0
      ? h("ul", "plain-list", rows)
      : h("p", "muted", "None. An answer of yours is listed here for as long as it holds."),
  );
}

/** @param {Mute[]} mutes */
export function mutesCard(mutes) {
  const rows = mutes.map((mute) =>
    undoable(
      findingName(mute.kind),
      muteScope(mute),
      button("Unmute", () => setMute(mute, false), "quiet"),
    ),
  );
  return card(
    "Muted",
    rows.length > 0
      ? h("ul", "plain-list", rows)
      : h("p", "muted", "Nothing. “This was wrong”, under a message, mutes its kind for exactly that command."),
  );
}
