// The agents as they are now, those that need a person first.

import { button, empty, facts, h, heading, prose, steady } from "./dom.js";
import { remarkTitle } from "./remark.js";
import { runTitle, standingPill, tallyOf } from "./run.js";
import { get, href, placeOf } from "./source.js";
import { Entries, markOf, stepLabel } from "./step.js";
import { counted, lastName, since, unmarked } from "./words.js";

const STRIP = 28;
const RESTING_AT_FIRST = 12;
const TEAM_STALE_MS = 60_000;

/**
 * A run as a card that leads to it, with a tick for each of its last steps.
 * @type {(head: Head, moments: Moment[], link: string, state: Child, line: Child, when?: Child) => HTMLElement}
 */
export function runCard(head, moments, link, state, line, when) {
  const steps = new Entries().add(moments).all.filter(({ moment }) => moment.tool);
  const ticks = steps.slice(-STRIP).map(({ moment }) => h("i", markOf(moment).tone));
  return h(
    "a",
    { class: "card run-card", href: link },
    h("span", "run-title", state, h("strong", {}, prose(runTitle(head)))),
    h("span", { class: "strip", "aria-hidden": "true" }, ticks),
    line && h("span", "run-line", line),
    h(
      "small",
      {},
      facts(lastName(head.project ?? head.file ?? ""), head.host, head.agent && "subagent", ...tallyOf(head), when),
    ),
  );
}

/** @type {(remark: Remark) => Child} */
export const findingLine = (remark) => [
  h("b", {}, `${remarkTitle(remark)}. `),
  prose(remark.findings[0]?.detail ?? remark.message ?? ""),
];

/** @param {Now["runs"][0]} run */
function liveCard({ head, standing, recent }) {
  const last = recent.at(-1);
  const found = recent.findLast(({ remark }) => remark?.findings.length || remark?.halt);
  const isFresh = found && (found.step + 3 > head.steps || standing === "stuck");
  const { tone, note } = last ? markOf(last) : { tone: "", note: "" };
  const doing = last?.tool
    ? [h("code", {}, stepLabel(last)), note && h("span", `note ${tone}-text`, note)]
    : last?.kind === "stop" && last.text && h("q", {}, prose(unmarked(last.text)));
  const line = isFresh && found.remark ? findingLine(found.remark) : doing;
  return runCard(
    head,
    recent,
    href("run", placeOf(head)),
    standing !== "resting" && standingPill(standing),
    line,
    head.updated && since(head.updated),
  );
}

/**
 * Only a summary of a teammate's run is here, so it leads nowhere.
 * @param {{ head: Head, standing: Standing }} run
 */
function teammateCard({ head, standing }) {
  const where = [head.member, lastName(head.project ?? ""), head.host, head.agent && "subagent"];
  return h(
    "div",
    "card run-card teammate",
    h("span", "run-title", standing !== "resting" && standingPill(standing), h("strong", {}, prose(runTitle(head)))),
    h("small", {}, facts(...where, ...tallyOf(head), head.updated && since(head.updated))),
  );
}

/** @type {(ask: Ask, askers: Head[]) => HTMLElement} */
function questionCard(ask, askers) {
  const runs = askers.map((head, place) => [
    place > 0 && ", ",
    h("a", { href: href("run", placeOf(head)) }, prose(runTitle(head))),
  ]);
  return h(
    "div",
    "card run-card question",
    h("span", "run-title", h("strong", {}, prose(ask.question))),
    h("a", { class: "button primary", href: href("inbox", { id: ask.id }) }, "Answer"),
    runs.length > 0 && h("span", "run-line", runs.length > 1 ? "In the runs " : "In the run ", runs),
    h("small", {}, facts(ask.team?.asker, lastName(ask.project), askers[0]?.host, ["asked ", since(ask.asked)])),
  );
}

/** @type {(needs: number, working: number) => string} */
function headline(needs, working) {
  if (needs > 0) return `${counted(needs, "thing")} ${needs === 1 ? "needs" : "need"} you`;
  return working > 0 ? "Nothing needs you" : "All is quiet";
}

/** @returns {Promise<View>} */
export async function nowView() {
  const node = h("div", "stack list");
  const draw = steady(node);
  let most = RESTING_AT_FIRST;
  async function refresh() {
    /** @type {Now} */
    const { runs, asks, more, team } = await get("now", { most });
    const open = asks.filter((ask) => ask.state === "open");
    const among = (/** @type {Standing[]} */ ...standings) => runs.filter((run) => standings.includes(run.standing));
    const afar = team?.runs.filter((run) => run.standing === "working") ?? [];
    const [working, deferred] = [among("working").length + afar.length, asks.length - open.length];
    const title = headline(open.length + among("halted", "stuck").length, working);
    const digest = deferred > 0 && h("a", { href: href("inbox") }, `${counted(deferred, "question")} can wait`);
    const lede = facts(working > 0 ? `${counted(working, "agent")} at work` : "No agent is at work", digest);
    const showMore = () => {
      most *= 3;
      return refresh();
    };
    draw((piece) => {
      const cards = (/** @type {Now["runs"]} */ some) =>
        some.map((run) => piece([run.head, run.standing], () => liveCard(run)));
      const group = (/** @type {string} */ name, /** @type {Node[]} */ nodes) =>
        nodes.length > 0 && [piece(name, () => h("h2", "label", name)), nodes];
      const question = (/** @type {Ask} */ ask) => {
        const isAsker = (/** @type {Head} */ head) =>
          ask.askers.some((it) => it.run === head.run && it.agent === head.agent);
        const askers = runs.map((run) => run.head).filter(isAsker);
        return piece([ask.id, askers.map(runTitle)], () => questionCard(ask, askers));
      };
      return [
        piece([title, working, deferred], () => heading(null, title, h("p", "lede", lede))),
        group("Needs you", [...open.map(question), ...cards(among("halted", "stuck"))]),
        group("At work", cards(among("working"))),
        group(
          "On the team’s other machines",
          (team?.runs ?? []).map((run) =>
            piece([{ ...run.head, started: 0, updated: 0 }, run.standing], () => teammateCard(run)),
          ),
        ),
        team &&
          Date.now() - Date.parse(team.fetched) > TEAM_STALE_MS &&
          piece(team.fetched, () => h("p", "muted", "The team’s database was last reached ", since(team.fetched), ".")),
        group("Earlier", cards(among("resting"))),
        more && piece("more", () => h("p", "centred", button("Show more", showMore))),
        runs.length === 0 &&
          !team?.runs.length &&
          empty(
            "No runs yet",
            "Run `sakshi install`, then start your agent. Its run appears here as it works.",
            "To look at past runs, write a page of them with `sakshi review --html past.html`.",
          ),
      ];
    });
  }
  await refresh();
  return { title: "Now", node, refresh };
}
