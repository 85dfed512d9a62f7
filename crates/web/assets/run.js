// One run: how it went, its timeline, its findings and its receipt.

import { charts } from "./charts.js";
import { card, facts, h, heading, pill, prose, steady } from "./dom.js";
import { receiptCard } from "./receipt.js";
import { learnMutes, remarkTitle } from "./remark.js";
import { content, href, isLive, loadRun, placeOf } from "./source.js";
import { Entries } from "./step.js";
import { timeline } from "./timeline.js";
import { counted, dated, lasting, lastName, shortName, since, unmarked } from "./words.js";

const MOST_FINDINGS = 30;
const MOST_RELATIVES = 30;

/** @type {Record<Standing, [string, string]>} */
const STANDINGS = {
  asking: ["warn", "Waiting for you"],
  halted: ["bad", "Halted"],
  stuck: ["bad", "Stuck"],
  working: ["good live", "Working"],
  resting: ["", "At rest"],
};

/** @param {Standing} standing */
export const standingPill = (standing) => pill(...STANDINGS[standing]);

/** @param {Head} head */
export const runTitle = (head) =>
  unmarked(head.goal ?? "") || (head.run ? `Run ${shortName(head.run)}` : lastName(head.file ?? "A run"));

/** @param {Head} head */
export function tallyOf({ steps, failures, messages }) {
  return [
    counted(steps, "step"),
    failures > 0 && `${failures.toLocaleString("en")} failed`,
    messages > 0 && counted(messages, "message"),
  ];
}

/** @param {RunNews} news */
function runHeading({ head, standing, omitted }) {
  const hasList = content.mode === "review" && content.runs.length > 1;
  const back = (isLive || hasList) && h("a", { href: href("") }, isLive ? "← Now" : "← All runs");
  const where = head.project ?? head.file ?? "";
  const above = facts(
    back,
    h("span", { title: where }, lastName(where)),
    head.host,
    head.run && h("span", { title: head.run }, shortName(head.run)),
    head.agent && `subagent ${shortName(head.agent)}`,
  );
  const seconds = (Date.parse(head.updated ?? "") - Date.parse(head.started ?? "")) / 1000;
  const when = isLive ? head.updated && ["active ", since(head.updated)] : head.started && dated(head.started);
  const state = standing
    ? standingPill(standing)
    : head.stuck_at !== null && pill("bad", `Stuck at step ${head.stuck_at}`);
  return heading(
    above,
    h("span", runTitle(head).length > 70 ? "long" : "", prose(runTitle(head))),
    h("p", "lede", state, facts(...tallyOf(head), seconds >= 1 && lasting(seconds), when)),
    !!omitted &&
      h(
        "p",
        "muted",
        `The last ${counted(omitted, "event")} did not fit in this file. “sakshi review --json” lists their findings.`,
      ),
  );
}

/**
 * Each stretch of one sort of finding is listed once.
 * @type {(entries: Entry[], go: (entry: Entry) => void) => HTMLElement}
 */
function findingsCard(entries, go) {
  /** @type {{ entry: Entry, remark: Remark, last: number }[]} */
  const found = [];
  for (const entry of entries) {
    for (const { remark, step } of entry.remarked) {
      if (!remark?.findings.length) continue;
      const [{ kind, since: began }] = remark.findings;
      const earlier = found
        .slice(-4)
        .find(({ remark: { findings } }) => findings[0].kind === kind && findings[0].since === began);
      if (earlier) earlier.last = step;
      else found.push({ entry, remark, last: step });
    }
  }
  const rows = found.slice(-MOST_FINDINGS).map(({ entry, remark, last }) => {
    const { step } = entry.moment;
    const steps = h("small", {}, last > step ? `steps ${step}–${last}` : `step ${step}`);
    const words = h("span", "clamped", prose(remark.findings[0].detail));
    return h(
      "li",
      {},
      h(
        "button",
        { type: "button", onclick: () => go(entry) },
        h("span", "spread", h("strong", {}, remarkTitle(remark)), steps),
        words,
      ),
    );
  });
  return card(
    "Findings",
    found.length > MOST_FINDINGS &&
      h("p", "muted", `The latest ${MOST_FINDINGS} of ${found.length}. The timeline has them all.`),
    rows.length > 0 ? h("ol", "findings", rows) : h("p", "muted", "None. A healthy run hears nothing."),
  );
}

/** @param {Head[]} others */
function familyCard(others) {
  const row = (/** @type {Head} */ head) =>
    h(
      "li",
      {},
      h("a", { class: "clamped", href: href("run", placeOf(head)) }, runTitle(head)),
      h("small", {}, facts(head.agent ? "subagent" : "main agent", ...tallyOf(head))),
    );
  return card("In the same session", h("ul", "plain-list", others.slice(0, MOST_RELATIVES).map(row)));
}

/** @type {(place: Query, at: number | null) => Promise<View>} */
export async function runView(place, at) {
  const entries = new Entries();
  let after = 0;
  /** @returns {Promise<RunNews>} */
  async function catchUp() {
    const news = await loadRun(place, after);
    entries.add(news.moments);
    after = news.moments.at(-1)?.id ?? after;
    learnMutes(news.mutes);
    return news.more ? catchUp() : news;
  }
  const first = await catchUp();
  const lines = timeline(entries.all, { head: first.head, place }, (first.standing ?? "resting") !== "resting");
  const [node, aside] = [h("div", "stack"), h("div", "stack")];
  const [drawPage, drawAside] = [node, aside].map(steady);
  const columns = h("div", "columns run", lines.node, aside);

  /** @param {RunNews} news */
  function draw(news) {
    const { head, receipt, standing, family = [], has_snapshots: hasSnapshots } = news;
    const changes = hasSnapshots ? href("changes", { run: head.run }) : null;
    const others = family.filter((member) => member.agent !== head.agent);
    const remarks = entries.all.reduce((count, entry) => count + entry.remarked.length, 0);
    drawPage((piece) => [
      piece([head.updated, head.steps, standing], () => runHeading(news)),
      piece(after, () => charts(entries.all, lines.go) ?? h("div", { hidden: true })),
      columns,
    ]);
    drawAside((piece) => [
      piece(remarks, () => findingsCard(entries.all, lines.go)),
      receipt && piece([receipt, changes], () => receiptCard(receipt, changes)),
      others.length > 0 && piece(others, () => familyCard(others)),
    ]);
    lines.draw();
  }
  draw(first);
  return {
    title: runTitle(first.head),
    node,
    refresh: async () => draw(await catchUp()),
    shown() {
      const entry = entries.all.find(
        ({ moment, remarked }) => moment.id === at || remarked.some(({ id }) => id === at),
      );
      if (entry) lines.go(entry);
    },
    key(key) {
      if (key === "j" || key === "k") lines.move(key === "j" ? 1 : -1);
      return key === "j" || key === "k";
    },
  };
}
